#include "common/store/redact/bare_tokens.h"

#include <algorithm>
#include <array>

#include "common/base/util/strings.h"
#include "common/store/redact/rules.h"
#include "common/store/redact/value_checks.h"

namespace om::heuristic {
namespace {

constexpr std::size_t kShortest = 16;
constexpr std::size_t kShortestUnnamed = 20;
constexpr std::size_t kLongestUnnamed = 200;  // Anything longer is assumed to be data.

// For each letter from a to z, the letters that often follow it in English and in code.
constexpr auto kFollowers = std::to_array<std::string_view>({"bcdfgiklmnprstuvwxy",
                                                             "aeijlorsuy",
                                                             "acehiklortu",
                                                             "abdeilorsu",
                                                             "abcdefgilmnpqrstvwxy",
                                                             "aefilortu",
                                                             "aeghilnorsu",
                                                             "aeiortu",
                                                             "abcdefglmnoprstvxz",
                                                             "aeosu",
                                                             "eis",
                                                             "adefilostuy",
                                                             "abeimopsu",
                                                             "acdefgiklnostuvy",
                                                             "abcdfgiklmnoprstuvw",
                                                             "aehiloprstuy",
                                                             "u",
                                                             "acdefgiklmnorstuvy",
                                                             "acehiklmopstuy",
                                                             "acehiloprstuy",
                                                             "abcdefgilmnprst",
                                                             "aeio",
                                                             "aehinors",
                                                             "ceipt",
                                                             "enps",
                                                             "aei"});

constexpr auto kInToken = [] {
  std::array<bool, 256> table{};
  for (std::size_t c = 0; c < 128; ++c) table.at(c) = is_alnum(static_cast<char>(c));
  for (const char c : std::string_view("_-+/")) table.at(c) = true;
  return table;
}();

bool is_in_token(char c) { return kInToken[static_cast<unsigned char>(c)]; }

// A run of token characters, with the text on either side.
struct TokenInText {
  std::string_view before;
  std::string_view run;
  std::string_view after;
};

// Removes lower-case prefixes such as "acme_live_".
std::string_view core_of(std::string_view run) {
  for (;;) {
    const auto lead = static_cast<std::size_t>(std::ranges::find_if_not(run, is_lower) - run.begin());
    if (lead == run.size() || lead > 10 || !contains("_-", run.substr(lead, 1))) return run;
    run.remove_prefix(lead + 1);
  }
}

bool is_random(std::string_view core) {
  std::size_t longest = 0;  // The longest part that is not hexadecimal.
  for (std::string_view rest = core; !rest.empty();) {
    const std::string_view part = rest.substr(0, rest.find_first_of("_-+/"));
    if (!is_hexadecimal(part)) longest = std::max(longest, part.size());
    rest.remove_prefix(std::min(rest.size(), part.size() + 1));
  }
  const bool has_digits = std::ranges::any_of(core, is_digit);
  const bool has_both_cases = std::ranges::any_of(core, is_upper) && std::ranges::any_of(core, is_lower);
  const auto letters = std::ranges::count_if(core, is_alpha);
  // An identifier made of many short parts, such as NID_X9_62_c2pnb163v1, can also score as random.
  const auto parts =
      static_cast<std::size_t>(std::ranges::count(core, '_') + std::ranges::count(core, '-')) + 1;
  return core.size() >= kShortest && longest >= (has_both_cases ? 9 : kShortest) && letters >= 6 &&
         (parts < 3 || core.size() >= 6 * parts) && (has_digits || has_both_cases) &&
         randomness(core) >= (has_digits ? 44 : 48);
}

// Recognises ids, addresses and public keys by their prefix or format.
bool has_public_form(std::string_view run) {
  static const re2::RE2 form(
      R"(^(?:(?:msg|toolu|srvtoolu|call|req|resp|rs|fc|asst|thread|run|step|file|batch|ftjob|chatcmpl|cmpl|org|proj|)"
      R"(user|usr|sess|ses|cus|pi|pm|ch|in|cs|sub|si|seti|evt|price|prod|acct|txn|tr|py|po|pk|phc|dpl|prj|team|)"
      R"(job|task|order|ord|inv|doc|id|sha\d+|md5|index|chunk)[_-]|_Z|AAAA[BCE]|iVBOR|R0lGOD|/9j/|MFkw|MIIBIj|)"
      R"((?:0[01][0-9A-HJKMNP-TV-Z]{24}|c[a-z0-9]{24}|Qm\w{44}|baf[ky]\w+|(?:bc|tb|age|npub)1[a-z0-9]{38,}|)"
      R"(UC[\w-]{22}|PL[\w-]{32}|1Z[A-Z0-9]{16}|[A-Z]{2}\d\d[A-Z]{4}\d{8,}|[A-Z]{2}[0-9a-f]{32}|A[IR][DO]A[A-Z0-9]{17})$)|)"
      R"((?i:abcdefg|1234567)|[Ww]ith(?:Hmac|RSA|ECDSA|AES|SHA|MD5)|Hmac(?:SHA|MD5)|PKCS\d+Padding)");
  return finds(run, form);
}

bool is_in_path_or_code(const TokenInText& place) {
  static const re2::RE2 path(R"(^/?[a-z_.-]{2,}/|/[a-z_.-]{4,}(?:/|$)|/[a-z]{3}/|^/[A-Z][a-z]{3,}/)");
  static const re2::RE2 lead(
      R"((?:(?:\b[a-z_]{4,}|[~/.])\.|[\\%$@#&~]|::|[a-z]\d?\||base64,|\bh1:|(?:://|www\.)[^\s"'`<>]*)$)",
      re2::RE2::Latin1);
  static const re2::RE2 follower(R"(^(?:\.(?:\w{1,7}|[a-z_-]+)\b|[(\\@%[]|::))", re2::RE2::Latin1);
  return finds(place.run, path) || finds(place.before, lead) || finds(place.after, follower);
}

// Whether the run is one line of a certificate or of other wrapped data.
bool is_in_block(const TokenInText& place) {
  static const re2::RE2 above(R"((?:[\w+/]{56}|-----)(?:\s|\\n)+$)", re2::RE2::Latin1);
  static const re2::RE2 below(R"(^\s*\n\s*[A-Za-z0-9+/]{16})", re2::RE2::Latin1);
  return finds(place.before, above) || (place.run.size() >= 60 && finds(place.after, below));
}

// Whether the run is base64 for a sentence or for JSON, as when the user asks to decode something.
bool encodes_prose(std::string_view run) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  std::size_t bits = 0;
  for (std::size_t at = 0; at < run.size() && run[at] != '='; ++at) {
    bits = bits << 6U | (kDigits.find(run[at]) & 63U);
    if (at % 4 != 0) text += static_cast<char>(bits >> (6 - at % 4 * 2));
  }
  return std::ranges::all_of(text, [](char c) { return is_space(c) || (c >= ' ' && c <= '~'); }) &&
         (contains(text, " ") || text.starts_with('{'));
}

// Splits text into lower-case words, including at case changes: "X-Api-Key" and "apiKey" both end in "api"
// and "key".
std::vector<std::string> labels_in(std::string_view text) {
  std::vector<std::string> labels;
  char before = ' ';
  for (const char c : text) {
    if (is_alpha(c) && (!is_alpha(before) || (is_upper(c) && is_lower(before)))) labels.emplace_back();
    if (is_alpha(c)) labels.back() += to_lower(c);
    before = c;
  }
  return labels;
}

enum class Label { kNone, kPublic, kSecretNearby, kSecret };

// Classifies a token by the words before it. The nearest informative word decides.
Label label_before(std::string_view before) {
  static const WordSet secret(
      "token secret key keys apikey password bearer credential credentials creds auth authenticate "
      "authorization pat pw");
  static const WordSet other_key(
      "public pub publishable cache primary foreign partition sort idempotency site host object row gpg pgp "
      "rsa recv from duplicate page next continuation sync lookup dedup");
  static const WordSet names_id(
      "id ids uid uuid guid ulid cuid nanoid cid sid identifier hash hashes hashed sha md checksum digest "
      "integrity fingerprint thumbprint etag commit commits revision rev nonce cursor address addr pubkey "
      "signature txid tx trace tracking serial slug boundary ed nistp sum iban mint contract decode");
  static const WordSet has_id(
      "card entry entity asset track user customer order document doc record request session job run build "
      "task file folder sheet video "
      "playlist channel message event invoice transaction payment ticket pod container image bucket volume "
      "branch version ref reference number name named called state wallet node instance deployment project "
      "device object item row post spreadsheet challenge salt model table queue tag");
  static const WordSet link("is was s it here this the my our new now one be should value use try");

  static const WordSet giving_verbs(
      "api gave sent use using try here hardcode paste put new rotated regenerated code");
  static const re2::RE2 speaker(R"((?i)\n\W*(?:user|me|human)\W+$)", re2::RE2::Latin1);

  std::vector<std::string> labels = labels_in(before);
  if (finds(before, speaker)) labels.pop_back();
  const bool is_announced = trim(before).ends_with(':') && !trim(before).ends_with("::");
  Label label = Label::kNone;
  bool is_next = true;
  for (std::size_t back = 1; back <= std::min<std::size_t>(labels.size(), 12); ++back) {
    const std::size_t at = labels.size() - back;
    if (secret.has(labels[at]) || is_typo_of(labels[at], "token") || is_typo_of(labels[at], "secret")) {
      if ((at > 1 && labels[at - 2] == "public" && labels[at - 1] == "key") ||
          (at > 0 && other_key.has(labels[at - 1])) ||
          (at > 2 && names_id.has(labels[at - 3]) && labels[at - 2] == "of"))
        return Label::kPublic;
      const bool says_for_what = back > 2 && labels[at + 1] == "for" && link.has(labels.back());
      // In "the token fix:" the colon introduces the fix, not a token.
      const bool is_subject = is_announced && back > 1 &&
                              (is_function_word({.lower = labels[at + 1]}) || labels[at + 1] == "don" ||
                               labels[at + 1].ends_with("ed"));
      return is_next || says_for_what || is_subject ? Label::kSecret : Label::kSecretNearby;
    }
    if ((back <= 4 && names_id.has(labels[at])) || (back == 1 && has_id.has(labels[at])))
      return Label::kPublic;
    if (names_id.has(labels[at])) label = Label::kNone;
    if (back <= 3 && giving_verbs.has(labels[at])) label = Label::kSecretNearby;
    is_next = is_next && link.has(labels[at]);
  }
  return label;
}

Label label_of(const TokenInText& place) {
  static const re2::RE2 as_secret(
      R"((?i)^\W{1,5}(?:(?:is|as|that's|thats) (?:\w+ ){0,3}(?:token|secret|(?:api|access|my|licen[cs]e) key|password)\b|)"
      R"((?:to|for|when) (?:auth|log ?in|sign in|(?:\w+ ){1,4}api\b)))",
      re2::RE2::Latin1);
  static const re2::RE2 as_id(
      R"((?i)^\W{1,3}(?:is|as) (?:\w+ ){0,3}(?:id|hash|sha|checksum|commit|address|public key)\b|^  [\w./*-]+\.\w)",
      re2::RE2::Latin1);
  static const re2::RE2 of_access(R"((?i)^[^\n.]*\b(?:40[13]|unauthori[sz]ed|api|token|key)\b)",
                                  re2::RE2::Latin1);
  const Label label = label_before(place.before);
  if (label == Label::kPublic || label == Label::kSecret) return label;
  if (finds(place.after, as_id)) return Label::kPublic;
  // The same in other languages. "Key" alone is weaker evidence, because it may mean a database key.
  static const re2::RE2 foreign_secret(
      R"((?:(?i:jeton|secreto|segredo|segreto|geheimnis|api.?(?:schlüssel|ключ|キー)|(?:clave|clé|chave|chiave) (?:de |d')?api)|)"
      R"(окен|密钥|秘钥|密鑰|令牌|トークン|シークレット|토큰)(?: (?:ist|lautet|es|est))?[^\w\n]{0,12}$)",
      re2::RE2::Latin1);
  static const re2::RE2 foreign_key(
      R"((?:(?i:schlüssel|\bclave|\bclé|\bchave|\bchiave)|Ключ|ключ|キー)(?: \w+){0,3}[^\w\n]{0,24}$)",
      re2::RE2::Latin1);
  if (finds(place.after, as_secret) || finds(place.before, foreign_secret)) return Label::kSecret;
  if (finds(place.before, foreign_key)) return Label::kSecretNearby;
  static const re2::RE2 refused(R"(\b40[13]\b[^\n.]*$)", re2::RE2::Latin1);
  return finds(place.after, of_access) || finds(place.before, refused) ? Label::kSecretNearby : label;
}

// Hashes and UUIDs are very common, so a hexadecimal string usually counts only if the text calls it a
// secret.
bool is_hexadecimal_secret(const TokenInText& place, Label label) {
  const bool is_of_git = place.run.size() == 40 || place.run.size() == 64;
  const bool is_plain =
      place.run.size() >= 32 && !is_of_git && !contains(place.run, "-") && !contains(place.run, "x");
  if (is_plain && trim(place.before).empty() && trim(place.after).empty()) return true;
  // "The key" alone may mean a database key.
  static const re2::RE2 mere_key(R"((?i)(?:^|\W\s|\n|\b(?:the|with|by|for|of) )\W*key[^\w\n]+(?:is\W+)?$)",
                                 re2::RE2::Latin1);
  if (label == Label::kSecret) return is_plain || !finds(place.before, mere_key);
  return is_plain && label == Label::kSecretNearby;
}

// Matches groups joined by dashes, such as five groups of five characters.
bool is_licence_key(const TokenInText& place) {
  static const re2::RE2 groups(
      R"(^(?:[A-Z0-9]{4,8}(?:-[A-Z0-9]{4,8}){3,}|[a-z0-9]{5,8}(?:-[a-z0-9]{5,8}){3,})$)");
  return finds(place.run, groups) && randomness(place.run) >= 44 && label_of(place) >= Label::kSecretNearby;
}

// Extends a token across ".", ":" or "~" to a random part on either side, which may be too short to be found
// by itself.
std::string_view with_adjoining_parts(const TokenInText& place) {
  static const re2::RE2 last(R"(([\w-]{6,}[.:~])$)", re2::RE2::Latin1);
  static const re2::RE2 next(R"(^([.:~][\w-]{6,}))", re2::RE2::Latin1);
  const auto random_size = [](std::string_view text, const re2::RE2& pattern) -> std::size_t {
    std::string part;
    return re2::RE2::PartialMatch({text.data(), text.size()}, pattern, &part) && randomness(part) >= 44
               ? part.size()
               : 0;
  };
  return {place.run.data() - random_size(place.before, last),
          place.after.data() + random_size(place.after, next)};
}

bool is_secret(const TokenInText& place) {
  const std::string_view bare = place.run.substr(0, place.run.find('='));
  const bool is_hex = is_hexadecimal(bare);
  if (is_hex ? bare.size() < kShortestUnnamed || std::ranges::none_of(bare, is_alpha)
             : !is_random(core_of(bare)))
    return contains(bare, "-") && is_licence_key(place);
  if (is_in_path_or_code(place) || is_in_block(place) || check::is_placeholder(bare)) return false;
  const Label label = label_of(place);
  if (is_hex) return is_hexadecimal_secret(place, label);
  if (label == Label::kPublic || has_public_form(bare)) return false;
  if (label == Label::kSecret) return true;
  const bool is_alone = trim(place.before).empty() && trim(place.after).empty();
  return bare.size() <= kLongestUnnamed && !encodes_prose(bare) &&
         (bare.size() >= kShortestUnnamed || is_alone || label == Label::kSecretNearby);
}

}  // namespace

