// Applies the redaction rules to the texts of one record.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/store/redact/redact.h"
#include "common/store/redact/rules.h"

namespace om {

class Scanner {
 public:
  // `user_patterns` must outlive the scanner.
  Scanner(RuleSet set, std::span<const UserPattern> user_patterns)
      : set_(set), user_patterns_(user_patterns) {}

  // Whether to run the rules that have a search function instead of a pattern.
  enum class Heuristics { kOff, kOn };

  void redact(std::string& text, Heuristics heuristics = Heuristics::kOn);
  void redact_answer(std::string& prompt, Asked asked);
  // Redacts all of `text`, which is known to be a secret.
  void redact_whole(std::string& text);

  // A reply may repeat a password without the context that identified it. redact_repeats() removes the
  // secrets found so far from any text.
  bool has_remembered_secrets() const { return !found_.empty(); }
  void redact_repeats(std::string& text) const;

  // Whether any rule has matched, even if the match was then rejected as a false alarm.
  bool has_matched() const { return has_matched_; }
  // Whether a <private> span contained something other than a single password or key.
  bool has_private_words() const { return has_private_words_; }

 private:
  bool apply_built_in(std::string& text, Heuristics heuristics);
  bool redact_parts(std::vector<std::string_view> secrets, std::string& text);
  bool apply(const re2::RE2& pattern, const SecretRule& rule, std::span<const std::string_view> parts,
             std::string& text);
  void remember(std::string_view secret, bool was_stated = false);

  RuleSet set_;
  std::span<const UserPattern> user_patterns_;
  std::vector<std::string> found_;
  bool has_matched_ = false;
  bool has_private_words_ = false;
};

}  // namespace om
