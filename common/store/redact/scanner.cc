// Most text contains no keyword, and needs only one pass. Each pattern is compiled when its keyword is first
// seen.
#include "common/store/redact/scanner.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <stdexcept>

#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/store/redact/keyword_matcher.h"
#include "common/store/redact/value_checks.h"

namespace om {
namespace {

// Redacting one secret can make another match an earlier rule, so the rules are applied repeatedly.
constexpr int kMostPasses = 4;

class BuiltInRules {
 public:
  static const BuiltInRules& get() {
    static const BuiltInRules table;
    return table;
  }

  const re2::RE2& pattern(std::size_t rule) const {
    Lazy& lazy = patterns_[rule];
    std::call_once(lazy.once, [&] {
      re2::RE2::Options over_bytes(re2::RE2::Latin1);
      over_bytes.set_max_mem(32 * kMiB);
      lazy.compiled = std::make_unique<re2::RE2>(rules[rule].pattern, over_bytes);
    });
    if (!lazy.compiled->ok()) throw std::logic_error("a rule for secrets: " + lazy.compiled->error());
    return *lazy.compiled;
  }

  // The frozen sets have their own matcher, because new keywords would change which parts of a text they
  // search.
  const KeywordMatcher& keywords(RuleSet set) const {
    if (set == RuleSet::kAll) {
      static const KeywordMatcher all(rules);
      return all;
    }
    static const KeywordMatcher frozen(
        {rules.begin(), std::ranges::find(rules, RuleSet::kAll, &SecretRule::smallest_set)});
    return frozen;
  }

  const std::vector<SecretRule> rules = secret::all_rules();
  const KeywordMatcher::Rules without_keywords = find_without_keywords();

 private:
  KeywordMatcher::Rules find_without_keywords() const {
    KeywordMatcher::Rules found;
    for (std::size_t at = 0; at < rules.size(); ++at) found.set(at, rules[at].keywords.empty());
    return found;
  }

