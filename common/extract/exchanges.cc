#include "common/extract/exchanges.h"

#include <algorithm>

#include "common/base/strings.h"
#include "common/extract/prose.h"
#include "common/extract/statements.h"

namespace om {

std::optional<Finding> find_accepted_plan(const Speech& speech, const Turn& previous, const Rulebook& rules) {
  const std::string all = join(speech.sentences, " ");
  const auto accepts = rules["accepts"].first(all);
  if (!accepts) return std::nullopt;
  const std::vector<std::string> reply = sentences_of_reply(previous.assistant);
  const auto any = [&](std::string_view kind) {
    return std::ranges::any_of(reply,
                               [&](const std::string& sentence) { return rules[kind].matches(sentence); });
  };
  // A yes to several options does not say which.
  if (any("options") || (!any("proposes") && !rules["asks-for-plan"].matches(previous.user)))
    return std::nullopt;

  std::vector<std::string> points;
  for (const std::string& sentence : reply) {
    const std::string point(without_final_stop(rules["reply-plain"].rewrite(sentence, 6)));
    if (rules["specific"].matches(point)) points.push_back(point);
  }
  if (points.empty()) return std::nullopt;
  return Finding{.statement = "agreed: " + join(points, "; "),
                 .category = Category::kProjectContext,
                 .about_project = true,
                 .confidence = 0.75,
                 .quote = all,
                 .rule = accepts->rule};
}

std::optional<Finding> find_result(const Speech& speech, const Turn& turn, const Rulebook& rules) {
  if (!is_at_work(turn, rules)) return std::nullopt;
  const std::string all = join(speech.sentences, " ");
  const auto asks = rules["asks-for-result"].first(all);
  if (!asks) return std::nullopt;
  std::vector<std::string> points;
  for (const std::string& sentence : sentences_of_reply(turn.assistant)) {
    const std::string point(without_final_stop(rules["reply-plain"].rewrite(sentence, 6)));
    if (points.size() < 3 && contains(point, " ") && !sentence.ends_with('?')) points.push_back(point);
  }
  const std::string result = join(points, "; ");
  if (!rules["measured"].matches(result)) return std::nullopt;
  return Finding{.statement = "measured: " + result,
                 .category = Category::kLearning,
                 .about_project = true,
                 .confidence = 0.7,
                 .quote = all,
                 .rule = asks->rule};
}

}  // namespace om
