#include "common/memory/dream/backing.h"

#include <algorithm>

#include "common/base/util/strings.h"
#include "common/extract/claims/speech.h"
#include "common/memory/cortex/authority.h"

namespace om::memory {
namespace {

// An instruction is stored soon after the user gave it, so only the latest matching turns need checking.
constexpr std::size_t kMostTurnsTried = 50;

std::vector<index::Doc> turns_with(const std::vector<std::string>& gist, const index::Table& table,
                                   index::Doc first) {
  std::vector<index::PostingCursor> cursors;
  for (std::string_view term : gist) {
    consume(term, "-");
    cursors.push_back(table.postings(term));
  }
  std::vector<index::Doc> docs;
  if (cursors.empty()) return docs;
  index::PostingCursor& rarest = *std::ranges::min_element(cursors, {}, &index::PostingCursor::count);
  for (rarest.seek(first); rarest.doc() != index::kNoDoc; rarest.next()) {
    const index::Doc doc = rarest.doc();
    const auto has_it = [doc](index::PostingCursor& cursor) { return cursor.seek(doc); };
    if (!table.is_hidden(doc) && std::ranges::all_of(cursors, has_it)) docs.push_back(doc);
  }
  return docs;
}

// Whether the sentence applies to the instruction's scope. A sentence said in a project applies only there,
// unless it is about the user or says that it applies everywhere.
bool reaches(const Turn& turn, std::string_view sentence, const Memory& order,
             const extract::Rulebook& rules) {
  if (turn.project.empty() || turn.project == order.project ||
      (!turn.repo.empty() && turn.repo == order.repo))
    return true;
  return rules["everywhere"].matches(sentence) || rules["first-person"].matches(sentence);
}

}  // namespace

std::optional<Evidence> find_backing(const Memory& order, const index::TurnIndex& turns,
                                     const extract::Rulebook& rules, index::Doc first) {
  const std::string_view text = extract::statement_of(order);
  std::vector<index::Doc> docs = turns_with(gist_of_order(text, rules), turns.table(), first);
  turns.sort_by_time(docs);
  for (std::size_t tried = 0; !docs.empty() && tried < kMostTurnsTried; ++tried, docs.pop_back()) {
    const Turn turn = turns.load(docs.back());
    if (turn.source == kAssistantSource || turn.unattended || turn.profile != order.profile) continue;
    const extract::Speech speech = extract::own_words(turn, rules);
    for (const std::string& sentence : speech.sentences) {
      if (!speech.role_play && backs(sentence, text, rules) && reaches(turn, sentence, order, rules))
        return Evidence{turn.id, turn.source, turn.time, sentence};
    }
  }
  return std::nullopt;
}

void back_orders(CortexWriter& settlement, const index::TurnIndex& turns, const extract::Rulebook& rules,
                 index::Doc first) {
  if (first == turns.table().size()) return;
  const index::MemoryIndex& memories = settlement.memories();
  const index::Table& table = memories.table();
  const std::vector<index::Doc> waiting =
      table.visible_with(facet_term(index::Facet::kStatus, name_of(Status::kSuggested)));
  std::vector<Memory> backed;
  for (const index::Doc doc : table.visible_with(facet_term(index::Facet::kSource, kAssistantSource))) {
    const auto listed = std::ranges::binary_search(waiting, doc) ? memories.load(doc) : std::nullopt;
    auto order = listed ? settlement.current(listed->id) : std::nullopt;
    if (!order || order->by != Author::kAssistant || order->status != Status::kSuggested) continue;
    if (auto words = find_backing(*order, turns, rules, first)) {
      order->status = Status::kActive;
      order->evidence = {std::move(*words)};
      backed.push_back(std::move(*order));
    }
  }
  settlement.import(backed);
}

}  // namespace om::memory
