// Recognises code, labels and examples that a rule has matched but that are not secrets.
#include <algorithm>

#include "common/base/util/strings.h"
#include "common/store/redact/bare_tokens.h"
#include "common/store/redact/password_likeness.h"
#include "common/store/redact/rule_parts.h"
#include "common/store/redact/rules.h"
#include "common/store/redact/value_checks.h"

namespace om::secret {

bool is_code_or_example(const SecretCandidate& candidate) {
  static const re2::RE2 value(
      R"(^(?:[a-z]+_)+[a-z]+$|^[A-Z]+(?:_[A-Z]+)+$|^(?i:yes|no|on|off)\)?$|^[A-Z][a-z]+(?:Str|String)\b)");
  static const re2::RE2 naming(R"((?i)pass|pw|secret|token|key|cred|auth|^(?:yes|no|on|off)\b|str)");
  const std::string_view secret = candidate.secret;
  const std::string_view called = name_before(candidate);
  static const re2::RE2 message(R"((?i)^(?:must|should|cannot|is|please|invalid|enter) \w+ )");
  if (check::is_placeholder(secret) || has_unrelated_name(candidate) || finds(secret, message) ||
      is_in_resource_name(candidate)) {
    return true;
  }
  if (secret == called && contains(secret, "_")) return true;
  // password=hashed_password is an argument; PASSWORD=my_secret_password is not.
  return std::ranges::any_of(called, is_lower) && finds(secret, value) && finds(secret, naming) &&
         (is_upper(secret.front()) ||
          (!candidate.before.ends_with('"') && !candidate.before.ends_with('\'') &&
           contains(match_before_secret(candidate), "=")));
}

bool is_false_alarm(const SecretCandidate& candidate) {
  static const re2::RE2 harmless(
      // A version, validation rules or a file name.
      R"(^(?:(?:[\^~]|[<>]=?)\d+(?:\.[\dx]+)+|(?:required|sometimes|nullable|string)\|.*|)"
      R"((?:[\w.~-]*/)*[\w.-]*\.(?:env|envrc|local|secrets|json|ya?ml|toml|ini|conf|txt|md|[jt]sx?|py|sh|pem)|)"
      // A form label, the name of an argument, or an example.
      R"((?:Passwort|Kennwort|Contraseña|Senha|Mot de passe|Wachtwoord|Hasło|Lösenord|Пароль|密码|パスワード|비밀번호):?|)"
      R"((?:PASS(?:WORD|PHRASE)?|TOKEN|SECRET|KEY)\]?|)"
      R"((?i:\[your.*|your|the)|(?:[a-z]+[_-])+\.*)$)",
      re2::RE2::Latin1);
  static const re2::RE2 of_tests(R"((?i)\b(?:tests?|checks?|specs?|all|now|should|they) pass\W*$)",
                                 re2::RE2::Latin1);
  static const re2::RE2 of_commit(R"((?i)\b(?:in|at|since|after|before|from|by|to|of|revert) $)",
                                  re2::RE2::Latin1);
  static const re2::RE2 constant(R"(^[A-Z]+(?:_[A-Z]+\d?)+$)");
  static const re2::RE2 of_hash(R"((?i)\b(?:hash|digest|checksum) of (?:\w+ ){2,3}is $)", re2::RE2::Latin1);
  constexpr std::size_t kLongest = 80;
  const std::string_view secret = candidate.secret;
  const std::string_view lead =
      candidate.before.substr(candidate.before.size() - std::min(candidate.before.size(), kLongest));
  if (secret.size() > kLongest || secret.starts_with('<')) return false;
  const bool may_be_commit = secret.size() == 40 && heuristic::is_hexadecimal(secret) &&
                             !contains(lead, "set ") && !contains(lead, "change");
  static const re2::RE2 in_prose(R"((?:\b(?:on|in|with|and|now|to|use|as)|,) $)", re2::RE2::Latin1);
  return finds(secret, harmless) || lead.ends_with("KeyToken=") || lead.ends_with("KeyToken=\"") ||
         ((heuristic::is_product(secret) || finds(secret, constant)) && finds(lead, in_prose)) ||
         (heuristic::is_hexadecimal(secret) && finds(lead, of_hash)) || finds(lead, of_tests) ||
         (may_be_commit && finds(lead, of_commit));
}

}  // namespace om::secret
