#include "common/extract/restate.h"

#include <algorithm>
#include <vector>

#include "common/base/strings.h"
#include "common/base/utf8.h"
#include "common/extract/prose.h"
#include "common/text/dates.h"
#include "common/text/terms.h"

namespace om {
namespace {

constexpr std::size_t kLongestMemory = 300;

std::string third_person(const std::string& verb, const Rulebook& rules) {
  if (verb == "am" || verb == "are") return "is";
  if (verb == "were") return "was";
  if (verb == "have") return "has";
  const std::string_view root = std::string_view(verb).substr(verb.starts_with("re") ? 2 : 0);  // "rewrote"
  const bool past = (verb.ends_with("ed") && !verb.ends_with("eed")) || regular_form(root) != root;
  if (past || rules.list("unchanging-verb").contains(verb) || !std::ranges::all_of(verb, is_lower))
    return verb;
  if (verb.size() > 2 && verb.ends_with('y') && !contains("aeou", verb.substr(verb.size() - 2, 1))) {
    return verb.substr(0, verb.size() - 1) + "ies";
  }
  const bool hisses =
      verb.ends_with('s') || verb.ends_with('x') || verb.ends_with("sh") || verb.ends_with("ch");
  return verb + (hisses || verb.ends_with('o') ? "es" : "s");
}

std::string_view pronoun_for(std::string_view word, std::string_view before, Voice voice) {
  if (word == "I" || word == "we" || word == "We") return "they";
  if (word == "am" && before == "they") return "are";
  if (word == "was" && before == "they") return "were";
  if (word == "me" || word == "us") return "them";
  if (word == "my" || word == "My") return "their";
  if (word == "our" || word == "Our") return voice == Voice::kPerson ? "their" : "the";
  if (word == "mine" && before != "a" && before != "the") return "theirs";
  if (word == "myself" || word == "ourselves") return "themselves";
  return word;
}

std::string change_person(std::string_view plain, Voice voice, const Rulebook& rules) {
  const std::vector<std::string_view> words = split(plain, ' ');
  const bool has_subject = words.size() > 1 && (words[0] == "I" || to_lower(words[0]) == "we");
  bool wants_verb = has_subject && voice != Voice::kOrder;
  // "They" needs someone to refer to: the subject that is left out, or else the first mention.
  bool introduced = has_subject || to_lower(words[0]) == "my";
  std::vector<std::string> restated;
  for (std::size_t at = has_subject ? 1 : 0; at < words.size(); ++at) {
    const std::string_view bare = without_final_stop(words[at]);
    const std::string lower = to_lower(bare);
    std::string word;
    if (wants_verb && !rules.list("adverb").contains(lower)) {
      word = third_person(lower, rules);
      wants_verb = false;
    } else if (!introduced && (bare == "I" || bare == "me" || bare == "my")) {
      word = bare == "my" ? "the user's" : "the user";
      wants_verb = bare == "I";
      introduced = true;
    } else {
      word = pronoun_for(bare, restated.empty() ? "" : restated.back(), voice);
    }
    restated.push_back(word.append(words[at].substr(bare.size())));
  }
  return join(restated, " ");
}

std::string with_fixed_date(std::string text, Time said) {
  // In UTC, so that every device words it alike.
  const auto mention = find_date(text, said, Zone::kUtc);
  if (!mention || !mention->relative) return text;
  const auto days = std::chrono::ceil<std::chrono::days>(mention->period.end - mention->period.begin).count();
  const std::string first = format_date(mention->period.begin);
  const std::string date = days <= 2   ? first
                           : days <= 7 ? "the week of " + first
                                       : first.substr(0, days <= 31 ? 7 : 4);

  const std::string_view before = trim(std::string_view(text).substr(0, mention->begin));
  const std::string word = to_lower(before.substr(before.rfind(' ') + 1));
  if (word == "the") return text;  // "For the last two years" is a length of time.
  const bool led =
      word == "since" || word == "by" || word == "until" || word == "from" || word == "of" || word == "for";
  return text.replace(mention->begin, mention->end - mention->begin,
                      (led         ? ""
                       : days <= 2 ? "on "
                                   : "in ") +
                          date);
}

}  // namespace

std::string restate(std::string_view plain, Voice voice, Time said, const Rulebook& rules) {
  return with_fixed_date(change_person(plain, voice, rules), said);
}

std::size_t room_after(std::string_view lead) { return kLongestMemory - 1 - count_characters(lead); }

std::string finish_sentence(std::string_view lead, std::string_view statement, const Rulebook& rules) {
  std::string text = shorten(without_final_stop(statement), room_after(lead));
  if (text.empty()) return text;
  // npm and iOS keep their spelling, and so does what may be a name.
  const std::string first(without_final_stop(std::string_view(text).substr(0, text.find(' '))));
  const bool ordinary = std::all_of(first.begin() + (first.empty() ? 0 : 1), first.end(), is_lower);
  if (lead.empty() && ordinary && !rules.list("tool").contains(first)) text[0] = to_upper(text[0]);
  if (!lead.empty() && ordinary && rules.list("opener").contains(to_lower(first)))
    text[0] = to_lower(text[0]);
  const bool unspaced =
      text.size() > 3 && static_cast<unsigned char>(text[text.size() - 3]) >= 0xE3 && !contains(text, " ");
  return std::string(lead).append(text).append(text.ends_with("…") ? "" : unspaced ? "。" : ".");
}

}  // namespace om
