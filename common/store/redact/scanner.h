// Applies the rules for secrets to the texts of one record.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/store/redact/redact.h"
#include "common/store/redact/secrets.h"

namespace om {

class Scanner {
 public:
  // `own` must outlive it.
  Scanner(Edition edition, std::span<const OwnPattern> own) : edition_(edition), own_(own) {}

  // Whether to take what only looks like a secret.
  enum class Guess { kNever, kAlso };

  void redact(std::string& text, Guess guess = Guess::kAlso);
  void redact_answer(std::string& prompt, Asked asked);
  // `text` is a secret as a whole.
  void take(std::string& text);

  // A reply repeats a password without the words that gave it away. These take what was found so far out of
  // any text.
  bool has_echoes() const { return !found_.empty(); }
  void redact_echoes(std::string& text) const;

  // Whether it has taken anything, or spared what an earlier edition takes.
  bool has_met_any() const { return has_met_any_; }
  // Whether a <private> span has held more than a password or a key.
  bool has_met_private_words() const { return has_met_private_words_; }

 private:
  bool apply_built_in(std::string& text, Guess guess);
  bool take_parts(std::vector<std::string_view> secrets, std::string& text);
  bool apply(const re2::RE2& pattern, const SecretRule& rule, std::span<const std::string_view> parts,
             std::string& text);
  void note(std::string_view secret, bool was_said = false);

  Edition edition_;
  std::span<const OwnPattern> own_;
  std::vector<std::string> found_;
  bool has_met_any_ = false;
  bool has_met_private_words_ = false;
};

}  // namespace om
