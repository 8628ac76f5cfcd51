#include "common/store/redact/password_likeness.h"

#include <algorithm>
#include <array>

#include "common/base/util/strings.h"
#include "common/store/redact/bare_tokens.h"
#include "common/store/redact/rules.h"
#include "common/store/redact/value_checks.h"

namespace om::heuristic {
namespace {

// This runs over all stored text, so it uses a table.
auto first_symbol(std::string_view::iterator begin, std::string_view::iterator end) {
  static constexpr auto kIsSymbol = [] {
    std::array<bool, 256> table{};
    for (std::size_t c = 0; c < 128; ++c) table.at(c) = is_symbol(static_cast<char>(c));
    return table;
  }();
  return std::find_if(begin, end, [](unsigned char c) { return kIsSymbol[c]; });
}

}  // namespace

Likeness likeness_of(std::string_view word) {
  const bool has_symbol = std::ranges::any_of(word.substr(0, word.size() - 1), is_symbol);
  const bool has_digit = std::ranges::any_of(word, is_digit);
  if (word.size() < 6 || word.size() > 64 || std::ranges::none_of(word, is_alpha)) return Likeness::kNone;
  if (!has_symbol && !has_digit && (word.size() < 10 || randomness(word) < 55)) return Likeness::kNone;
  static const re2::RE2 other(
      // Code, a path, a file, an address, a version, a variable, a format.
      R"([][(){}<>"'`\\/=|,;:]|\.[A-Za-z]{1,5}$|\w\.\w+\.|^--|\*\*|&&|##|%s|UTF-8|!important|)"
      R"(@(?:v?\d+\.|latest|localhost)|^[a-z]+@[a-z-]+\d*$|^[A-Za-z]+@[0-9a-f]{7,8}$|(?:%[0-9A-F]{2}.*){2}|)"
      R"(^(?:[a-z]+\d?_)+[a-z]+\d?$|^[A-Z\d]+(?:_[A-Z\d]+)+$|![A-Z]{1,2}\d+$|)"
      R"(^[@#$%*&^-]+(?:[A-Za-z]+|[A-Z\d_]+|[a-z]+_\w+)$|)"
      R"(^[@#%$][A-Za-z][a-z]+(?:\d?[A-Z][A-Za-z]+|\d[a-z]+|\d|[._][a-z_.]+)$|)"
      // A ticket number, a measurement, a user name.
      R"(^[A-Z]{2,}(?:-\d+)+$|^(?i:pkcs|issue|pr|bug|ticket|order|case)#|^\d+(?:-?[a-z]+)+$|^user\d+$)",
      re2::RE2::Latin1);
  if (finds(word, other) || is_product(word) || is_hexadecimal(word) || check::is_placeholder(word))
    return Likeness::kNone;
  const bool has_both_cases = std::ranges::any_of(word, is_upper) && std::ranges::any_of(word, is_lower);
  const bool is_mixed = (has_symbol || is_symbol(word.back())) && (has_digit || has_both_cases);
  if (word.size() >= 8 && (is_mixed || (has_both_cases && randomness(word) >= 55 && !contains(word, "_"))))
    return Likeness::kStrong;
  return has_symbol || check::looks_like_password(word) ? Likeness::kWeak : Likeness::kNone;
}

bool is_product(std::string_view word) {
  static const re2::RE2 product(
      R"((?i)^(?:(?:windows|win|ubuntu|debian|centos|rhel|fedora|iphone|ipad|pixel|galaxy|android|ios|macos|python|java|php|)"
      R"(node|vue|angular|postgres(?:ql)?|mysql|sqlite|office|microsoft|outlook|oauth|fido|wpa|tls|ssl|http|auth|log|socks|)"
      R"(psycopg|boto|urllib|fail|route|keepass|gpt|llama|chacha|blake|bcrypt|argon|pbkdf|sha|aes|ntlm|smb|luks))"
      R"(-?v?(?:\d\d?|128|256|365|512)(?:[a-z]{0,3}|[-.].*)|(?:chrome|firefox|safari|edge)\d+|keepassxc)!?$)",
      re2::RE2::Latin1);
  return finds(word, product);
}

Secrets strong_passwords(std::string_view text) {
  constexpr std::size_t kAround = 100;
  Secrets found;
  for (auto symbol = text.begin(); (symbol = first_symbol(symbol, text.end())) != text.end();) {
    const auto first = std::find_if(std::make_reverse_iterator(symbol), text.rend(), is_space).base();
    symbol = std::find_if(symbol, text.end(), is_space);
    const std::string_view piece(first, symbol);
    if (piece.size() < 8 || piece.size() > 48 || piece.starts_with("**") ||
        std::ranges::none_of(piece, is_upper) ||
        (std::ranges::none_of(piece, is_digit) && randomness(piece) < 45)) {
      continue;
    }
    for (const Word& word : words_of(piece)) {
      if (std::ranges::none_of(word.text, is_symbol) || likeness_of(word.text) != Likeness::kStrong) {
        continue;
      }
      static const re2::RE2 access(
          R"((?i)\b(?:log\w* ?(?:in|on)\w*|sign\w* in|ssh|sudo|account|user\w*|admin|root|wi-?fi|unlock\w*|cred\w+|auth\w*|)"
          R"(pass|protected|encrypted|locked|secret|enter\w*|typed?|vpn|router|database|db|try|tried|use|it'?s|(?:changed|set) it)\b)",
          re2::RE2::Latin1);
      static const re2::RE2 code(
          R"(^[A-Za-z_.]+[@$#][0-9a-f]{7,}$|^[A-Za-z_$]+\$\d$|^[$%@][A-Za-z]\w*$|^[^a-z]*$)");
      const auto place = static_cast<std::size_t>(first - text.begin());
      const std::string_view around = text.substr(place - std::min(place, kAround), 2 * kAround);
      const bool is_random = word.text.size() >= 10 && randomness(word.text) >= 55;
      if (!finds(word.text, code) && (is_random || piece == trim(text) || finds(around, access)))
        found.push_back(word.text);
    }
  }
  return found;
}

}  // namespace om::heuristic
