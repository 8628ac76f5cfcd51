#include "common/store/redact/value_checks.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <bitset>

#include "common/base/util/strings.h"
#include "common/store/redact/redact.h"
#include "common/store/redact/rules.h"

namespace om::check {
namespace {

bool is_whole_match(std::string_view text, const re2::RE2& pattern) {
  return re2::RE2::FullMatch({text.data(), text.size()}, pattern);
}

int kind_of_character(char c) { return is_digit(c) ? 1 : is_upper(c) ? 2 : is_lower(c) ? 3 : 0; }

}  // namespace

bool looks_generated(std::string_view value) {
  if (value.size() < 16 || contains(value, " ") || is_placeholder(value)) return false;
  std::size_t changes = 0;
  for (std::size_t at = 1; at < value.size(); ++at) {
    const int before = kind_of_character(value[at - 1]);
    const int here = kind_of_character(value[at]);
    if (before != 0 && here != 0 && before != here) ++changes;
  }
  // In a random string, 40 to 60% of characters differ in class from the previous one; in camelCase, about
  // 30%. Hexadecimal has long runs of digits, and identifiers have few digits, so the threshold depends on
  // their number.
  const auto digits = std::ranges::count_if(value, is_digit);
  const std::size_t least = digits >= 16 ? 12 : digits >= 2 ? 22 : 42;
  return 100 * changes >= least * value.size();
}

bool looks_like_password(std::string_view value) {
  static const re2::RE2 ordinary(
      R"((?i:v?\d+(?:\.\w+)+|\d+[a-z]{1,5}|\d+[-+]\S*|base64\S*|1password|)"
      R"((?:aes|rsa|sha|md|hs|rs|es|argon|pbkdf|oauth|ed|x|u?int|utf|ipv|ntlmv|scram-sha)-?\d+(?:[a-z]{0,2}|\W.*))|)"
      R"([A-Za-z\x80-\xff'*_/.:,()|-]+[!?]?|[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}|.*(?:://|=\S).*|(?:[\w.-]+/[\w.-]+)?#\d+)",
      re2::RE2::Latin1);
  if (value.size() < 6 || is_placeholder(value)) return false;
  if (!std::ranges::any_of(value, is_alpha)) return std::ranges::all_of(value, is_digit);
  if (std::ranges::all_of(value, is_alpha)) {
    const auto capitals = static_cast<std::size_t>(std::ranges::count_if(value, is_upper));
    return value.size() >= 9 && 3 * capitals >= value.size() && capitals + 2 < value.size();
  }
  return !is_whole_match(value, ordinary);
}

bool is_strong_password(std::string_view value) {
  // Words in camelCase or with hyphens, an address, a pattern, a format, code.
  static const re2::RE2 made_of_words(
      R"(^(?:[A-Z]*\d*[A-Z]?[a-z]{3,}\d*[_.:/-]?)+[A-Z]*\d*$|@\w+\.[a-z]|\[\w-\w|^%|\\|[a-z]{3}\{[a-z]{3})",
      re2::RE2::Latin1);
  std::bitset<4> kinds;
  for (const char c : value) kinds.set(static_cast<std::size_t>(kind_of_character(c)));
  return value.size() >= 8 && kinds.count() >= (std::ranges::all_of(value, is_alpha) ? 2U : 3U) &&
         is_distinctive(value) && !finds(value, made_of_words);
}

bool is_distinctive(std::string_view value) {
  if (value.size() > 256 || std::ranges::any_of(value, is_space) || contains(value, kRedacted)) return false;
  return looks_like_password(value) || looks_generated(value);
}

bool is_simple_placeholder(std::string_view value) {
  static const re2::RE2 pattern(
      R"(\$[{(].*|\$[A-Za-z_]+|\$[A-Z0-9_]+|[<{].*|%.*|\[REDACTED.*|[*xX.•…_-]+|)"
      R"((?i:(?:your|my|the|insert)[_ -].*(?:key|token|secret|password|here)|null|nil|none|true|false|undefined|)"
      R"(str|string|bearer|basic|password|secret|token|required|optional|include|same-origin|omit))");
  return re2::RE2::FullMatch({value.data(), value.size()}, pattern);
}

bool is_placeholder(std::string_view value) {
  static const re2::RE2 pattern(
      // Templates and variables.
      R"(#\{.*|\$[a-z]+:\w+|\$[A-Za-z_]+(?:->|[][{\\]).*|\\[$%@].*|[@:][a-z_]+|\$\d|!(?:Ref|Sub|vault|secret|env)\b.*|)"
      // Code.
      R"((?:[A-Za-z_]+|\w+[._]\w+)(?:[?!]?\.[A-Za-z_]\w*)*(?:!?[(\[].*|\)[:,]?)|:[A-Z][a-z]+(?:\W.*|[A-Z][a-z].*)?|)"
      R"([a-z]\w*\.[A-Z][a-z](?:\w{1,20}|[A-Za-z]+)\W*|_[A-Z_]+|["']?[ ,].*[+ ]["']?|#[0-9a-fA-F]{6}|)"
      R"((?:process|self|this|os|env|req|config|settings|args|var|secrets|data|user)\??\.[\w.?!]+|)"
      // Paths and URLs that say where the secret is kept.
      R"((?:~|\.{1,2})?(?:/[a-z_.-][\w.-]*){2,}/?|(?:op|file|vault|https?)://[^@]*|//\w+\.\w.*|arn:aws:.*|)"
      // A tokenizer's special token.
      R"(\[[A-Z_]+\]|)"
      // An example.
      R"((?:[\w-]{0,14}[_-])?(?:[xX*]{4,}[xX*_-]*|\.{3})|)"
      R"((?i:(?:[a-z]+[_-]){0,2}(?:your|insert|enter|replace|example|placeholder)[a-z_ -]*(?:key|token|secret|password|me)|)"
      R"([a-z_-]+[_-]here|redacted|hidden|masked|todo|tbd|n/a))",
      re2::RE2::Latin1);
  static const re2::RE2 format(R"(%\w+%|%[(<{].*|%-?[\d.]*[a-z](?:[%\\].*|\W*))", re2::RE2::Latin1);
  if (value.starts_with('%')) return is_whole_match(value, format);
  return is_simple_placeholder(value) || is_whole_match(value, pattern);
}

