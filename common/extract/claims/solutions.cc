#include "common/extract/claims/solutions.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "common/base/text/terms.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/extract/claims/prose.h"
#include "common/extract/claims/wording.h"

namespace om::extract {
namespace {

constexpr std::size_t kLongestError = 90;

std::string_view opening(const Turn& turn) { return clip(turn.user, 4 * kKiB); }

// Returns the sentence or log line in which the user states the error. For a prompt such as "still failing",
// it looks in the earlier turns.
std::string error_in(const Turn& turn, std::span<const Turn> earlier, const Rulebook& rules) {
  for (const std::string_view sentence : sentences_of(opening(turn))) {
    if (rules["stated-error"].matches(sentence))
      return shorten(squeeze(without_final_stop(sentence)), kLongestError);
  }
  if (earlier.empty() || !rules["still-broken"].matches(opening(turn))) return {};
  return error_in(earlier.back(), earlier.first(earlier.size() - 1), rules);
}

// Finds the cause and the fix in the reply of `turn`. Returns nothing unless each has a sentence of its own.
std::optional<ClaimDraft> explanation_in(const Turn& turn, std::span<const Turn> earlier,
                                         const Rulebook& rules) {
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
  return ClaimDraft{.statement = std::move(statement), .rule = rules["fix"].first(*fix)->rule};
}

// The user's report can stand for the failed run: "the export fails", an edit, and then `make export` passes.
bool is_proven_by_command(const Turn& turn, const Rulebook& rules) {
  if (has_fixed_a_command(turn)) return true;
  if (turn.files.empty() || turn.commands.empty() || !turn.commands.back().passed()) return false;
  const std::string& run = turn.commands.back().run;
  if (!rules["runs-a-task"].matches(run)) return false;
  const std::string error = error_in(turn, {}, rules);
  if (error.empty()) return false;
  Stemmer stemmer;
  const std::vector<std::string> reported = stemmer.terms(error);
  return std::ranges::find_first_of(reported, stemmer.terms(run)) != reported.end();
}

}  // namespace

bool has_fixed_a_command(const Turn& turn) {
  std::map<std::string_view, bool> passed_since_failing;
  for (const Command& command : turn.commands) {
    if (command.failed || passed_since_failing.contains(command.run))
      passed_since_failing[command.run] = command.passed();
  }
  return std::ranges::any_of(passed_since_failing, [](const auto& each) { return each.second; }) &&
         turn.commands.back().passed();
}

std::optional<ClaimDraft> find_solution(const Speech& speech, const Turn& turn, std::span<const Turn> earlier,
                                        const Rulebook& rules) {
  if (speech.role_play || trim(opening(turn)).empty()) return std::nullopt;
  std::optional<ClaimDraft> draft;
  if (is_proven_by_command(turn, rules)) {
    draft = explanation_in(turn, earlier, rules);
  } else if (!earlier.empty() && !speech.sentences.empty() && !is_proven_by_command(earlier.back(), rules) &&
             rules["solved"].matches(speech.sentences.front()) &&
             !rules["still-broken"].matches(opening(turn))) {
    draft = explanation_in(earlier.back(), earlier.first(earlier.size() - 1), rules);
  }
  if (!draft) return std::nullopt;
  draft->category = Category::kGotcha;
  draft->about_project = true;
  draft->confidence = 0.75;
  draft->quote = sentences_of(opening(turn)).front();
  return draft;
}

}  // namespace om::extract
