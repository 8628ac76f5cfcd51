// A few thousand examples show few of the words that people use. So each word also stands for its kind: a
// function word for itself, a listed word for its list, and any other for its shape. "Black belt in judo"
// then looks like "green belt in karate".
#include "common/extract/features.h"

#include <algorithm>
#include <vector>

#include "common/base/strings.h"

namespace om {
namespace {

constexpr std::string_view kFunctionWord = "function-word";
constexpr std::size_t kStemSize = 5;

struct Token {
  std::string word;
  std::string_view list;  // Or its shape, if it is in none.

  bool is_function_word() const { return list == kFunctionWord; }
  std::string_view kind() const { return is_function_word() ? word : list; }
};

std::string_view shape_of(std::string_view word, bool first) {
  if (std::ranges::all_of(word, is_digit)) return word.size() == 4 ? "Year" : "Number";
  if (contains(word, "/") || contains(word, "_") || contains(word, ".")) return "Path";
  if (std::ranges::any_of(word, is_digit)) return "Model";
  if (word.size() > 1 && is_upper(word[1])) return "Capitals";
  if (!first && is_upper(word[0])) return "Name";
  for (const std::string_view ending : {"-ing", "-ed", "-ly", "-ist", "-er", "-ic", "-ion", "-ss", "-s"}) {
    if (word.size() > ending.size() + 1 && word.ends_with(ending.substr(1))) return ending;
  }
  return "Word";
}

std::size_t word_size(std::string_view text) {
  const auto is_letter = [](char c) { return is_alnum(c) || !is_ascii(c); };
  std::size_t size = 0;
  while (size < text.size() &&
         (is_letter(text[size]) || (size > 0 && size + 1 < text.size() &&
                                    contains("'/_.", text.substr(size, 1)) && is_letter(text[size + 1])))) {
    ++size;
  }
  return size;
}

std::vector<Token> tokens_of(std::string_view text, const Rulebook& rules, std::size_t most = 400) {
  std::vector<Token> tokens;
  tokens.reserve(std::min(most, text.size() / 4));
  while (!text.empty() && tokens.size() < most) {
    const std::string_view typed = text.substr(0, word_size(text));
    text.remove_prefix(std::max<std::size_t>(typed.size(), 1));
    if (typed.empty()) continue;
    std::string word = to_lower(typed);
    std::erase(word, '\'');
    const std::string_view list = rules.class_of(word);
    tokens.push_back({std::move(word), list.empty() ? shape_of(typed, tokens.empty()) : list});
  }
  return tokens;
}

template <typename... Parts>
void add(Features& features, std::string_view name, const Parts&... parts) {
  features += name;
  ((features += ' ', features += parts), ...);
  features += '\n';
}

void add_words(Features& features, const std::vector<Token>& tokens) {
  const Token edge{"|", kFunctionWord};
  const auto token = [&](std::size_t at) -> const Token& { return at < tokens.size() ? tokens[at] : edge; };
  for (std::size_t at = 0; at <= tokens.size(); ++at) {
    const Token& before = token(at - 1);
    const Token& here = token(at);
    add(features, "pair", before.word, here.word);
    if (!before.is_function_word() || !here.is_function_word())
      add(features, "kinds", before.kind(), here.kind());
    if (at == tokens.size()) break;
    add(features, "word", here.word);
    add(features, "kinds", before.kind(), here.kind(), token(at + 1).kind());
    if (here.is_function_word()) continue;
    add(features, "kind", here.list);
    add(features, "stem",
        std::string_view(here.word).substr(0, std::ranges::all_of(here.word, is_ascii) ? kStemSize : 0));
  }
}

void add_opening(Features& features, std::string_view name, const std::vector<Token>& tokens) {
  if (tokens.empty()) return;
  add(features, name, tokens[0].kind());
  if (!tokens[0].is_function_word()) add(features, name, tokens[0].word);
  if (tokens.size() > 1) add(features, name, tokens[0].kind(), tokens[1].kind());
}

std::string_view size_class(std::size_t count) {
  return count <= 1    ? "1"
         : count <= 2  ? "2"
         : count <= 4  ? "4"
         : count <= 7  ? "7"
         : count <= 12 ? "12"
         : count <= 30 ? "30"
                       : "more";
}

}  // namespace

Features clause_features(std::span<const Clause> clauses, std::size_t at, bool at_work,
                         const Rulebook& rules) {
  const Clause& clause = clauses[at];
  const std::vector<Token> tokens = tokens_of(clause.text, rules);
  const std::string_view setting = at_work ? "work" : "chat";
  Features features;
  features.reserve(128 * tokens.size() + 256);
  add(features, setting);
  add(features, "words", size_class(tokens.size()));
  add_words(features, tokens);
  add_opening(features, setting, tokens);
  for (const Token& token : tokens) add(features, setting, "has", token.kind());
  add_opening(features, "typed", tokens_of(clause.typed, rules, 2));

  const bool first = at == 0 || !in_one_sentence(clauses[at - 1], clause);
  const bool last = at + 1 == clauses.size() || !in_one_sentence(clause, clauses[at + 1]);
  const std::string_view place = first ? (last ? "whole" : "opens") : (last ? "closes" : "within");
  const bool asked = std::ranges::any_of(clauses.subspan(at), &Clause::asks);
  add(features, "place", place, at == 0 ? "first" : "later", at + 1 == clauses.size() ? "last" : "earlier");
  add(features, "place", setting, asked ? "before-question" : "no-question");
  if (at > 0)
    add_opening(features, first ? "sentence-before" : "before", tokens_of(clauses[at - 1].text, rules, 2));
  if (at + 1 < clauses.size()) add_opening(features, "after", tokens_of(clauses[at + 1].typed, rules, 2));
  for (const std::size_t other : {at - 1, at + 1}) {
    if (other >= clauses.size()) continue;
    for (const Token& token : tokens_of(clauses[other].text, rules)) add(features, "near", token.kind());
  }
  for (const std::string_view cue : {"vague", "passing", "lasting"}) {
    if (rules[cue].matches(clause.text)) add(features, "cue", cue);
  }
  if (rules["standing"].matches(clause.sentence)) add(features, "cue", "standing");
  return features;
}

Features message_features(std::string_view words, const Rulebook& rules) {
  Features features;
  add(features, "message");
  add_words(features, tokens_of(words, rules, 80));
  return features;
}

bool is_english(std::string_view words, const Rulebook& rules) {
  const std::vector<Token> tokens = tokens_of(words, rules);
  return 4 * std::ranges::count_if(tokens, &Token::is_function_word) >= std::ssize(tokens);
}

}  // namespace om
