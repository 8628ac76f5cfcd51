// Pattern fragments and checks that several files of rules share. Frozen rules use all of them, so their
// behaviour must not change; see rules.h.
#pragma once

#include <string>
#include <string_view>

#include "common/store/redact/rules.h"

namespace om::secret {

// Matches the end of a name that holds a secret: DB_PASSWORD, apiKey or "client_secret", but not max_tokens.
constexpr std::string_view kSecretName =
    R"((?i:pass(?:word|wd|phrase|code)|(?:\b|[_.-])(?:pass|pwd|pw)|secret|token|credentials?|authorization|)"
    R"((?:api|access|secret|private|auth|account|signing|encryption|master|license|session|app|client|)"
    R"(service|subscription|role)[_ -]?key(?:_base)?|_auth|passwort|contraseña|senha|mot de passe))";

struct Fragments {
  std::string quoted = R"re("([^"\n]{3,})"|'([^'\n]{3,})'|`([^`\n]{3,})`)re";
  std::string argument = "(?:" + quoted + R"(|([^\s"'`-][^\s"'`]*)))";
  std::string name = R"((?i:pass|pwd|secret|token|key|credential)[\w.-]*)";
};

bool has_any(std::string_view text, bool (*test)(char));
std::string_view last_bytes(std::string_view text, std::size_t bytes);
std::string_view match_before_secret(const SecretCandidate& candidate);
// Returns the last name before the secret, skipping words such as "value" and "--body".
std::string_view name_before(const SecretCandidate& candidate);

bool is_not_simple_placeholder(const SecretCandidate& candidate);
bool is_not_placeholder(const SecretCandidate& candidate);
bool is_generated_key(const SecretCandidate& candidate);
// Tells "the password is hunter2" from "the password is wrong".
bool is_not_ordinary_word(const SecretCandidate& candidate);
// Whether "pass" or "token" in the name means something else, as in render_pass, eos_token or
// next_page_token.
bool has_unrelated_name(const SecretCandidate& candidate);
// An AWS resource name such as "arn:...:secret:prod/db" says where a secret is kept, and is not one itself.
bool is_in_resource_name(const SecretCandidate& candidate);
bool is_distinctive_password(const SecretCandidate& candidate);
// Accepts any single word that is neither a placeholder nor a description such as "expired".
bool is_plain_password(const SecretCandidate& candidate);

}  // namespace om::secret
