// Rules for passwords, passphrases, PINs and card numbers that are given in a sentence.
#include <algorithm>

#include "common/base/util/strings.h"
#include "common/store/redact/bare_tokens.h"
#include "common/store/redact/recovery_phrases.h"
#include "common/store/redact/rule_parts.h"
#include "common/store/redact/rules.h"
#include "common/store/redact/value_checks.h"

namespace om::secret {
namespace {

// "The key" may mean a cache or database key, which is often a hash or a UUID.
bool is_key_in_prose(const SecretCandidate& candidate) {
  static const re2::RE2 other(
      R"((?i)commit|sha|hash|digest|checksum|\bid\b|_id|uuid|public|cache|idempot|primary|foreign|finger|ssh-|)"
      R"(address|contract|revision|gpg|\btx|request|trace|partition|duplicate|etag|page|/)");
  static const re2::RE2 sure(
      R"((?i)(?:api|access|secret|private|auth|license|bot)[ _-]?(?:key|token)|secret|)"
      R"((?:token|\b(?:my|our) (?:\S+ ){0,2}key|\.(?:ai|io|com) key)\W+(?:is\W+)?$)");
  // A cache key may be some words followed by a hash.
  static const re2::RE2 labelled_hash(R"(^(?:[a-zA-Z]+-){2,}[0-9a-f]+$)");
  const std::string_view lead = last_bytes(candidate.before, match_before_secret(candidate).size() + 28);
  const bool is_hex =
      candidate.secret.find_first_not_of("0123456789abcdefABCDEFx-") == std::string_view::npos;
  return is_generated_key(candidate) && !is_in_resource_name(candidate) &&
         !finds(last_bytes(lead, match_before_secret(candidate).size() + 14), other) &&
         !finds(candidate.secret, labelled_hash) && (!is_hex || finds(lead, sure));
}

bool is_mostly_random_words(const SecretCandidate& candidate) {
  std::vector<heuristic::Word> words = heuristic::words_of(candidate.secret);
  return 6 * std::ranges::count_if(words, heuristic::is_function_word) <= std::ssize(words) &&
         2 * std::ranges::count_if(words, heuristic::is_remark_word) < std::ssize(words);
}

bool is_odd_value(const SecretCandidate& candidate) {
  return is_not_placeholder(candidate) &&
         (check::looks_like_password(candidate.secret) || heuristic::randomness(candidate.secret) >= 55);
}

// Checks the Luhn digit.
bool is_card_number(const SecretCandidate& candidate) {
  const std::string_view value = candidate.secret;
  int sum = 0;
  int digits = 0;
  for (std::size_t at = value.size(); at-- > 0;) {
    if (!is_digit(value[at])) continue;
    const int digit = (value[at] - '0') * (digits++ % 2 + 1);
    sum += digit / 10 + digit % 10;
  }
  return sum % 10 == 0;
}

// Whether a number that passes the Luhn check is labelled as something other than a card.
bool is_other_number(const SecretCandidate& candidate) {
  static const re2::RE2 label(
      R"((?i)(?:\b|_)(?:id|ids|order|tracking|timestamp|seed|nonce|offset|size|serial|inode|trace|span|imei|status)\W{1,5}$)");
  return finds(last_bytes(candidate.before, 20), label);
}

}  // namespace

RuleGroups prose_rules(const Fragments& parts) {
  using enum SecretRule::Reach;
  // Excludes the punctuation that ends a sentence or a list.
  const std::string any_word = R"(([^\s"'`]{3,}[^\s"'`.,;:)\]}?]))";
  const std::string password_name =
      "(?i:pass(?:word|phrase|code|wort)|\\bpw|\\bpin(?: code)?|api key|access token|"
      "secret key|contraseña|senha|mot de passe)";
  const std::string password_is = password_name + R"((?i:(?: (?:for|to|of|on)(?: \S+){1,4}?)?)" +
                                  R"((?: (?:is|was|ist|lautet|es|est|é|to)(?: now| still| just)?|'s):? +))";
  const std::string password_is_keywords =
      "passwor|passphrase|passcode|pw |pw'|pin |pin'|api key|access token|secret key|contrase|senha|de passe";
  // A word that contains a digit, a symbol or an inner capital, without the punctuation that ends a sentence.
  const std::string word =
      R"([*"'`]*((?:(?:[^\s"'`*][^\s"'`]*)?[\d!@#$%&^]|[A-Za-z]*[a-z][A-Z])(?:[^\s"'`]*[^\s"'`*.,;:)\]}?])?))";
  const std::string password =
      R"((?i:\bpass(?:word|wd|phrase|code|wort)?|\bpwd?|kennwort|wachtwoord|contraseña|senha|)"
      R"(mot de passe|mdp|hasło|lösenord|şifrem?|(?:п|П)ароль|비밀번호))";
  const std::string password_keywords =
      "passw|passphrase|passcode|pass:|pass is|pw |pw:|pwd|kennwort|wachtwoord|contrase|senha|de "
      "passe|mdp|hasło|"
      "lösenord|şifre|ароль|비밀번호";
  const std::string mine =
      R"((?i:\b(?:my|our|his|her|their|wi-?fi|admin|root|sudo|new|temp|temporary) (?:[\w-]+ ){0,2})";
  const std::string code_is =
      R"((?i:(?: (?:for|to|on|of|from|they|i)(?: [\w'-]+){1,4}?)?(?: (?:is|was|are|to)(?: now| still)?:?|'s|:| =)\s+)["'`]?)";

  RuleGroups rules;
  rules.id_mask = {
      {password_is_keywords, password_is + "(?:" + parts.quoted + ")", is_not_simple_placeholder},
      {password_is_keywords, password_is + any_word, is_not_ordinary_word},
      {"密码|密碼|パスワード", R"((?:密码|密碼|パスワード)(?:是|为|は|：|:) *([!-~]{4,}))",
       is_not_simple_placeholder},
      {"00000000|0000 0000|0000-0000",
       R"((?:^|[^\w.-])((?:4\d{3}|5[1-5]\d\d|2[2-7]\d\d|6011|65\d\d)(?:[ -]?\d{4}){3}|3[47]\d\d[ -]?\d{6}[ -]?\d{5})\b)",
       is_card_number, kLine, is_other_number},
  };
  rules.frozen = {
      // "password Tr0ub4dor" or "the password should be ...", also with the secret on the next line.
      {password_keywords, password + R"((?:는|은)?[*:=,-]*\s+)" + word, is_distinctive_password, kNextLine},
      {password_keywords,
       password +
           R"((?:,? [^\s.]+){0,10}?(?::|,| (?i:is|was|be|to|as|it's|its|try|use|now|=|-|->|—|ist|es|est|è|é|är))\s+)" +
           word,
       is_distinctive_password, kNextLine},
      {"passw", word + R"((?i: (?:is|as|for) (?:my|the|our|a) (?:[\w-]+ ){0,2}password\b))",
       is_distinctive_password},
      // A strong password anywhere in the sentence, or after an e-mail address and a slash.
      {password_keywords + "| / ",
       R"((?:^|\s)["'`]?(\S*[!@#$%&*]\S*[^\s"'`.,;:)?])\S*(?: \S+){0,8}? )" + password + "|" + password +
           R"((?: [^\s!@#$%&*]+){0,12} ["'`]?(\S*[!@#$%&*]\S*[^\s"'`.,;:)?])|@[\w.-]+ / (\S*[^\s.,;:)?]))",
       [](const SecretCandidate& s) { return check::is_strong_password(s.secret); }},
      // A plain word, if the sentence ends with it.
      {"password|passphrase",
       mine +
           R"(pass(?:word|phrase)(?: (?:for|to|on)(?: \S+){1,3}?)?(?: (?:is|was)(?: now| still| just)?:?|:) +))" +
           R"(([A-Za-z]{4,})(?m:[.,;!]? *$|[.,;!] | (?:btw|if|and|but|so)\b))",
       is_plain_password},
      {"login|log in|logged in|sign in|creds|credentials",
       R"((?i:\b(?:log ?in|logged in|sign in|creds|credentials)\b)[^\n./]{0,40}?[ :][\w.@+-]+(?: / |/|:))" +
           word,
       is_distinctive_password},
      {"key |key:|token |token:|token,|key,|secret |secret:|clé|clave|chave|schlüssel|ключ|密钥|キー",
       R"((?:(?i:(?:\b|_)(?:key|token|secret|clave|chave))\b|clé|chlüssel|ключ|密钥|キー))"
       R"([^\n]{0,48}?(?:\n(?:```\w*)?|[ :"'`(])((?:0x)?[\w+/-]{20,}={0,2})(?:[^\w.(/-]|\.\s|\.?$))",
       is_key_in_prose, kNextLine},
      {"pin |pin:|pin=|cvv|cvc|security code|passcode|door code|gate code|alarm code",
       R"((?i:\b(?:pin(?: code| number)?|cv[vc]2?|(?:security|door|gate|alarm) code|passcode))(?: for(?: \w+){1,3})?(?:[:=] *| is | )(\d{3,8})\b)",
       [](const SecretCandidate& s) { return s.secret.size() > 3 || !to_lower(s.match).starts_with("pin"); }},
      {"seed phrase|recovery phrase|mnemonic|seed words|app password",
       R"((?i:app password)[^\n:]{0,24}(?::| is) +(\w{4}(?: \w{4}){3})(?m:[.,]|$)|)"
       R"((?i:seed phrase|recovery phrase|mnemonic|seed words)(?: is:?|"? *[:=])\s*["']?((?:[a-z]{3,8},? ){11,23}[a-z]{3,8})\b)",
       nullptr, kNextLine},
      // Diners, JCB, UnionPay and Maestro, and then any grouping of digits after the word "card".
      {"00000000|0000 0000|0000-0000",
       R"((?:^|[^\w.-])((?:35|62|64|50|5[6-8]|67)\d\d(?:[ -]\d{4}){3}(?:[ -]\d{3}\b)?|3[0689]\d\d[ -]\d{6}[ -]\d{4})\b)",
       is_card_number},
      {"card", R"((?i:card)[^\n\d]{0,24}((?:\d[ .-]?){12,18}\d)\b)", is_card_number},
  };
  rules.editable = {
      {.search = heuristic::recovery_phrases},
      {"pin |pin'|passcode|0fa code|mfa code|otp|verification code|time code|security code|access "
       "code|unlock code|"
       "safe code|garage code|lock code|login code|combination|combo",
       R"((?i:\b(?:pin(?: number| code)?|passcode|t?otp|(?:[2m]fa|verification|one-time|security|access|unlock|safe|garage|)"
       R"(lock|login) code|(?:safe|lock|locker) comb(?:o|ination)|comb(?:o|ination) (?:to|for|of) \w+ (?:safe|lock|locker))))" +
           code_is + R"((\d{4,8}|\d{2,4}(?:[ -]\d{2,4}){1,3})\b)"},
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
       is_not_placeholder},
      {" pass ", R"(\w@[\w.-]+,? pass (\S{6,}))", is_odd_value},
      {"backup code|recovery code|recovery key",
       R"((?i:(?:backup|recovery) (?:codes?|key)))" + code_is +
           R"(((?:[\w-]*\d[\w-]{3,}|\w{4,}-\w{4,})(?:,?\s+(?:[\w-]*\d[\w-]*|\w{4,}-\w{4,}))*))",
       nullptr, kAround},
      {"passphrase=", R"((?m)(?i:passphrase)=((?:\[REDACTED\]|[a-z]+)(?: [a-z]{3,}){2,}) *$)",
       is_mostly_random_words},
      {"admin/|root/", R"((?:^|\s)(?:admin|root)/([A-Za-z]{3,}\d{2,4}!?)(?:[\s,]|\.?$))"},
  };
  return rules;
}

}  // namespace om::secret
