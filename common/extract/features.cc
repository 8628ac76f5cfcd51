// A few thousand examples show few of the words that people use. So each word also stands for its kind: a
// function word for itself, a listed word for its list, and any other for its shape. "Black belt in judo"
// then looks like "green belt in karate".
#include "common/extract/features.h"

#include <algorithm>
#include <vector>

#include "common/base/strings.h"

namespace om {
namespace {

using Part = Features::Part;

constexpr std::size_t kStemSize = 5;

struct Token {
  Part word;
  Part kind;
  bool is_function_word;
};

Part shape_of(std::string_view word, bool first) {
  if (!std::ranges::all_of(word, is_alpha)) {
    if (std::ranges::all_of(word, is_digit)) return word.size() == 4 ? Part("Year") : Part("Number");
    if (word.find_first_of("/_.") != std::string_view::npos) return "Path";
    if (std::ranges::any_of(word, is_digit)) return "Model";
  }
  if (word.size() > 1 && is_upper(word[1])) return "Capitals";
  if (!first && is_upper(word[0])) return "Name";
  static constexpr std::array<Part, 9> kEndings{"-ing", "-ed",  "-ly", "-ist", "-er",
                                                "-ic",  "-ion", "-ss", "-s"};
  for (const Part& ending : kEndings) {
    const bool may_fit = word.back() == ending.text.back() && word.size() > ending.text.size() + 1;
    if (may_fit && word.ends_with(ending.text.substr(1))) return ending;
  }
  return "Word";
}

std::size_t word_size(std::string_view text) {
  const auto is_letter = [&](std::size_t at) {
    return at < text.size() && (is_alnum(text[at]) || !is_ascii(text[at]));
  };
  const auto is_joint = [&](std::size_t at) {
    return at > 0 && is_letter(at + 1) &&
           (text[at] == '\'' || text[at] == '/' || text[at] == '_' || text[at] == '.');
  };
  std::size_t size = 0;
  while (is_letter(size) || is_joint(size)) ++size;
  return size;
}

// The first `most` words of a text, in lower case and without apostrophes.
class Tokens {
 public:
  Tokens(std::string_view text, const Rulebook& rules, std::size_t most = 400) : letters_(text.size(), ' ') {
    tokens_.reserve(std::min(most, text.size() / 4));
    char* end = letters_.data();
    while (!text.empty() && tokens_.size() < most) {
      const std::string_view typed = text.substr(0, word_size(text));
      text.remove_prefix(std::max<std::size_t>(typed.size(), 1));
      if (typed.empty()) continue;
      char* const begin = end;
      for (const char c : typed) {
        if (c != '\'') *end++ = to_lower(c);
      }
      const Part word(std::string_view(begin, end));
      const std::string_view list = rules.class_of(word.text);
      const bool is_function_word = list == "function-word";
      const Part kind = is_function_word ? word
                        : list.empty()   ? shape_of(typed, tokens_.empty())
                                         : Part(list);
      tokens_.push_back({word, kind, is_function_word});
    }
  }
  Tokens(const Tokens&) = delete;

  std::span<const Token> all() const { return tokens_; }

 private:
  std::string letters_;  // The tokens point into it.
  std::vector<Token> tokens_;
};

void add_words(Features& features, std::span<const Token> tokens) {
  static constexpr Token kEdge{"|", "|", true};
  const auto token = [&](std::size_t at) -> const Token& { return at < tokens.size() ? tokens[at] : kEdge; };
  for (std::size_t at = 0; at <= tokens.size(); ++at) {
    const Token& before = token(at - 1);
    const Token& here = token(at);
    features.add({"pair", before.word, here.word});
    if (!before.is_function_word || !here.is_function_word) features.add({"kinds", before.kind, here.kind});
    if (at == tokens.size()) break;
    features.add({"word", here.word});
    features.add({"kinds", before.kind, here.kind, token(at + 1).kind});
    if (here.is_function_word) continue;
    features.add({"kind", here.kind});
    features.add({"stem", Part(here.word.text.substr(
                              0, std::ranges::all_of(here.word.text, is_ascii) ? kStemSize : 0))});
  }
}

void add_opening(Features& features, Part name, const Tokens& words) {
  const std::span<const Token> tokens = words.all();
  if (tokens.empty()) return;
  features.add({name, tokens[0].kind});
  if (!tokens[0].is_function_word) features.add({name, tokens[0].word});
  if (tokens.size() > 1) features.add({name, tokens[0].kind, tokens[1].kind});
}

Part size_class(std::size_t count) {
  static constexpr std::array<std::pair<std::size_t, Part>, 6> kClasses{
      {{1, Part("1")}, {2, Part("2")}, {4, Part("4")}, {7, Part("7")}, {12, Part("12")}, {30, Part("30")}}};
  for (const auto& [most, name] : kClasses) {
    if (count <= most) return name;
  }
  return "more";
}

Part either(bool condition, Part yes, Part no) { return condition ? yes : no; }

}  // namespace

void add_clause_features(Features& features, std::span<const Clause> clauses, std::size_t at, bool at_work,
                         const Rulebook& rules) {
  const Clause& clause = clauses[at];
  const Tokens tokens(clause.text, rules);
  const Part setting = either(at_work, "work", "chat");
  features.add({setting});
  features.add({"words", size_class(tokens.all().size())});
  add_words(features, tokens.all());
  add_opening(features, setting, tokens);
  for (const Token& token : tokens.all()) features.add({setting, "has", token.kind});
  add_opening(features, "typed", Tokens(clause.typed, rules, 2));

  const bool first = at == 0 || !in_one_sentence(clauses[at - 1], clause);
  const bool last = at + 1 == clauses.size() || !in_one_sentence(clause, clauses[at + 1]);
  const Part place = first ? either(last, "whole", "opens") : either(last, "closes", "within");
  const bool asked = std::ranges::any_of(clauses.subspan(at), &Clause::asks);
  features.add({"place", place, either(at == 0, "first", "later"),
                either(at + 1 == clauses.size(), "last", "earlier")});
  features.add({"place", setting, either(asked, "before-question", "no-question")});
  if (at + 1 < clauses.size()) add_opening(features, "after", Tokens(clauses[at + 1].typed, rules, 2));
  for (const std::size_t other : {at - 1, at + 1}) {
    if (other >= clauses.size()) continue;
    const Tokens near(clauses[other].text, rules);
    if (other < at) add_opening(features, either(first, "sentence-before", "before"), near);
    for (const Token& token : near.all()) features.add({"near", token.kind});
  }
}

void add_cue_features(Features& features, const Clause& clause, const Rulebook& rules) {
  for (const Part& cue : kCues) {
    if (rules[cue.text].matches(cue.text == "standing" ? clause.sentence : clause.text))
      features.add({"cue", cue});
  }
}

void add_message_features(Features& features, std::string_view words, const Rulebook& rules) {
  features.add({"message"});
  add_words(features, Tokens(words, rules, 80).all());
}

bool is_english(std::string_view words, const Rulebook& rules) {
  const Tokens tokens(words, rules);
  return 4 * std::ranges::count_if(tokens.all(), &Token::is_function_word) >= std::ssize(tokens.all());
}

}  // namespace om
