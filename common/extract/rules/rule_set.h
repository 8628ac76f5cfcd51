// The rules of one kind, of which only those that could fit a text are tried on it.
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
  std::string pattern;  // RE2, with its {names} filled in. Letter case is ignored.
  std::string unless;   // Likewise; empty for none.
  std::string result;
  bool own = false;  // The user's, not built in.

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
  explicit RuleSet(std::vector<Rule> rules);
  ~RuleSet();

  // Throws Error, naming file and line, for a pattern that RE2 refuses. Otherwise that shows only when a text
  // reaches it.
  void check() const;

  bool matches(std::string_view text) const;
  // Both go by the order in which the rules are written.
  std::optional<Match> first(std::string_view text) const;
  std::vector<Match> all(std::string_view text) const;
  // The match that starts earliest in the text.
  std::optional<Match> leftmost(std::string_view text) const;

  // Replaces the first() match by its result, for as long as there is one and at most `limit` times.
  std::string rewrite(std::string text, int limit) const;

 private:
  bool fits(std::size_t rule, std::string_view text) const;
  Match match(std::size_t rule, std::string_view text) const;

  struct Compiled;
  std::vector<Rule> rules_;
  std::unique_ptr<Compiled> compiled_;
};

}  // namespace om::extract
