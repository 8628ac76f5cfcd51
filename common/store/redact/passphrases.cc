#include "common/store/redact/passphrases.h"

#include <algorithm>
#include <functional>

#include "common/base/util/strings.h"
#include "common/store/redact/bare_tokens.h"
#include "common/store/redact/password_likeness.h"
#include "common/store/redact/rules.h"
#include "common/store/redact/value_checks.h"

namespace om::heuristic {
namespace {

using enum Word::End;

constexpr std::size_t kMostWords = 25;

Words up_to(Words words, bool (*is_beyond)(const Word&)) {
  return {words.begin(), std::ranges::find_if(words, is_beyond)};
}

Words clause_of(Words rest) {
  rest = rest.first(std::min(rest.size(), kMostWords));
  const auto last = std::ranges::find_if(rest, [](const Word& word) { return word.end != kNone; });
  return {rest.begin(), last == rest.end() ? last : last + 1};
}

}  // namespace

bool is_plain(const Word& word) {
  // Chinese has no spaces, so one Word may be a whole clause.
  if (static_cast<unsigned char>(word.text.front()) >= 0xe0) return false;
  return word.text == kRedacted ||
         std::ranges::all_of(word.lower, [](char c) { return is_alnum(c) || c == '\'' || !is_ascii(c); });
}

bool is_joined_phrase(std::string_view word) {
  static const re2::RE2 joined(
      R"(^(?:[A-Za-z]{2,}\d*[-_.+]){2,}[A-Za-z]{2,}[-_.]?\d*!?$|^[A-Z]?[a-z]+(?:[A-Z][a-z]+){2,}\d*!?$)");
  if (!finds(word, joined)) return false;
  std::string spaced;
  for (const char c : word) spaced.append(is_upper(c) ? " " : "").push_back(is_alpha(c) ? c : ' ');
  const std::vector<Word> parts = words_of(spaced);
  return std::ranges::none_of(parts, is_password_term) &&
         2 * std::ranges::count_if(parts, is_remark_word) < std::ssize(parts);
}

bool are_random_words(Words words) {
  return words.size() >= 2 && std::ranges::all_of(words, is_plain) &&
         std::ranges::none_of(words, is_function_word) &&
         3 * std::ranges::count_if(words, is_remark_word) <=
             std::ssize(words) - (is_password_term(words.back()) ? 1 : 0);
}

bool is_sentence_passphrase(Words words) {
  static const WordSet openings("the my i we our all never every there");
  if (words.size() < 3 || !std::ranges::all_of(words, is_plain) ||
      std::ranges::any_of(words, is_password_term))
    return false;
  if (!is_remark_word(words.front()) && !is_remark_word(words.back())) return true;
  return words.size() >= 4 && (openings.has(words.front()) || !is_remark_word(words.front())) &&
         std::ranges::count_if(words, std::not_fn(is_remark_word)) >=
             (words.size() == 4 || words.front().lower == "i" ? 2 : 3);
}

Words value_in(Words rest, Asked kind) {
  if (rest.empty() || (rest.front().opens_quote && !rest.front().closes_quote && rest.front().end == kLine))
    return {};
  rest = rest.first(std::min(rest.size(), kMostWords));
  const Word& first = rest.front();
  if (likeness_of(first.text) != Likeness::kNone || is_joined_phrase(first.text)) {
    const Words tail = first.end == kNone ? value_in(rest.subspan(1), Asked::kPassword) : Words();
    return rest.first(1 + tail.size());
  }
  const Words clause = clause_of(rest);
  if (clause.back().introduces && clause.size() == 1) return {};
  const Words list(rest.begin(),
                   std::ranges::find_if(rest, [](const Word& word) { return word.end != kClause; }));
  if (list.size() >= 3 && list.size() < rest.size() && are_random_words(rest.first(list.size() + 1)))
    return rest.first(list.size() + 1);
  const Words content = up_to(clause, is_function_word);
  const bool is_phrase = kind == Asked::kPassphrase;
  const Words statement = up_to(clause, [](const Word& word) {
    static const WordSet connectives("but btw please if because can could so");
    return connectives.has(word);
  });
  const bool is_random_run = are_random_words(content) && content.size() >= 3;
  const bool goes_on =
      content.size() < clause.size() && (content.size() >= 4 || clause[content.size()].lower == "and");
  const bool may_be_sentence =
      is_phrase || first.opens_quote || first.lower == "i" || first.lower == "we" ||
      (!statement.empty() && is_upper(first.text.front()) && is_upper(statement.back().text.front()));
  if (!(is_random_run && goes_on) && may_be_sentence && is_sentence_passphrase(statement)) return statement;
  if (is_random_run) return content;

  static const WordSet followers("and but so if btw for on please now i by everywhere again too though");
  const bool is_whole = content.size() == clause.size() || followers.has(clause[content.size()]);
  const bool is_word = content.size() == 1 && is_plain(first) && first.lower.size() >= 4 &&
                       !is_hexadecimal(first.text) && !is_remark_word(first) &&
                       !check::is_placeholder(first.text) &&
                       (!is_digit(first.text.front()) || is_digit(first.text.back()));
  return is_whole && (is_word || are_random_words(content)) ? content : Words();
}

void add(Words value, Secrets& found) {
  if (!value.empty()) found.push_back(text_of(value));
}

void add_random_words(Words sentence, Secrets& found) {
  static const WordSet leads("is was it's with try use enter type");
  for (std::size_t at = 0; at < sentence.size(); ++at) {
    if (at > 0 && sentence[at - 1].end == kNone && !leads.has(sentence[at - 1]) && !sentence[at].opens_quote)
      continue;
    const Words words = up_to(clause_of(sentence.subspan(at)), is_function_word);
    if (words.size() < 3 || !are_random_words(words) || std::ranges::any_of(words, is_password_term))
      continue;
    const bool is_led = at > 0 && (sentence[at - 1].end == kNone || sentence[at - 1].introduces);
    if ((is_led && words.size() >= 4) ||
        (words.back().end != kNone && std::ranges::none_of(words, is_remark_word)))
      add(words, found);
  }
  for (Words rest = sentence; !rest.empty();) {
    const Words run = up_to(clause_of(rest), is_remark_word);
    if (run.size() >= 4 && are_random_words(run)) add(run, found);
    rest = rest.subspan(std::max<std::size_t>(run.size(), 1));
  }
}

}  // namespace om::heuristic
