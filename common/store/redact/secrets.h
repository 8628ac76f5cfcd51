// The table of what a secret looks like.
//
// It has a part for each edition. The first and the later rules never change, as stored ids are hashes of
// what they left of a text. Each part adds to those before it, and overrules their false alarms.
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

// Something that has the shape of a secret.
struct Suspect {
  std::string_view secret;
  std::string_view match;   // All that the pattern took.
  std::string_view before;  // The text up to the secret.
};

struct SecretRule {
  // How far from its cue a match may go on. kAround is a few sentences to either side.
  enum class Reach { kLine, kNextLine, kText, kAround };
  using Test = bool (*)(const Suspect&);

  // Parted by "|", in lower case, with 0 for any digit. Every match has one of them near its start, and the
  // pattern is tried nowhere else.
  std::string cues;
  // RE2, over bytes. The secret is the first group that took part in the match.
  std::string pattern;
  // Tells a secret from code, a placeholder or prose that has the same shape. Null: every match is one.
  Test confirms = nullptr;
  Reach reach = Reach::kLine;

  // In place of a pattern: returns the secrets in a text. Without cues, it is given every text.
  std::vector<std::string_view> (*search)(std::string_view) = nullptr;

  Edition since = Edition::kSecond;
  // Of a first rule: what it confirms, and the later rules spare all the same.
  Test spares = nullptr;
};

// Each in the order in which they are applied. The later ones hold the first; the latest come after them.
std::vector<SecretRule> first_rules();
std::vector<SecretRule> later_rules();
std::vector<SecretRule> latest_rules();
// What an earlier edition takes, and today's spares.
bool is_false_alarm(const Suspect& suspect);

// Whether a field of this name, such as "api_key", holds a secret whatever its value looks like.
bool names_a_secret(std::string_view name);

// What the later rules share with the first.
namespace first {

// The end of a name that is given a secret: DB_PASSWORD, apiKey, "client_secret"; not max_tokens.
constexpr std::string_view kSecretName =
    R"((?i:pass(?:word|wd|phrase|code)|(?:\b|[_.-])(?:pass|pwd|pw)|secret|token|credentials?|authorization|)"
    R"((?:api|access|secret|private|auth|account|signing|encryption|master|license|session|app|client|)"
    R"(service|subscription|role)[_ -]?key(?:_base)?|_auth|passwort|contraseña|senha|mot de passe))";
constexpr std::string_view kQuoted = R"re("([^"\n]{3,})"|'([^'\n]{3,})'|`([^`\n]{3,})`)re";

// $TOKEN, <your key>, {{ secret }}, xxxx, and what an earlier rule left.
bool is_placeholder(std::string_view value);
// By Luhn's check.
bool is_card_number(const Suspect& suspect);

}  // namespace first
}  // namespace om
