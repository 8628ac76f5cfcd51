// Applies the rules for secrets to the texts of one record.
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
  // `own` must outlive it.
  Scanner(RuleSet set, std::span<const UserPattern> user_patterns)
      : set_(set), user_patterns_(user_patterns) {}

  // Whether to take what only looks like a secret.
  enum class Heuristics { kOff, kOn };

  void redact(std::string& text, Heuristics heuristics = Heuristics::kOn);
  void redact_answer(std::string& prompt, Asked asked);
  // `text` is a secret as a whole.
  void redact_whole(std::string& text);

  // A reply repeats a password without the words that gave it away. These take what was found so far out of
  // any text.
  bool has_remembered_secrets() const { return !found_.empty(); }
  void redact_repeats(std::string& text) const;

  // Whether it has taken anything, or spared what an earlier edition takes.
  bool has_matched() const { return has_matched_; }
  // Whether a <private> span has held more than a password or a key.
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
