// Most text has no cue, and is done after one pass. A pattern is compiled when its cue first turns up.
#include "common/redact/scanner.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <stdexcept>

#include "common/base/limits.h"
#include "common/base/strings.h"
#include "common/redact/cues.h"
#include "common/redact/shapes.h"

namespace om {
namespace {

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

  const std::vector<SecretRule> rules = all_rules();
  const Cues cues{rules};

 private:
  struct Lazy {
    std::once_flag once;
    std::unique_ptr<re2::RE2> compiled;
  };
  mutable std::vector<Lazy> patterns_ = std::vector<Lazy>(rules.size());
};

std::uint64_t rules_among(std::span<const Cues::Hit> hits) {
  std::uint64_t rules = 0;
  for (const Cues::Hit& hit : hits) rules |= hit.rules;
  return rules;
}

// The parts of `text` in which a match of that rule can lie. They do not overlap.
std::vector<std::string_view> parts_near(std::span<const Cues::Hit> hits, std::uint64_t rule,
                                         SecretRule::Reach reach, std::string_view text) {
  constexpr std::size_t kBeforeCue = 64;
  const auto end_of_line = [&](std::size_t from) { return std::min(text.find('\n', from), text.size()); };
  std::vector<std::string_view> parts;
  std::size_t begin = 0;
  std::size_t line_end = 0;
  std::size_t end = 0;
  for (const Cues::Hit& hit : hits) {
    if ((hit.rules & rule) == 0 || hit.last <= line_end) continue;
    if (const std::size_t start = hit.first - std::min(hit.first, kBeforeCue); parts.empty() || start > end) {
      begin = start;
      parts.emplace_back();
    }
    line_end = reach == SecretRule::Reach::kText ? text.size() : end_of_line(hit.last);
    end = reach == SecretRule::Reach::kNextLine ? end_of_line(line_end + 1) : line_end;
    parts.back() = text.substr(begin, end - begin);
  }
  return parts;
}

bool is_no_part_of_marker(const Suspect& suspect) { return !contains(kRedacted, suspect.secret); }

}  // namespace

void Scanner::redact(std::string& text) {
  if (text.empty()) return;
  // What one rule takes can uncover a secret for a rule before it.
  constexpr int kMostPasses = 4;
  for (int pass = 0; pass < (edition_ == Edition::kFirst ? 1 : kMostPasses); ++pass) {
    bool changed = apply_built_in(text);
    for (const OwnPattern& pattern : own_) {
      const std::string_view whole = text;
      if (pass == 0) changed |= apply(*pattern, {.confirms = is_no_part_of_marker}, {&whole, 1}, text);
    }
    if (!changed) return;
  }
}

bool Scanner::apply_built_in(std::string& text) {
  const BuiltInRules& table = BuiltInRules::get();
  std::vector<Cues::Hit> hits = table.cues.find(text);
  std::uint64_t cued = rules_among(hits);
  bool changed = false;
  for (std::size_t at = 0; at < table.rules.size() && cued >> at != 0; ++at) {
    const SecretRule& rule = table.rules[at];
    const std::uint64_t bit = std::uint64_t{1} << at;
    if ((cued & bit) == 0 || (edition_ == Edition::kFirst && !rule.is_first)) continue;
    if (!apply(table.pattern(at), rule, parts_near(hits, bit, rule.reach, text), text)) continue;
    changed = true;
    hits = table.cues.find(text);
    cued = rules_among(hits);
  }
  return changed;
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
      const Suspect suspect{secret, view(groups[0]), std::string_view(text).substr(0, begin)};
      from = std::max(from + 1, begin + secret.size());
      if (secret.empty() || (rule.confirms != nullptr && !rule.confirms(suspect))) continue;
      has_met_any_ = true;
      if (edition_ != Edition::kFirst && rule.spares != nullptr && rule.spares(suspect)) continue;
      note(secret);
      result.append(text, copied, begin - copied).append(kRedacted);
      copied = begin + secret.size();
    }
  }
  if (copied == 0) return false;
  text = result.append(text, copied);
  return true;
}

void Scanner::take(std::string& text) {
  has_met_any_ = true;
  note(text);
  text = kRedacted;
}

void Scanner::note(std::string_view secret) {
  constexpr std::size_t kMostEchoes = 32;  // Each costs a pass over the record.
  if (edition_ != Edition::kFirst && found_.size() < kMostEchoes && shape::is_distinctive(secret) &&
      std::ranges::count(found_, secret) == 0) {
    found_.emplace_back(secret);
  }
}

void Scanner::redact_echoes(std::string& text) const {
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
