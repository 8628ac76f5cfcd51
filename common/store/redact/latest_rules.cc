// To take or to spare more, change these, and the guesses that they call. tests/system/privacy has the sets
// that measure them.
#include <algorithm>

#include "common/base/util/strings.h"
#include "common/store/redact/looks.h"
#include "common/store/redact/passwords.h"
#include "common/store/redact/secrets.h"
#include "common/store/redact/shapes.h"
#include "common/store/redact/tokens.h"
#include "common/store/redact/wallets.h"

namespace om {
namespace latest {
namespace {

bool is_drawn_by_lot(const Suspect& suspect) {
  std::vector<guess::Word> words = guess::words_of(suspect.secret);
  return 6 * std::ranges::count_if(words, guess::is_grammar) <= std::ssize(words) &&
         2 * std::ranges::count_if(words, guess::is_talk) < std::ssize(words);
}

bool is_given(const Suspect& suspect) { return !shape::is_stand_in(suspect.secret); }
bool is_no_word(const Suspect& suspect) {
  return is_given(suspect) && (shape::is_password(suspect.secret) || guess::oddness(suspect.secret) >= 55);
}
bool looks_like_password(const Suspect& suspect) {
  return guess::look_of(suspect.secret) != guess::Look::kNone;
}

bool is_random(const Suspect& suspect) {
  return !guess::is_hexadecimal(suspect.secret) && shape::is_generated(suspect.secret);
}

}  // namespace
}  // namespace latest

std::vector<SecretRule> latest_rules() {
  using enum SecretRule::Reach;
  const std::string said =
      R"((?i:(?: (?:for|to|on|of|from|they|i)(?: [\w'-]+){1,4}?)?(?: (?:is|was|are|to)(?: now| still)?:?|'s|:| =)\s+)["'`]?)";
  return {
      {.search = guess::recovery_phrases},
      {"pin |pin'|passcode|0fa code|mfa code|otp|verification code|time code|security code|access "
       "code|unlock code|"
       "safe code|garage code|lock code|login code|combination|combo",
       R"((?i:\b(?:pin(?: number| code)?|passcode|t?otp|(?:[2m]fa|verification|one-time|security|access|unlock|safe|garage|)"
       R"(lock|login) code|(?:safe|lock|locker) comb(?:o|ination)|comb(?:o|ination) (?:to|for|of) \w+ (?:safe|lock|locker))))" +
           said + R"((\d{4,8}|\d{2,4}(?:[ -]\d{2,4}){1,3})\b)"},
      // The same in other languages, and a SIM's PUK.
      {"pin |pin:|pin-|pin0|pinc|pin码|pin碼|pinは|pinコ|pin是|pin：|puk|nip |geheimzahl|geheimnummer|code "
       "secret|code "
       "confid|digo de|codice|clave|senha|scode|пин|Пин|ПИН|код |暗証番号|验证码|密码|비밀번호",
       R"((?:(?i:\b(?:pin2?(?:-?code|-nummer)?|puk[12]?|nip|geheim(?:zahl|nummer)|code (?:secret|confidentiel)|clave|senha|)"
       R"(c..?digo de (?:seguridad|seguran..?a|acces?s?o|verifica\S+|desbloqueo)|codice (?:segreto|di (?:sicurezza|sblocco))|)"
       R"((?:sicherheits|zugangs|entsperr)code))(?:(?: [^\s\d.,]+){0,5}? (?:ist|lautet|war|es|era|est|c'est|é|è) | ?: ?)|)"
       R"((?i:\bpuk[12]?(?:[ -]code)?)(?: is | ?= ?| )|)"
       R"((?:^|\s)(?:пин|Пин|ПИН|(?i:pin-)код|код (?:от|из|подтверждения))(?:.?код|.?КОД)?(?: [\x80-\xff]+){0,4}:? (?:- )?|)"
       R"((?:暗証番号|验证码|密码|비밀번호|(?i:pin|puk)(?:码|碼|コード|番号)?)(?:是|为|は|が|는|：) ?|(?:暗証番号|(?i:pin|puk)码) ?))"
       R"((?:["']|「)?(\d{4,8})(?:[^\w.-]|[.-](?:\D|$)|$))"},
      // The key of a wireless network may be any sentence.
      {"psk|pre-shared|preshared",
       R"re((?i:(?:\b|_)psk|pre-?shared[ _-]?key)["']?(?: ?[:=] ?| )(?:"([^"\n$<{]{8,63})"|'([^'\n$<{]{8,63})'))re",
       latest::is_given},
      {" pass ", R"(\w@[\w.-]+,? pass (\S{6,}))", latest::is_no_word},
      {"backup code|recovery code|recovery key",
       R"((?i:(?:backup|recovery) (?:codes?|key)))" + said +
           R"(((?:[\w-]*\d[\w-]{3,}|\w{4,}-\w{4,})(?:,?\s+(?:[\w-]*\d[\w-]*|\w{4,}-\w{4,}))*))",
       nullptr, kAround},
      {"passphrase=", R"((?m)(?i:passphrase)=((?:\[REDACTED\]|[a-z]+)(?: [a-z]{3,}){2,}) *$)",
       latest::is_drawn_by_lot},
      {"admin/|root/", R"((?:^|\s)(?:admin|root)/([A-Za-z]{3,}\d{2,4}!?)(?:[\s,]|\.?$))"},
      // What follows the user's name in a call or on a command line.
      {"connect(|connection(|pdo(|mysqli(|wifi.begin(|credential(|authenticate(|signin(",
       R"((?i:connect|connection|pdo|mysqli|wifi\.begin|credential|authenticate|signin)\((?:[^()\n,]*, *)??["'][^"'\n]*["'], *)"
       R"((?:["'][a-z_]*["'], *)?["']([^"'\s]+)["'])",
       latest::looks_like_password},
      {" -a | -u |-auth |-user |openssl enc",
       R"((?: (?:-[au]|--auth|--user) [\w.@-]+:|\bopenssl enc [^\n|;]*?-k )["']?([^\s"']+))",
       latest::looks_like_password},
      {".secret=", R"((?m)^[\w.-]+\.secret=([A-Za-z]{8,})$)", latest::is_given},
      // Whoever has the address can post to it.
      {"hook/|hooks/|/hooks.", R"((?i:https?://[^\s"']*hook)[^\s"'?]*/([\w-]{20,})(?:[^\w./-]|\.?$))",
       latest::is_random},
      // Twilio's token follows the account's id.
      {"\"ac|'ac", R"(\bAC[0-9a-f]{32}["'],\s*["']([0-9a-f]{32})\b)", nullptr, kNextLine},
      {.cues = "assw|pasw|pssw|psasw|passord|passph|pasph|passpr|passhp|passfr|decrypt|opens with|frase "
               "|фраза|口令|clave|pass-phrase|passcode|passow|pass is|pass was|pass:|pass for|, pass "
               "|security answer|pw |pw:|pwd|psw| phrase|"
               "kennwort|wachtwoord|contrase|senha|de "
               "passe|mdp|hasło|lösenord|şifre|ароль|密码|密碼|パスワード|비밀번호|"
               "login |login:|log in|logged in|sign in|creds|credentials |credentials:|unlock|wifi|wi-fi| "
               "pin|ssh in|ssh to|ssh as",
       .reach = kAround,
       .search = guess::said_passwords},
      {.search = guess::strong_passwords},
      {.search = guess::bare_tokens},
  };
}

