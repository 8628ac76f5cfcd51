#include "tools/om-parse/copies.h"

#include "common/base/json/document.h"
#include "tools/om-parse/settings.h"

namespace om::parse {
namespace {

constexpr std::string_view kCopier = "specstory";

Turn turn_in(const Item& item) { return read_turn(json::Document(item.line).root()); }

void add_alias(Item& item, Turn turn, const std::string& alias) {
  if (std::ranges::count(turn.aliases, alias) == 0) turn.aliases.push_back(alias);
  item.line = to_json(turn);
}

bool may_have_unnamed_twin(const Item& item) {
  constexpr Time kAllCopiesNamed = std::chrono::sys_days(std::chrono::year(2026) / 1 / 1);
  return item.conversation.starts_with(kUnnamedCopy) ||
         (is_one_of(item.source->name, {"cursor", "copilot_vscode"}) &&
          item.time < kAllCopiesNamed.time_since_epoch().count());
}

}  // namespace

bool Copies::admit(Item& item) {
  // SpecStory copies only agents, and each of those has a usual place.
  if (item.conversation.empty() || item.source->places == nullptr) return true;
  const bool is_copy = item.source->name == kCopier;
  if (item.conversation != conversation_ || item.source != source_) {
    conversation_ = item.conversation;
    source_ = item.source;
    recorded_ = look_up(turn_in(item));
    names_ = TurnNames();
    first_prompt_.clear();
    unanswered_.clear();
    if (!is_copy) originals_.insert(conversation_);
  }
  if (may_have_unnamed_twin(item)) name_by_words(item);
  if (is_copy) return !recorded_.original && !originals_.contains(conversation_);

  if (recorded_.copy && !recorded_.original) name_as_in_copy(item);
  return true;
}

// A copy may have prompts that follow each other under one header, which makes them one turn. The last of the
// original prompts replaces that turn.
void Copies::name_as_in_copy(Item& item) {
  Turn turn = turn_in(item);
  const std::string joined = unanswered_ + turn.user;
  if (!unanswered_.empty()) {
    turn.aliases.push_back(names_.next(conversation_, joined));
    turn.parser_revision = kParserRevision;
  }
  unanswered_ = item.is_unanswered ? joined + "\n\n---\n\n" : "";
  add_alias(item, turn, names_.next(conversation_, turn.user));
}

// The rest of the reply may differ, because a copy also describes tool calls.
void Copies::name_by_words(Item& item) {
  const Turn turn = turn_in(item);
  if (first_prompt_.empty()) first_prompt_ = digest_of(turn.user);
  const std::string opening = digest_of(trim(text_before(turn.assistant, "\n")));
  add_alias(item, turn, names_.next(make_id({turn.project, first_prompt_, opening}), turn.user));
}

Copies::Recorded Copies::look_up(Turn turn) {
  if (turn.profile.empty()) turn.profile = kDefaultProfile;
  return index::retry_until_usable(index::RefreshMode::kAsSaved, [&](index::RefreshMode mode) {
    if (!index_ || mode != index::RefreshMode::kAsSaved) index_.emplace(store_, nullptr, mode, silent_);
    Recorded recorded;
    // Hidden versions count too: of two joined turns, either may be the one that is shown.
    index::PostingCursor copies = index_->table().postings(facet_term(index::Facet::kSource, kCopier));
    index::PostingCursor turns = index_->table().postings(index::conversation_term(turn.conversation));
    for (; turns.doc() != index::kNoDoc; turns.next())
      (copies.seek(turns.doc()) ? recorded.copy : recorded.original) = true;
    for (const Source* source : all_sources()) {
      turn.source = source->name;
      if (index_->tombstones().covers_part_of_conversation(turn))
        (source->name == kCopier ? recorded.copy : recorded.original) = true;
    }
    return recorded;
  });
}

}  // namespace om::parse
