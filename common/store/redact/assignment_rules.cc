// Rules for secrets that are assigned to a name in code, in a config file or in the environment.
#include <algorithm>

#include "common/base/util/strings.h"
#include "common/store/redact/rule_parts.h"
#include "common/store/redact/rules.h"
#include "common/store/redact/value_checks.h"

namespace om::secret {
namespace {

// Returns the keywords for kSecretName. Short names count only when followed by a character that can start an
// assignment.
std::string secret_name_keywords() {
  std::string keywords =
      "passw|passphrase|passcode|secret|credential|authorization|_auth|contrase|senha|de passe";
  for (const std::string_view name : {"pass", "pwd", "pw", "token", "key", "key_base"}) {
    for (const std::string_view next : {":", "=", "\"", "'", "\\", "]", "\t", "  ", " \t", " :", " ="})
      keywords.append("|").append(name).append(next);
  }
  return keywords;
}

constexpr const char* kNameKeywords = "passw|passphrase|_pass|pwd|secret|token|_key|-key|apikey|credential";

// A quoted secret can be any word, but a quoted sentence is a label or a message.
bool is_quoted_secret(const SecretCandidate& candidate) {
  const std::string_view value = candidate.secret;
  const bool sentence = contains(value, " ") && is_upper(value.front()) && !has_any(value, is_digit);
  // As in a lexer or parser: token = "word".
  const bool lexeme =
      to_lower(candidate.match).starts_with("token") && value.size() < 16 && !has_any(value, is_digit);
  return !sentence && !lexeme && !check::is_simple_placeholder(value);
}

// `PASSWORD=swordfish` is a secret. `password=password`, `token = lexer.next()` and `secret: string` are
// code.
bool is_bare_secret(const SecretCandidate& candidate) {
  static const re2::RE2 code(
      R"([A-Za-z_][\w.]*(?:[(\[<]|::|->).*|[A-Za-z_]+(?:\.[A-Za-z_]\w*)+|[&*(\[=>].*|~?(?:/[a-z_.-][\w.-]*)+/?)");
  const std::string_view value = candidate.secret;
  if (check::is_simple_placeholder(value) || re2::RE2::FullMatch({value.data(), value.size()}, code))
    return false;
  const std::string_view name = candidate.match.substr(0, candidate.match.size() - value.size());
  if (name.starts_with("PWD=") && value.starts_with('/')) return false;
  const bool variable = !has_any(name, is_lower) && !contains(name, " =");
  return variable || is_not_ordinary_word(candidate) ||
         (contains(to_lower(name), "pass") && name.ends_with('=') && !names_a_secret(value));
}

bool is_named_secret(const SecretCandidate& candidate) {
  const std::string_view name = name_before(candidate);
  if (has_unrelated_name(candidate) || is_in_resource_name(candidate)) return false;
  return names_a_secret(name) ? is_distinctive_password(candidate)
                              : check::is_secret_by_name(name, candidate.secret);
}

// For syntax in which only a secret can follow the name, so that even a plain word counts as a password.
bool is_named_value(const SecretCandidate& candidate) {
  // In a list of names, the next name is not a value.
  static const re2::RE2 listed(R"(["'], *["'][\w.-]+["'], *["']$)");
  if (finds(last_bytes(candidate.before, 80), listed)) return false;
  const bool is_word = is_not_placeholder(candidate) && !contains(candidate.secret, " ") &&
                       !names_a_secret(candidate.secret) && !check::is_description(candidate.secret);
  const std::string_view name = name_before(candidate);
  return is_named_secret(candidate) || (is_word && names_a_secret(name) && contains(to_lower(name), "pass"));
}

bool is_strong_literal(const SecretCandidate& candidate) {
  const std::string_view lead = match_before_secret(candidate);
  const bool is_enclosed = contains("\"'>", last_bytes(lead, 1));
  const std::string_view name = lead.substr(0, lead.find_first_of(" \"'(>"));
  const bool is_of_secret = names_a_secret(name) || to_lower(name) == "key" || to_lower(name) == "pass";
  const bool is_long_enough = candidate.secret.size() >= 16 || contains(to_lower(name), "pass");
  return is_enclosed && is_of_secret && is_long_enough && check::is_strong_password(candidate.secret);
}

}  // namespace

RuleGroups assignment_rules(const Fragments& parts) {
  using enum SecretRule::Reach;
  const std::string name(kSecretName);
  const std::string bare = R"(([^\s"'`,;<\\]{2,}[^\s"'`,;<\\.)}]))";
  RuleGroups rules;
  rules.id_mask = {
      {secret_name_keywords(),
       name + R"(\\?["']?\]?(?:: *\w+)?[ \t]*(?::=|=>|[:=])[ \t]*(?:)" + parts.quoted + ")",
       is_quoted_secret},
      {secret_name_keywords(), name + R"([ \t]*[:=][ \t]*([^\s"'`,;]{3,}[^\s"'`,;.)}]))", is_bare_secret},
  };
  rules.frozen = {
      // Any name that contains a word such as "pass" or "key", including in Markdown and in JSON inside a
      // string.
      {std::string(kNameKeywords) + "|key:|key=|key =|key\"|auth\"|auth:|auth=|_pat|salt|psk|signing|hmac",
       R"((?i:pass|pwd|secret|token|key|credential|auth|_pat|salt|psk|signing|hmac)[\w.-]*[\\"'`*\]]* *(?:[:=]|=>|:=|\?=|\| ))"
       R"([ *]*(?:[bru]?[\\"'`]+)?)" +
           bare,
       is_named_secret},
      // <password>, <add key= value=>, define("PASSWORD", ...), a default of getenv(), and name: with value:.
      {kNameKeywords,
       parts.name + R"((?:>([^\s<]{3,})</|["']?,?\s+(?:- )?["']?[Vv]alue["']?[ \t]*[:=] *)" + parts.argument +
           R"(|["'](?:, *|\)? *(?:\|\||\?\?|or) )(?:)" + parts.quoted + R"()|\((?:)" + parts.quoted +
           R"()\)))",
       is_named_value, kNextLine},
      // A strong literal near the name in any syntax: #define, a default on the next line, a test that fills
      // in a field.
      {"passw|_pass|secret|token|_key|apikey",
       parts.name + R"([^\n]{0,24}?(?:\n[^\n"']{0,16})?[ (>]["']?([^\s"'<>]{8,64})["'<])", is_strong_literal,
       kNextLine},
      {"passw|secret|token|_key", parts.name + R"( +(?:\|\||\?\?) +(?:)" + parts.quoted + ")",
       is_named_value},
      {"auth=(|auth(|login(|credential(|credentials(",
       R"((?i:auth=?|login|credentials?)\((?:"[^"\n]*"|'[^'\n]*'|\w+), *(?:)" + parts.quoted + ")",
       is_plain_password},
      // A space instead of "=": ENV, setx, aws configure set, gh secret set, and many .conf files.
      {"env |set |setx |set -|setenv ",
       R"(\b(?:ENV|setx|setenv|set(?: -\w+)*) +\S*)" + parts.name + " +(?:--body |--value )?" +
           parts.argument,
       is_named_value},
      {"requirepass|masterauth|login |rootpw|bindpw|auth_pass",
       R"((?m:(?:^[ \t]*(?:requirepass|masterauth|rootpw|bindpw|auth_pass)|--requirepass|)"
       R"((?:machine \S+\s+|^[ \t]*)login \S+\s+password) +))" +
           parts.argument,
       is_plain_password, kNextLine},
  };
  rules.editable = {
      {".secret=", R"((?m)^[\w.-]+\.secret=([A-Za-z]{8,})$)", is_not_placeholder},
  };
  return rules;
}

}  // namespace om::secret
