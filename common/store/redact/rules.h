// The built-in rules that find secrets, in one file for each subject.
//
// Stored ids are hashes of redacted text, so some rules can never change; RuleSet in redact.h says why. To
// catch more, add an `editable` rule. To catch less, extend is_false_alarm(). tests/store/secret-sets
// measures both.
#pragma once

#include <re2/re2.h>

#include <string>
#include <string_view>
#include <vector>

#include "common/store/redact/redact.h"

namespace om {

inline bool finds(std::string_view text, const re2::RE2& pattern) {
  return re2::RE2::PartialMatch({text.data(), text.size()}, pattern);
}

// A match of a rule's pattern, which may or may not be a secret.
struct SecretCandidate {
  std::string_view secret;
  std::string_view match;   // Everything that the pattern matched.
  std::string_view before;  // The text up to the secret.
};

struct SecretRule {
  // How far past its keyword a match may extend. kAround is a few sentences to either side.
  enum class Reach { kLine, kNextLine, kText, kAround };
  using Test = bool (*)(const SecretCandidate&);

  // Separated by "|", in lower case, with 0 for any digit. The pattern is tried only near these, so every
  // match must have one of them near its start.
  std::string keywords;
  // An RE2 pattern over bytes. The secret is the first group that took part in the match.
  std::string pattern;
  // Tells a secret from code, a placeholder or prose of the same form. If null, every match is a secret.
  Test confirms = nullptr;
  Reach reach = Reach::kLine;
  // Overrules `confirms`, except in RuleSet::kIdMask. For id_mask rules it defaults to is_code_or_example().
  Test rejects = nullptr;
  // Used instead of a pattern: returns the secrets in a text. Without keywords, it is run on every text.
  std::vector<std::string_view> (*search)(std::string_view) = nullptr;
  RuleSet smallest_set = RuleSet::kAll;
};

namespace secret {

// Returns the rules in the order in which they are applied.
std::vector<SecretRule> all_rules();

// The rules of one subject.
struct RuleGroups {
  std::vector<SecretRule> id_mask;   // In every RuleSet. Never change these.
  std::vector<SecretRule> frozen;    // In RuleSet::kFrozen and kAll. Never change these.
  std::vector<SecretRule> editable;  // Only in RuleSet::kAll.
};

struct Fragments;
RuleGroups token_rules();
RuleGroups assignment_rules(const Fragments& parts);
RuleGroups command_rules(const Fragments& parts);
RuleGroups prose_rules(const Fragments& parts);
// Frozen rules that run first, because other rules would redact only part of these keys, or their context.
std::vector<SecretRule> whole_key_rules();

// Frozen. Whether an id_mask rule has matched code or an example.
bool is_code_or_example(const SecretCandidate& candidate);
// Editable. Overrules any built-in pattern, in RuleSet::kAll only.
bool is_false_alarm(const SecretCandidate& candidate);

// Whether a field of this name, such as "api_key", holds a secret whatever its value looks like.
bool names_a_secret(std::string_view name);

}  // namespace secret
}  // namespace om
