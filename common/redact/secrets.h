// The table of what a secret looks like.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace om {

struct SecretRule {
  // RE2, over bytes. The secret is the first group that took part in the match.
  std::string pattern;
  // Tells a secret from code, a placeholder or prose that has the same shape. Null: every match is one.
  bool (*confirms)(std::string_view secret, std::string_view match) = nullptr;
};

// In the order in which they are applied.
std::span<const SecretRule> secret_rules();

// Whether a field of this name, such as "api_key", holds a secret whatever its value looks like.
bool names_a_secret(std::string_view name);

}  // namespace om
