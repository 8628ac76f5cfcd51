#include "common/memory/dream/confirmation.h"

#include <algorithm>

#include "common/base/util/strings.h"
#include "common/extract/claims/speech.h"
#include "common/memory/cortex/authority.h"

namespace om::memory {
namespace {

// An instruction is stored soon after the user gave it, so only the latest matching turns need checking.
constexpr std::size_t kMostTurnsTried = 50;

std::vector<index::Doc> turns_with(const std::vector<std::string>& terms, const index::Table& table,
                                   index::Doc first) {
  std::vector<index::PostingCursor> cursors;
  for (std::string_view term : terms) {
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
bool applies_to(const Turn& turn, std::string_view sentence, const Memory& instruction,
                const extract::Rulebook& rules) {
  if (turn.project.empty() || turn.project == instruction.project ||
      (!turn.repo.empty() && turn.repo == instruction.repo))
    return true;
  return rules["everywhere"].matches(sentence) || rules["first-person"].matches(sentence);
}

}  // namespace

std::optional<Evidence> find_confirmation(const Memory& instruction, const index::TurnIndex& turns,
                                          const extract::Rulebook& rules, index::Doc first) {
  const std::string_view text = extract::statement_of(instruction);
  std::vector<index::Doc> docs = turns_with(instruction_terms(text, rules), turns.table(), first);
  turns.sort_by_time(docs);
  for (std::size_t tried = 0; !docs.empty() && tried < kMostTurnsTried; ++tried, docs.pop_back()) {
    const Turn turn = turns.load(docs.back());
    if (turn.source == kAssistantSource || turn.unattended || turn.profile != instruction.profile) continue;
    const extract::Speech speech = extract::own_words(turn, rules);
    for (const std::string& sentence : speech.sentences) {
      if (!speech.role_play && confirms(sentence, text, rules) &&
          applies_to(turn, sentence, instruction, rules))
        return Evidence{turn.id, turn.source, turn.time, sentence};
    }
  }
  return std::nullopt;
}

void confirm_instructions(CortexWriter& writer, const index::TurnIndex& turns, const extract::Rulebook& rules,
                          index::Doc first) {
  if (first == turns.table().size()) return;
  const index::MemoryIndex& memories = writer.memories();
  const index::Table& table = memories.table();
  const std::vector<index::Doc> waiting =
      table.visible_with(facet_term(index::Facet::kStatus, name_of(Status::kSuggested)));
  std::vector<Memory> confirmed;
  for (const index::Doc doc : table.visible_with(facet_term(index::Facet::kSource, kAssistantSource))) {
    const auto listed = std::ranges::binary_search(waiting, doc) ? memories.load(doc) : std::nullopt;
    auto instruction = listed ? writer.current(listed->id) : std::nullopt;
    if (!instruction || instruction->by != Author::kAssistant || instruction->status != Status::kSuggested)
      continue;
    if (auto words = find_confirmation(*instruction, turns, rules, first)) {
      instruction->status = Status::kActive;
      instruction->evidence = {std::move(*words)};
      confirmed.push_back(std::move(*instruction));
    }
  }
  writer.import(confirmed);
}

}  // namespace om::memory
