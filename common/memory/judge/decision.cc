#include "common/memory/judge/decision.h"

#include <algorithm>
#include <cmath>

#include "common/base/util/strings.h"
#include "common/store/records/future_dates.h"

namespace om::judge {
namespace {

// The minimum score for each outcome. tests/memory/judge/README.md explains how they were chosen.
struct Thresholds {
  double memory;
  double memory_with_rules;  // Applies if a rule found the sentence too.
  double suggestion;
};
constexpr Thresholds kInCoding{.memory = 0.75, .memory_with_rules = 0.4, .suggestion = 0.35};
constexpr Thresholds kInChat{.memory = 0.92, .memory_with_rules = 0.5, .suggestion = 0.35};

// A message this short cannot hide pasted text or fiction, so the rules' result is trusted.
constexpr std::size_t kPlainMessage = 160;

void rule_on(const Memory& note, double lasting_probability, const Turn& turn, const extract::Rulebook& rules,
             memory::Judgement& judgement) {
  using enum Verdict::Ruling;
  const bool is_coding = extract::is_coding_turn(turn, rules);
  const Thresholds& thresholds = is_coding ? kInCoding : kInChat;
  const Evidence& said = note.evidence.front();
  if (note.status == Status::kActive) {
    if (lasting_probability < thresholds.memory_with_rules && turn.user.size() > kPlainMessage)
      judgement.rule(said, kSuggest);
  } else if (lasting_probability < thresholds.suggestion) {
    judgement.rule(said, kDrop);
  } else if (lasting_probability >= thresholds.memory &&
             extract::is_clear_and_firm(said.quote, is_coding, rules)) {
    judgement.rule(said, kKeep);
  }
}

void propose(const Turn& turn, const Judged& judged, const Thresholds& thresholds,
             const extract::Rulebook& rules, memory::Judgement& judgement) {
  const auto& [candidate, opinion] = judged;
  // A gotcha needs evidence that the fix worked, which a single sentence cannot give.
  const Category category =
      opinion.category == Category::kGotcha ? Category::kProjectContext : opinion.category;
  extract::ClaimDraft draft =
      extract::draft_of(candidate, category, opinion.lasting_probability >= thresholds.memory, turn, rules);
  draft.confidence = std::min(0.9, std::round(100 * opinion.lasting_probability) / 100);
  if (trim(draft.quote).empty()) return;
  Memory memory = extract::memory_of(draft, turn, rules);
  memory.updated = ordering_time(turn);
  judgement.propose(std::move(memory), {.clauses = extract::ids_of_clauses(draft.plain, turn, rules)});
}

}  // namespace

void decide(const Turn& turn, std::span<const Judged> sentences, memory::ClaimIndex& claims,
            const extract::Rulebook& rules, memory::Judgement& judgement) {
  if (sentences.empty()) return;
  const Thresholds& thresholds = extract::is_coding_turn(turn, rules) ? kInCoding : kInChat;
  const std::vector<Memory> notes = memory::lower_judges_memories(Judge::kLocal, turn, claims);
  std::vector<Evidence> used;
  for (const extract::Claim* claim : claims.citing(turn.source, turn.id)) {
    if (claim->memory.category != Category::kGotcha && !claim->is_correction)
      used.insert(used.end(), claim->memory.evidence.begin(), claim->memory.evidence.end());
  }

  for (const Judged& judged : sentences) {
    const Evidence sentence{turn.id, turn.source, turn.time, judged.candidate.sentence};
    const auto is_of_it = [&](const Evidence& said) { return extract::share_words(said, sentence); };
    for (const Memory& note : notes) {
      if (note.category != Category::kGotcha && is_of_it(note.evidence.front()))
        rule_on(note, judged.opinion.lasting_probability, turn, rules, judgement);
    }
    if (judged.opinion.lasting_probability >= thresholds.suggestion && std::ranges::none_of(used, is_of_it))
      propose(turn, judged, thresholds, rules, judgement);
  }
}

}  // namespace om::judge
