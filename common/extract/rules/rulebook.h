// All rules and word lists: those built in (data/), and the user's own (amygdala/*.rules). See
// onememory-rules(5).
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/util/interner.h"
#include "common/extract/rules/rule_set.h"
#include "common/store/files/store.h"

namespace om::extract {

struct RuleFile {
  std::string name;
  std::string text;
};

std::vector<RuleFile> built_in_rules();

// Whether the name is like "my.rules", including variants that editors produce, such as "my.rules.txt".
bool is_rules_file(std::string_view name);

using WordList = std::set<std::string, std::less<>>;

// Not thread-safe. Construction is fast, because each rule is compiled when it is first needed.
class Rulebook {
 public:
  // The user's rules are tried before the built-in ones, and their words are added to the built-in lists.
  // Throws Error, with file and line, for an invalid rule.
  explicit Rulebook(std::vector<RuleFile> own = {});
  static Rulebook of(const Store& store);

  // The user's files, from which another thread can construct its own Rulebook.
  const std::vector<RuleFile>& own_files() const { return own_files_; }

  // A hash of the text of all rule files. Caches of results that depend on the rules are rebuilt when it
  // changes.
  std::uint64_t fingerprint() const { return fingerprint_; }

  const RuleSet& operator[](std::string_view kind) const;
  const WordList& list(std::string_view name) const;

 private:
  struct List {
    std::string unread;  // Items between commas, which move to `words` when the list is first needed.
    WordList words;
  };

  void read(const RuleFile& file, bool own);
  void add(const std::string& statement, Rule rule);
  std::vector<Rule> rules_of(std::string_view kind) const;
  std::vector<Rule> expanded(std::vector<Rule> rules) const;
  std::string expand(std::string_view pattern, const Rule& rule, int depth) const;

  std::vector<RuleFile> own_files_;
  std::uint64_t fingerprint_ = 0;
  mutable std::map<std::string, List, std::less<>> lists_;
  std::map<std::string, std::string, std::less<>> definitions_;
  std::map<std::string, std::vector<Rule>, std::less<>> rules_;
  std::map<std::string, std::vector<Rule>, std::less<>> own_rules_;
  mutable std::vector<std::unique_ptr<RuleSet>> compiled_;
  mutable Interner kinds_;  // Maps a kind to its index in `compiled_`.
};

}  // namespace om::extract