bool is_description(std::string_view word) {
  static const re2::RE2 pattern(
      R"((?i:[a-z]{2,}(?:ed|ing|ly|able|ible|ful|less|ive|ous|ory|ary|al|ent|ant|ect|ic)|(?:un|in|non)[a-z]+|)"
      R"([a-z]+-[a-z]+|wrong|right|empty|blank|weak|strong|secure|safe|short|long|longer|shorter|valid|good|bad|)"
      R"(fine|okay|null|none|same|new|old|older|gone|lost|stolen|known|shown|hidden|given|taken|written|sent|)"
      R"(kept|reset|ready|simple|easy|hard|complex|random|unique|private|secret|public|plain|plaintext|clear|)"
      R"(text|here|there|below|above|what|that|this|these|them|mine|yours|ours|enough|better|worse|great|)"
      R"(terrible|awful|stale|fresh|dead|broken|forgotten|chosen|due|out|down|free|true|false|default|case|)"
      R"(password|something|anything|nothing|elsewhere|somewhere|again|now|too|not|also|never|always|still|)"
      R"(just|only|match|work|login|log|continue|proceed|access|use|expire|change|rotate|connect|verify|)"
      R"(confirm|disk|file|files|memory|stdin|stdout|logs|users|anyone|everyone|someone|nobody|git|github|)"
      R"(bcrypt|scrypt|lowercase|uppercase|crap|rubbish|trash|stupid|dumb|silly|solid|robust|tricky|overdue))");
  return is_whole_match(word, pattern);
}

bool is_uuid(std::string_view value) {
  constexpr std::array<std::size_t, 4> kDashes{8, 13, 18, 23};
  return value.size() == 36 && std::ranges::all_of(kDashes, [&](std::size_t at) { return value[at] == '-'; });
}

bool may_name_secret(std::string_view name) {
  const std::string lower = to_lower(name);
  constexpr auto kParts = std::to_array<std::string_view>(
      {"pass", "pw", "secret", "token", "credential", "auth", "key", "contrase", "senha", "cookie", "pin",
       "cv", "card", "psk", "pat", "salt", "signing", "hmac"});
  return std::ranges::any_of(kParts, [&](std::string_view part) { return contains(lower, part); });
}

bool is_secret_by_name(std::string_view name, std::string_view value) {
  // Keys of caches and tables, public keys, and facts about a secret.
  static const re2::RE2 harmless(
      R"((?i)pub|cache|idempoten|primary|foreign|partition|sort|row_?key|object|s3|item|query|dedup|routing|host_?key|)"
      R"(site_?key|gpg|commit|(?:next|page|sync|continuation)_?token|fingerprint|digest|checksum|)"
      R"((?:hash|sha\d*|id|ids|arn|name|path|file|dir|url|uri|ref|type|version|_at|date|time|address|policy|algorithm|instance)$)");
  static const re2::RE2 password(
      R"((?i)(?:pass(?:word|wd|phrase)|(?:^|[_.-])(?:pass|pwd?|psk))(?:$|[_.\d-]|value|confirm))");
  static const re2::RE2 key(
      R"((?i:secret|token|credential|(?:[_.-]|api|shared)key|(?:^|[_.-])(?:auth|pat|salt|signing|hmac)$)|[a-z]Key)");
  static const re2::RE2 number(R"((?i)(?:^|[_.-])(?:pin|pin_?code|cv[vc]2?|card_?(?:number|no)?)$)");
  if (finds(name, harmless)) return false;
  if (finds(name, number)) return value.size() >= 3 && std::ranges::all_of(value, is_digit);
  if (finds(name, password)) return looks_like_password(value) || looks_generated(value);
  return finds(name, key) && looks_generated(value);
}

bool may_hold_key(std::string_view name) {
  return name.size() >= 20 && !is_uuid(name) && !std::ranges::all_of(name, [](char c) {
           return is_digit(c) || (c >= 'a' && c <= 'f') || c == '-' || c == ':';
         });
}

}  // namespace om::check
