#include "common/extract/claims/solutions.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/extract/claims/prose.h"
#include "common/extract/claims/wording.h"

namespace om::extract {
namespace {

constexpr std::size_t kLongestError = 90;

std::string_view opening(const Turn& turn) { return clip(turn.user, 4 * kKiB); }

// The sentence, or the line of a log, in which the user states the error. It looks back past "still failing".
std::string error_in(const Turn& turn, std::span<const Turn> earlier, const Rulebook& rules) {
  for (const std::string_view sentence : sentences_of(opening(turn))) {
    if (rules["stated-error"].matches(sentence))
      return shorten(squeeze(without_final_stop(sentence)), kLongestError);
  }
  if (earlier.empty() || !rules["still-broken"].matches(opening(turn))) return {};
  return error_in(earlier.back(), earlier.first(earlier.size() - 1), rules);
}

// What the reply of `turn` says of the cause and the fix. Each is a whole sentence, or there is no gotcha.
std::optional<Finding> explained_in(const Turn& turn, std::span<const Turn> earlier, const Rulebook& rules) {
  const std::string error = error_in(turn, earlier, rules);
  if (error.empty()) return std::nullopt;
  std::vector<std::string> reply = sentences_of_reply(turn.assistant);
  std::erase_if(reply, [&](const std::string& sentence) { return rules["narration"].matches(sentence); });
  const auto cause = std::ranges::find_if(reply, [&](const std::string& sentence) {
    return rules["cause"].matches(sentence) && rules["can-recur"].matches(sentence) &&
           !rules["routine"].matches(sentence);
  });
  if (cause == reply.end()) return std::nullopt;
  const auto fix = std::find_if(cause + 1, reply.end(),
                                [&](const std::string& sentence) { return rules["fix"].matches(sentence); });
  if (fix == reply.end()) return std::nullopt;

  const auto tidy = [&](const std::string& sentence) {
    return std::string(without_final_stop(rules["reply-plain"].rewrite(sentence, 6)));
  };
  std::string statement = fmt::format("Error: {}. Cause: {}. Fix: {}", error, tidy(*cause), tidy(*fix));
  if (count_characters(statement) > kLongestStatement) return std::nullopt;
  return Finding{.statement = std::move(statement), .rule = rules["fix"].first(*fix)->rule};
}

}  // namespace

bool has_mended_a_command(const Turn& turn) {
  std::map<std::string_view, bool> passed_since_failing;
  for (const Command& command : turn.commands) {
    if (command.failed || passed_since_failing.contains(command.run))
      passed_since_failing[command.run] = !command.failed;
  }
  return std::ranges::any_of(passed_since_failing, [](const auto& each) { return each.second; }) &&
         !turn.commands.back().failed;
}

std::optional<Finding> find_solution(const Speech& speech, const Turn& turn, std::span<const Turn> earlier,
                                     const Rulebook& rules) {
  if (speech.role_play || trim(opening(turn)).empty()) return std::nullopt;
  std::optional<Finding> finding;
  if (has_mended_a_command(turn)) {
    finding = explained_in(turn, earlier, rules);
  } else if (!earlier.empty() && !speech.sentences.empty() && !has_mended_a_command(earlier.back()) &&
             rules["solved"].matches(speech.sentences.front()) &&
             !rules["still-broken"].matches(opening(turn))) {
    finding = explained_in(earlier.back(), earlier.first(earlier.size() - 1), rules);
  }
  if (!finding) return std::nullopt;
  finding->category = Category::kGotcha;
  finding->about_project = true;
  finding->confidence = 0.75;
  finding->quote = sentences_of(opening(turn)).front();
  return finding;
}

}  // namespace om::extract
