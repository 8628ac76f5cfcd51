#include "common/extract/classifier.h"

#include <algorithm>

#include "common/extract/features.h"
#include "common/rules/weights.h"

namespace om {

namespace {

int most_from_cues(const Weights& weights) {
  int most = 0;
  for (const Features::Part& cue : kCues) {
    Features features;
    features.add({"cue", cue});
    most += std::max(0, weights.sum(features.hashes())[kLasts]);
  }
  return most;
}

}  // namespace

Verdict judge_clause(std::span<const Clause> clauses, std::size_t at, bool at_work, const Rulebook& rules,
                     int floor) {
  static const Weights weights(clause_weights());
  static const int within_reach = most_from_cues(weights);
  Features features;
  add_clause_features(features, clauses, at, at_work, rules);
  Scores scores = weights.sum(features.hashes());
  if (scores[kLasts] + within_reach >= floor) {
    const std::size_t summed = features.hashes().size();
    add_cue_features(features, clauses[at], rules);
    std::ranges::transform(scores, weights.sum(features.hashes().subspan(summed)), scores.begin(),
                           std::plus());
  }
  const auto categories = std::span(scores).subspan<kFirstCategory, kCategoryNames.size()>();
  return {.lasts = scores[kLasts],
          .continues = scores[kContinues] > 0,
          .category = static_cast<Category>(std::ranges::max_element(categories) - categories.begin())};
}

bool sounds_like_role_play(std::string_view words, const Rulebook& rules) {
  constexpr int kFewestWords = 10;  // It takes some to set a scene.
  constexpr int kDoubtful = -100;   // Below even odds: a false memory does more harm than a missed one.
  if (std::ranges::count(words, ' ') < kFewestWords) return false;
  static const Weights weights(role_play_weights());
  Features features;
  add_message_features(features, words, rules);
  return weights.sum(features.hashes()).front() > kDoubtful;
}

}  // namespace om
