// All rules of one kind. A Prefilter selects the rules that are tried on each text.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace om::extract {

// See onememory-rules(5).
struct Rule {
  std::string file;
  std::uint64_t line = 0;
  std::vector<std::string> options;
  std::string pattern;  // An RE2 expression with its {names} expanded. Case-insensitive.
  std::string unless;   // The rule does not apply if this expression matches. Empty for none.
  std::string result;
  bool own = false;  // True for the user's rules, false for built-in ones.

  bool has(std::string_view option) const;
};

// Its views point into the text that was matched.
struct Match {
  const Rule* rule = nullptr;
  std::vector<std::string_view> groups;  // The whole match first.

  // The rule's result, with $0 to $9 filled in.
  std::string result() const;
};

// Not thread-safe.
class RuleSet {
 public:
  explicit RuleSet(std::vector<Rule> rules);
  ~RuleSet();

  // Compiles all patterns. Throws Error, with file and line, for an invalid one. Without this call, a pattern
  // is compiled when a text first needs it.
  void check() const;

  bool matches(std::string_view text) const;
  // Both try the rules in the order in which they are written.
  std::optional<Match> first(std::string_view text) const;
  std::vector<Match> all(std::string_view text) const;
  // The match that starts earliest in the text.
  std::optional<Match> leftmost(std::string_view text) const;

  // Repeatedly replaces the first() match with its result, until none is left or `limit` is reached.
  std::string rewrite(std::string text, int limit) const;

 private:
  bool rule_matches(std::size_t rule, std::string_view text) const;
  Match match(std::size_t rule, std::string_view text) const;

  struct Compiled;
  std::vector<Rule> rules_;
  std::unique_ptr<Compiled> compiled_;
};

}  // namespace om::extract
