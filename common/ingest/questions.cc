#include "common/ingest/questions.h"

#include <algorithm>

#include "common/base/util/strings.h"
#include "common/store/redact/redact.h"

namespace om::ingest {
namespace {

// Also compares the texts, because the id may have changed and some sources report a different time on each
// read.
bool is_version_of(const Turn& stored, const Turn& turn) {
  return stored.id == turn.id ||
         (contains(stored.user, kRedacted) && equal_ignoring_secrets(stored.user, turn.user) &&
          equal_ignoring_secrets(stored.assistant, turn.assistant));
}

Asked asked_before(const Turn& turn, const index::TurnIndex& stored) {
  constexpr std::size_t kMaxTurnsRead = 8;
  const index::Table& table = stored.table();
  std::optional<Time> time = turn.time;
  for (const index::Doc doc : time ? std::vector<index::Doc>() : stored.with_id(turn.id))
    time = table.time(doc);

  std::vector<index::Doc> docs =
      table.visible_with(turn.conversation.empty() ? facet_term(index::Facet::kSource, turn.source)
                                                   : index::conversation_term(turn.conversation));
  std::erase_if(docs, [&](index::Doc doc) { return time && table.time(doc) > time; });
  std::vector<index::Doc> latest(std::min(docs.size(), kMaxTurnsRead));
  std::ranges::partial_sort_copy(docs, latest, [&](index::Doc a, index::Doc b) {
    return std::pair(table.time(a), a) > std::pair(table.time(b), b);
  });
  Asked asked = Asked::kNothing;
  for (const index::Doc doc : latest) {
    const Turn earlier = stored.load(doc);
    if (turn.conversation.empty() && earlier.project != turn.project) continue;
    if (!is_version_of(earlier, turn)) return std::max(asked, asked_in(earlier.assistant));
    // A wrong password and the next attempt look like two versions of one turn after redaction.
    if (earlier.id != turn.id && earlier.time != time) asked = std::max(asked, asked_in(earlier.assistant));
  }
  return asked;
}

}  // namespace

Asked StoredQuestions::before(const Turn& turn) {
  if (answer_in(turn.user, Asked::kPassphrase).empty()) return Asked::kNothing;
  return index::retry_until_usable(index::RefreshMode::kAsSaved, [&](index::RefreshMode mode) {
    if (has_changed_.exchange(false) || !index_ || mode != index::RefreshMode::kAsSaved)
      index_.emplace(store_, nullptr, mode, *diagnostics_);
    return asked_before(turn, *index_);
  });
}

}  // namespace om::ingest