bool is_false_alarm(const Suspect& suspect) {
  static const re2::RE2 harmless(
      // A version, the rules of a validator, a file, an example.
      R"(^(?:(?:[\^~]|[<>]=?)\d+(?:\.[\dx]+)+|(?:required|sometimes|nullable|string)\|.*|)"
      R"((?:[\w.~-]*/)*[\w.-]*\.(?:env|envrc|local|secrets|json|ya?ml|toml|ini|conf|txt|md|[jt]sx?|py|sh|pem)|)"
      // A label of a form, and the name of an argument.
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
  const std::string_view secret = suspect.secret;
  const std::string_view lead =
      suspect.before.substr(suspect.before.size() - std::min(suspect.before.size(), kLongest));
  if (secret.size() > kLongest || secret.starts_with('<')) return false;
  const bool may_be_commit = secret.size() == 40 && guess::is_hexadecimal(secret) &&
                             !contains(lead, "set ") && !contains(lead, "change");
  static const re2::RE2 in_prose(R"((?:\b(?:on|in|with|and|now|to|use|as)|,) $)", re2::RE2::Latin1);
  return finds(secret, harmless) || lead.ends_with("KeyToken=") || lead.ends_with("KeyToken=\"") ||
         ((guess::is_product(secret) || finds(secret, constant)) && finds(lead, in_prose)) ||
         (guess::is_hexadecimal(secret) && finds(lead, of_hash)) || finds(lead, of_tests) ||
         (may_be_commit && finds(lead, of_commit));
}

}  // namespace om
