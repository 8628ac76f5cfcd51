// The rules of one kind, matched against a text in a single pass.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace om {

// See onememory-rules(5).
struct Rule {
  std::string file;
  std::uint64_t line = 0;
  std::vector<std::string> options;
  std::string pattern;  // RE2, with its {names} filled in. Letter case is ignored.
  std::string unless;   // Likewise; empty for none.
  std::string result;

  bool has(std::string_view option) const;
};

// Its views point into the text that was matched.
struct Match {
  const Rule* rule = nullptr;
  std::vector<std::string_view> groups;  // The whole match first.

  // The rule's result, with $0 to $9 filled in.
  std::string result() const;
};

// For one thread.
class RuleSet {
 public:
  // Throws Error, naming file and line, for a pattern that RE2 refuses.
  explicit RuleSet(std::vector<Rule> rules);
  ~RuleSet();

  bool matches(std::string_view text) const;
  // Both go by the order in which the rules are written.
  std::optional<Match> first(std::string_view text) const;
  std::vector<Match> all(std::string_view text) const;
  // The match that starts earliest in the text.
  std::optional<Match> leftmost(std::string_view text) const;

  // Replaces the first() match by its result, for as long as there is one and at most `limit` times.
  std::string rewrite(std::string text, int limit) const;

 private:
  std::vector<int> candidates(std::string_view text) const;
  bool is_excepted(int rule, std::string_view text) const;
  std::optional<Match> match(int rule, std::string_view text) const;

  struct Compiled;
  std::vector<Rule> rules_;
  std::unique_ptr<Compiled> compiled_;
};

}  // namespace om
