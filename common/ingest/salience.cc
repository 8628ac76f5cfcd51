#include "common/ingest/salience.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "common/base/util/strings.h"
#include "common/extract/claims/solutions.h"
#include "common/extract/claims/speech.h"

namespace om::ingest {
namespace {

constexpr double kChatter = 0.05;
constexpr double kNotOwnWords = 0.1;
constexpr double kOrdinary = 0.2;
constexpr double kSolved = 0.75;

}  // namespace

void score_salience(Turn& turn, const extract::Rulebook& rules) {
  const extract::Speech speech = extract::own_words(turn, rules);
  std::map<std::string, double> signals;
  for (const std::string& sentence : speech.sentences) {
    for (const extract::Match& match : rules["signal"].all(sentence)) {
      if (match.rule->options.empty()) continue;
      double& weight = signals[match.rule->options.front()];
      weight = std::max(weight, std::clamp(parse_double(match.rule->result).value_or(0.5), 0.0, 1.0));
    }
  }
  if (extract::find_solution(speech, turn, {}, rules)) signals["solved"] = kSolved;

  // Combine the signals like independent probabilities.
  double complement = 1;
  turn.signals.clear();
  for (const auto& [name, weight] : signals) {
    complement *= 1 - weight;
    turn.signals.push_back(name);
  }
  double salience = 1 - complement;
  if (signals.empty()) {
    const bool chatter = !speech.has_pasted_text && !speech.role_play &&
                         std::ranges::all_of(speech.sentences, [&](const std::string& sentence) {
                           return rules["chatter"].matches(sentence);
                         });
    salience = chatter ? kChatter : speech.has_pasted_text || speech.role_play ? kNotOwnWords : kOrdinary;
    if (chatter) turn.signals.emplace_back("chatter");
  }
  if (speech.has_pasted_text) turn.signals.emplace_back("pasted");
  if (speech.role_play) turn.signals.emplace_back("role_play");
  turn.salience = std::round(100 * salience) / 100;
}

}  // namespace om::ingest