  struct Lazy {
    std::once_flag once;
    std::unique_ptr<re2::RE2> compiled;
  };
  mutable std::vector<Lazy> patterns_ = std::vector<Lazy>(rules.size());
};

KeywordMatcher::Rules rules_among(std::span<const KeywordMatcher::Hit> hits) {
  KeywordMatcher::Rules rules;
  for (const KeywordMatcher::Hit& hit : hits) rules |= hit.rules;
  return rules;
}

// Returns the non-overlapping parts of `text` in which the rule could match.
std::vector<std::string_view> parts_near(std::span<const KeywordMatcher::Hit> hits, std::size_t rule,
                                         SecretRule::Reach reach, std::string_view text) {
  constexpr std::size_t kBeforeKeyword = 64;
  const auto end_of_line = [&](std::size_t from) { return std::min(text.find('\n', from), text.size()); };
  std::vector<std::string_view> parts;
  std::size_t begin = 0;
  std::size_t line_end = 0;
  std::size_t end = 0;
  for (const KeywordMatcher::Hit& hit : hits) {
    if (!hit.rules[rule] || hit.last <= line_end) continue;
    if (const std::size_t start = hit.first - std::min(hit.first, kBeforeKeyword);
        parts.empty() || start > end) {
      begin = start;
      parts.emplace_back();
    }
    line_end = reach == SecretRule::Reach::kText ? text.size() : end_of_line(hit.last);
    end = reach == SecretRule::Reach::kNextLine ? end_of_line(line_end + 1) : line_end;
    parts.back() = text.substr(begin, end - begin);
  }
  return parts;
}

// The same for SecretRule::Reach::kAround. The parts start and end at white space.
std::vector<std::string_view> parts_around(std::span<const KeywordMatcher::Hit> hits, std::size_t rule,
                                           std::string_view text) {
  constexpr std::size_t kBefore = 120;
  constexpr std::size_t kAfter = 240;
  std::vector<std::string_view> parts;
  std::size_t begin = 0;
  std::size_t end = 0;
  for (const KeywordMatcher::Hit& hit : hits) {
    if (!hit.rules[rule]) continue;
    if (std::size_t start = hit.first - std::min(hit.first, kBefore); parts.empty() || start > end) {
      while (start > end && !is_space(text[start - 1])) --start;
      begin = start;
      parts.emplace_back();
    }
    end = std::clamp(hit.last + kAfter, end, text.size());
    while (end < text.size() && !is_space(text[end])) ++end;
    parts.back() = text.substr(begin, end - begin);
  }
  return parts;
}

std::vector<std::string_view> search(const SecretRule& rule, std::span<const std::string_view> parts) {
  std::vector<std::string_view> secrets;
  for (const std::string_view part : parts) std::ranges::copy(rule.search(part), std::back_inserter(secrets));
  return secrets;
}

// Returns the text between the tags if `secret` is a <private> span, and "" otherwise.
std::string_view private_part(std::string_view secret) {
  if (!secret.starts_with('<') || !to_lower(secret.substr(0, 8)).starts_with("<private")) return {};
  secret.remove_prefix(secret.find('>') + 1);
  return trim(secret.substr(0, secret.rfind("</")));
}

bool is_outside_marker(const SecretCandidate& candidate) { return !contains(kRedacted, candidate.secret); }

}  // namespace

void Scanner::redact(std::string& text, Heuristics heuristics) {
  if (text.empty()) return;
  for (int pass = 0; pass < (set_ == RuleSet::kIdMask ? 1 : kMostPasses); ++pass) {
    bool changed = apply_built_in(text, heuristics);
    for (const UserPattern& pattern : user_patterns_) {
      const std::string_view whole = text;
      if (pass == 0) changed |= apply(*pattern, {.confirms = is_outside_marker}, {&whole, 1}, text);
    }
    if (!changed) return;
  }
}

void Scanner::redact_answer(std::string& prompt, Asked asked) {
  if (set_ != RuleSet::kAll) return;
  for (int pass = 0; pass < kMostPasses && redact_parts(answer_in(prompt, asked), prompt); ++pass)
    redact(prompt);
}

bool Scanner::apply_built_in(std::string& text, Heuristics heuristics) {
  const BuiltInRules& table = BuiltInRules::get();
  std::vector<KeywordMatcher::Hit> hits = table.keywords(set_).find(text);
  KeywordMatcher::Rules triggered = rules_among(hits) | table.without_keywords;
  bool changed = false;
  for (std::size_t at = 0, count = table.rules.size(); at < count; ++at) {
    if (!triggered[at] || table.rules[at].smallest_set > set_) continue;
    const SecretRule& rule = table.rules[at];
    const std::vector<std::string_view> parts = rule.keywords.empty() ? std::vector<std::string_view>{text}
                                                : rule.reach == SecretRule::Reach::kAround
                                                    ? parts_around(hits, at, text)
                                                    : parts_near(hits, at, rule.reach, text);
    if (rule.search == nullptr ? !apply(table.pattern(at), rule, parts, text)
                               : heuristics == Heuristics::kOff || !redact_parts(search(rule, parts), text)) {
      continue;
    }
    changed = true;
    hits = table.keywords(set_).find(text);
    triggered = rules_among(hits) | table.without_keywords;
  }
  return changed;
}

bool Scanner::redact_parts(std::vector<std::string_view> secrets, std::string& text) {
  std::erase_if(secrets, [](std::string_view secret) { return contains(kRedacted, secret); });
  if (secrets.empty()) return false;
  std::ranges::sort(secrets, {}, [](std::string_view secret) { return secret.data(); });
  std::string result;
  std::size_t copied = 0;
  for (const std::string_view secret : secrets) {
    const auto begin = static_cast<std::size_t>(secret.data() - text.data());
    if (begin >= copied) result.append(text, copied, begin - copied).append(kRedacted);
    copied = std::max(copied, begin + secret.size());
    remember(secret, true);
  }
  text = result.append(text, copied);
  has_matched_ = true;
  return true;
}

bool Scanner::apply(const re2::RE2& pattern, const SecretRule& rule, std::span<const std::string_view> parts,
                    std::string& text) {
  std::array<re2::StringPiece, 16> groups;
  const int count = std::min<int>(pattern.NumberOfCapturingGroups() + 1, groups.size());
  const auto view = [](re2::StringPiece piece) { return std::string_view(piece.data(), piece.size()); };
  const auto offset = [&](std::string_view piece) {
    return static_cast<std::size_t>(piece.data() - text.data());
  };
  std::string result;
  std::size_t copied = 0;
  for (const std::string_view part : parts) {
    const std::size_t end = offset(part) + part.size();
    for (std::size_t from = offset(part); from < end;) {
      if (!pattern.Match(text, from, end, re2::RE2::UNANCHORED, groups.data(), count)) break;
      const auto* group = std::find_if(groups.data() + 1, groups.data() + count,
                                       [](re2::StringPiece piece) { return piece.data() != nullptr; });
      const std::string_view secret = view(group == groups.data() + count ? groups[0] : *group);
      const std::size_t begin = offset(secret);
      const SecretCandidate candidate{secret, view(groups[0]), std::string_view(text).substr(0, begin)};
      from = std::max(from + 1, begin + secret.size());
      if (secret.empty() || (rule.confirms != nullptr && !rule.confirms(candidate))) continue;
      has_matched_ = true;
      if (set_ != RuleSet::kIdMask && rule.rejects != nullptr && rule.rejects(candidate)) continue;
      if (set_ == RuleSet::kAll && !rule.keywords.empty() && secret::is_false_alarm(candidate)) continue;
      remember(secret,
               candidate.before.substr(0, candidate.before.find_last_not_of(" \"'`") + 1).ends_with(" is"));
      result.append(text, copied, begin - copied).append(kRedacted);
      copied = begin + secret.size();
    }
  }
  if (copied == 0) return false;
  text = result.append(text, copied);
  return true;
}

void Scanner::redact_whole(std::string& text) {
  has_matched_ = true;
  remember(text);
  text = kRedacted;
}

// Remembers a secret for redact_repeats(). A plain word is remembered only if the text stated that it is a
// password, because a plain value in a config file often names other things too.
void Scanner::remember(std::string_view secret, bool was_stated) {
  constexpr std::size_t kMostRemembered = 32;  // Each costs a pass over the record.
  if (set_ == RuleSet::kIdMask) return;
  const bool uses_all_rules = set_ == RuleSet::kAll;
  if (const std::string_view inner = private_part(secret); uses_all_rules && !inner.empty()) {
    has_private_words_ |= !check::is_distinctive(inner) || std::ranges::none_of(inner, is_alpha);
    secret = inner;
  }
  const bool is_stated_password =
      uses_all_rules && was_stated && secret.size() >= 4 && !contains(secret, kRedacted);
  if (found_.size() < kMostRemembered && (is_stated_password || check::is_distinctive(secret)) &&
      std::ranges::count(found_, secret) == 0) {
    found_.emplace_back(secret);
  }
}

void Scanner::redact_repeats(std::string& text) const {
  for (const std::string& secret : found_) {
    std::string result;
    std::size_t copied = 0;
    for (std::size_t at = 0; (at = text.find(secret, at)) != std::string::npos; at += secret.size()) {
      const std::size_t end = at + secret.size();
      if ((at > 0 && is_alnum(text[at - 1])) || (end < text.size() && is_alnum(text[end]))) continue;
      result.append(text, copied, at - copied).append(kRedacted);
      copied = end;
    }
    if (copied != 0) text = result.append(text, copied);
  }
}

}  // namespace om
