#include "common/store/redact/dialogue.h"

#include <algorithm>

#include "common/base/util/hash.h"
#include "common/base/util/utf8.h"
#include "common/store/redact/password_context.h"
#include "common/store/redact/rules.h"

namespace om {

Asked asked_in(std::string_view reply) {
  // Only the end of a long reply is examined, because that is what the next prompt answers.
  constexpr std::size_t kEnd = 700;
  static const re2::RE2 keyword(
      R"((?i:pass[ wpce]|pw|token|secret|credential|key\b|\bpin\b|otp|phrase|mnemonic|words|code\W*(?:\?|from|you|that|sent)|)"
      R"(kennwort|wachtwoord|contrase|senha|code\W*$)|ароль|密码|密碼|パスワード|비밀번호)",
      re2::RE2::Latin1);
  reply.remove_prefix(clip(reply, reply.size() - std::min(reply.size(), kEnd)).size());
  if (!finds(reply, keyword)) return Asked::kNothing;
  const std::vector<heuristic::Word> words = heuristic::words_of(reply);
  Asked asked = Asked::kNothing;
  for (heuristic::Words rest = words; !rest.empty();)
    asked = std::max(asked, heuristic::asked_in(heuristic::take_sentence(rest)));
  return asked;
}

std::vector<std::string_view> answer_in(std::string_view prompt, Asked asked) {
  constexpr std::size_t kStart = 200;
  if (asked == Asked::kNothing) return {};
  return heuristic::answer_in(
      heuristic::words_of(clip(prompt, std::min(prompt.find_first_of(" \n", kStart), 2 * kStart))), asked);
}

std::optional<Asked> Dialogues::follow(const Turn& turn) {
  constexpr std::size_t kMostSteps = 64;
  std::vector<Step>& steps = conversations_[hash_fields(
      {turn.source, turn.conversation.empty() ? turn.project : turn.conversation})];
  const Step step{hash(turn.id.empty() ? turn.user : turn.id), turn.time, asked_in(turn.assistant)};
  // Find the turn's position. Earlier versions of the same turn, and the turns after them, do not count as
  // coming before it.
  const auto own = std::ranges::find(steps, step.turn, &Step::turn);
  const auto place =
      !turn.id.empty() && own != steps.end() ? own : std::ranges::find_if(steps, [&](const Step& other) {
        return (other.turn == step.turn && &other == &steps.back()) ||
               (other.time && step.time && other.time > step.time);
      });
  const auto asked = place == steps.begin() ? std::nullopt : std::optional(place[-1].asked);
  if (place != steps.end() && place->turn == step.turn) {
    place->asked = std::max(place->asked, step.asked);
  } else if (asked != Asked::kNothing || step.asked != Asked::kNothing) {
    steps.insert(place, step);
  }
  if (steps.size() > kMostSteps) steps.erase(steps.begin());
  return asked;
}

}  // namespace om
