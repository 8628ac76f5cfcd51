#include "common/extract/classifier.h"

#include <algorithm>

#include "common/extract/features.h"

namespace om {

Verdict judge_clause(std::span<const Clause> clauses, std::size_t at, bool at_work, const Rulebook& rules) {
  static const Weights weights(clause_weights());
  const Scores scores = weights.sum(clause_features(clauses, at, at_work, rules));
  const auto categories = std::span(scores).subspan<kFirstCategory, kCategoryNames.size()>();
  return {.lasts = scores[kLasts],
          .continues = scores[kContinues] > 0,
          .category = static_cast<Category>(std::ranges::max_element(categories) - categories.begin())};
}

bool sounds_like_role_play(std::string_view words, const Rulebook& rules) {
  constexpr int kFewestWords = 10;  // It takes some to set a scene.
  if (std::ranges::count(words, ' ') < kFewestWords) return false;
  static const Weights weights(role_play_weights());
  return weights.sum(message_features(words, rules)).front() > 0;
}

}  // namespace om
