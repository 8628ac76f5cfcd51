#include "common/store/redact/rule_parts.h"

#include <algorithm>

#include "common/base/util/strings.h"
#include "common/store/redact/value_checks.h"

namespace om::secret {

bool has_any(std::string_view text, bool (*test)(char)) { return std::ranges::any_of(text, test); }

std::string_view match_before_secret(const SecretCandidate& candidate) {
  return {candidate.match.data(), static_cast<std::size_t>(candidate.secret.data() - candidate.match.data())};
}

std::string_view last_bytes(std::string_view text, std::size_t bytes) {
  return text.substr(text.size() - std::min(text.size(), bytes));
}

std::string_view name_before(const SecretCandidate& candidate) {
  std::string_view text = last_bytes(candidate.before, 160);
  const auto is_in_name = [](char c) { return is_alnum(c) || c == '_' || c == '-' || c == '.'; };
  for (;;) {
    while (!text.empty() && !is_alnum(text.back())) text.remove_suffix(1);
    const auto start = std::find_if_not(text.rbegin(), text.rend(), is_in_name).base();
    const std::string_view name(start, text.end());
    if (to_lower(name) != "value" && name != "--body" && name != "--value") return name;
    text.remove_suffix(name.size());
  }
}

bool is_not_simple_placeholder(const SecretCandidate& candidate) {
  return !check::is_simple_placeholder(candidate.secret);
}

bool is_not_placeholder(const SecretCandidate& candidate) { return !check::is_placeholder(candidate.secret); }

bool is_generated_key(const SecretCandidate& candidate) { return check::looks_generated(candidate.secret); }

bool is_not_ordinary_word(const SecretCandidate& candidate) {
  static const re2::RE2 ordinary(
      R"([\pL'’-]+|(?i:base64|sha-?\d+|md5|argon2\w*|utf-?8|\d{1,3}\+?|\d+-\w+)\S*|)"
      R"([\pL_]+(?:[./][\pL_]+)+|[\pL_.]+\(.*|[A-Z]+(?:_[A-Z]+)+)");
  const std::string_view value = candidate.secret;
  return !check::is_simple_placeholder(value) && !re2::RE2::FullMatch({value.data(), value.size()}, ordinary);
}

bool has_unrelated_name(const SecretCandidate& candidate) {
  static const re2::RE2 name(
      R"((?i:(?:first|second|single|multi|forward|render|num|proxy|fastcgi|uwsgi|grpc|eos|bos|pad|unk|sep|cls|)"
      R"(mask|start|end|stop|next|page|current|last|prev|cancel|cancellation|max)[_.-]?(?:pass|token))$)");
  const std::string_view called = name_before(candidate);
  if (called == "PASS") return trim(candidate.before).ends_with(':');
  return finds(called, name) && (contains(to_lower(called), "page") || !is_generated_key(candidate));
}

bool is_in_resource_name(const SecretCandidate& candidate) {
  static const re2::RE2 start(R"(\barn:[\w:-]+$)");
  return finds(last_bytes(candidate.before, 80), start);
}

bool is_distinctive_password(const SecretCandidate& candidate) {
  return check::is_distinctive(candidate.secret) && !has_unrelated_name(candidate);
}

bool is_plain_password(const SecretCandidate& candidate) {
  return is_not_placeholder(candidate) && !contains(candidate.secret, " ") &&
         !check::is_description(candidate.secret);
}

bool names_a_secret(std::string_view name) {
  static const re2::RE2 pattern("(?:" + std::string(kSecretName) + "|(?i:cookies?))$");
  return finds(name, pattern);
}

}  // namespace om::secret