int randomness(std::string_view value) {
  int odd = 0;
  int pairs = 0;
  for (std::size_t at = 1; at < value.size(); ++at) {
    const char before = value[at - 1];
    const char here = value[at];
    if (!is_alnum(before) || !is_alnum(here) || (is_digit(before) && is_digit(here))) continue;
    ++pairs;
    if (is_digit(before) || is_digit(here) || (is_lower(before) && is_upper(here)) ||
        kFollowers.at(to_lower(before) - 'a').find(to_lower(here)) == std::string_view::npos) {
      ++odd;
    }
  }
  return pairs == 0 ? 0 : 100 * odd / pairs;
}

bool is_hexadecimal(std::string_view value) {
  consume(value, "0x");
  return value.find_first_not_of("0123456789abcdefABCDEF-") == std::string_view::npos;
}

Secrets bare_tokens(std::string_view text) {
  constexpr std::size_t kBefore = 120;
  constexpr std::size_t kAfter = 60;
  Secrets found;
  // This loop runs over all stored text. It jumps to the earliest position where a token could end and scans
  // backwards, so it skips most bytes.
  for (std::size_t start = 0; start + kShortest <= text.size();) {
    std::size_t end = start + kShortest;
    std::size_t first = end;
    while (first > start && is_in_token(text[first - 1])) --first;
    if (first > start) {
      start = first;
      continue;
    }
    while (end < text.size() && is_in_token(text[end])) ++end;
    const std::size_t padded = end + (text.substr(end, 2) == "==" ? 2 : text.substr(end, 1) == "=" ? 1 : 0);
    if (padded == text.size() || !is_in_token(text[padded])) end = padded;
    const std::size_t lead = std::min(start, kBefore);
    const TokenInText place{text.substr(start - lead, lead), text.substr(start, end - start),
                            text.substr(end, kAfter)};
    if (is_secret(place)) found.push_back(with_adjoining_parts(place));
    start = end + 1;
  }
  return found;
}

}  // namespace om::heuristic
