#include "common/extract/rules/prefilter.h"

#include <re2/re2.h>

#include <random>

#include "common/extract/rules/literals.h"
#include "common/extract/rules/rulebook.h"
#include "tests/support/test.h"

namespace om::test {
namespace {

TEST_CASE("the prefilter lets through every pattern that matches") {
  const std::vector<std::string> parts{
      "a",   "b", "ab",  "B",     " ",    "é",     "我",    ".",   "\\.",    "\\b",
      "^",   "$", "|",   "(",     ")",    "(?:",   "(?m)",  "?",   "*",      "+",
      "\\n", "{", "{2}", "{0,2}", "[ab]", "[^]a]", "\\x61", "\\w", "(a|b )", "(?-i:a)"};
  const std::vector<std::string> letters{"a", "A", "b", " ", ".", "\n", "É", "我", "{"};
  std::mt19937 random(1);
  const auto some = [&](const std::vector<std::string>& pieces) {
    std::string text;
    for (auto count = random() % 7; count > 0; --count) text += pieces[random() % pieces.size()];
    return text;
  };
  re2::RE2::Options options(re2::RE2::Quiet);
  options.set_case_sensitive(false);
  int refused = 0;
  for (int round = 0; round < 5000; ++round) {
    const std::string pattern = some(parts);
    const extract::Prefilter filter(std::array{std::string_view(pattern)});
    const re2::RE2 regex(pattern, options);
    for (int trial = 0; trial < 30 && regex.ok(); ++trial) {
      const std::string text = some(letters);
      if (!filter.candidates(text).empty()) continue;
      ++refused;
      if (re2::RE2::PartialMatch(text, regex)) FAIL(pattern << " matches " << text);
    }
  }
  CHECK(refused > 10000);
}

TEST_CASE("the prefilter finds a literal of any of many patterns at any place in a long text") {
  std::vector<std::string> words;
  for (char first = 'a'; first <= 'z'; ++first) {
    for (char last = 'a'; last <= 'f'; ++last) words.push_back(std::string(1, first) + "ollow" + last);
  }
  const extract::Prefilter filter(std::vector<std::string_view>(words.begin(), words.end()));
  for (std::size_t size = 0; size < words.size(); ++size) {
    for (std::size_t at = 0; at <= size; ++at) {
      const auto found = filter.candidates(std::string(size, ' ').insert(at, words[size]));
      if (found.size() != 1 || found[0] != size) FAIL(words[size] << " at " << at);
    }
  }
  CHECK(filter.candidates(std::string(100, 'o')).empty());
}

TEST_CASE("a group's literals start with the text before it") {
  CHECK(extract::required_literals("^I (?:like|love) \\w+").front() ==
        extract::AnyOf{"\rI like", "\rI love"});
}

// Built-in rules are compiled lazily, so load them as if they were the user's, which compiles them at once.
TEST_CASE("every built-in rule compiles") { CHECK_NOTHROW(extract::Rulebook(extract::built_in_rules())); }

}  // namespace
}  // namespace om::test
