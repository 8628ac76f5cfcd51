#include "common/extract/claims/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <vector>

#include "common/base/text/dates.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/extract/claims/memory_id.h"
#include "common/extract/claims/prose.h"

namespace om::extract {
namespace {

constexpr std::size_t kLongestMemory = 300;

// Returns nothing if the word is not a known verb.
std::optional<std::string> third_person(const std::string& verb, const Rulebook& rules) {
  if (verb == "am") return "is";
  if (verb == "have") return "has";
  if (rules.list("unchanging-verb").contains(verb) || (verb.ends_with("ed") && !verb.ends_with("eed")))
    return verb;
  if (!rules.list("plain-verb").contains(verb) && !rules.list("verb-of-work").contains(verb))
    return std::nullopt;
  if (verb.ends_with('y') && !contains("aeou", verb.substr(verb.size() - 2, 1)))
    return verb.substr(0, verb.size() - 1) + "ies";
  const bool is_sibilant =
      verb.ends_with('s') || verb.ends_with('x') || verb.ends_with("sh") || verb.ends_with("ch");
  return verb + (is_sibilant || verb.ends_with('o') ? "es" : "s");
}

std::optional<std::string> change_person(std::string_view plain, Voice voice, const Rulebook& rules) {
  if (rules["hard-to-reword"].matches(plain)) return std::nullopt;
  const std::vector<std::string_view> words = split(plain, ' ');
  const std::string first = to_lower(words.front());
  const bool has_subject = first == "i" || first == "we";
  // "Their" needs something to refer to: the omitted subject "I", or a leading "my" or "our".
  const bool may_say_their = first == "i" || (voice == Voice::kPerson && (first == "my" || first == "our"));
  bool wants_verb = has_subject && voice != Voice::kInstruction;
  std::vector<std::string> restated;
  for (const std::string_view typed : std::span(words).subspan(has_subject ? 1 : 0)) {
    const std::string_view bare = without_final_stop(typed);
    const std::string lower = to_lower(bare);
    std::optional<std::string> word(bare);
    if (wants_verb && !rules.list("adverb").contains(lower)) {
      word = third_person(lower, rules);
      wants_verb = false;
    } else if (voice != Voice::kPerson && (lower == "our" || (lower == "my" && restated.empty()))) {
      word = "the";
    } else if (lower == "my" || lower == "our" || lower == "myself") {
      word = lower == "myself" ? "themselves" : "their";
      if (!may_say_their) word.reset();
    }
    if (!word) return std::nullopt;
    restated.push_back(word->append(typed.substr(bare.size())));
  }
  return wants_verb ? std::nullopt : std::optional(join(restated, " "));
}

std::string with_fixed_date(std::string text, Time said) {
  // Use UTC, so that every device produces the same text.
  const auto mention = find_date(text, said, Zone::kUtc);
  if (!mention || !mention->relative) return text;
  const auto days = std::chrono::ceil<std::chrono::days>(mention->period.end - mention->period.begin).count();
  const std::string first = format_date(mention->period.begin);
  const std::string date = days <= 2   ? first
                           : days <= 7 ? "the week of " + first
                                       : first.substr(0, days <= 31 ? 7 : 4);

  const std::string_view before = trim(std::string_view(text).substr(0, mention->begin));
  const std::string word = to_lower(before.substr(before.rfind(' ') + 1));
  if (word == "the") return text;  // "For the last two years" is a duration, not a date.
  const bool has_preposition =
      word == "since" || word == "by" || word == "until" || word == "from" || word == "of" || word == "for";
  return text.replace(mention->begin, mention->end - mention->begin,
                      (has_preposition ? ""
                       : days <= 2     ? "on "
                                       : "in ") +
                          date);
}

}  // namespace

std::optional<std::string> restate(std::string_view plain, Voice voice, Time said, const Rulebook& rules) {
  auto restated = change_person(plain, voice, rules);
  return restated ? std::optional(with_fixed_date(std::move(*restated), said)) : std::nullopt;
}

std::string quotation(std::string_view typed, Time said) {
  const std::string words = shorten(squeeze(without_final_stop(typed)), kLongestStatement - 4);
  const auto mention = find_date(words, said, Zone::kUtc);
  return fmt::format("{}{}{}{}{}", kOpenQuote, words, trim(typed).ends_with('?') ? "?" : "", kCloseQuote,
                     mention && mention->relative ? fmt::format(" (said on {})", format_date(said)) : "");
}

std::string finish_sentence(std::string_view prefix, std::string_view statement, const Rulebook& rules) {
  if (statement.starts_with(kOpenQuote))
    return abbreviate(std::string(prefix).append(statement), kLongestMemory);
  std::string text = shorten(without_final_stop(statement), kLongestMemory - 1 - count_characters(prefix));
  if (text.empty()) return text;
  // Keep the case of words such as npm and iOS, and of possible names.
  const std::string first(without_final_stop(std::string_view(text).substr(0, text.find(' '))));
  const bool ordinary = std::all_of(first.begin() + (first.empty() ? 0 : 1), first.end(), is_lower);
  if (prefix.empty() && ordinary && !rules.list("tool").contains(first)) text[0] = to_upper(text[0]);
  if (!prefix.empty() && ordinary && rules.list("opener").contains(to_lower(first)))
    text[0] = to_lower(text[0]);
  const bool unspaced =
      text.size() > 3 && static_cast<unsigned char>(text[text.size() - 3]) >= 0xE3 && !contains(text, " ");
  return std::string(prefix).append(text).append(text.ends_with("…") ? "" : unspaced ? "。" : ".");
}

}  // namespace om::extract
