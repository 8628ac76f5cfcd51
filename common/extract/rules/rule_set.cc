// One RE2::Set of all rules would be simpler, but it compiles them all at the start, and the size of its
// automaton is the product of theirs.
#include "common/extract/rules/rule_set.h"

#include <re2/re2.h>

#include <algorithm>

#include "common/base/util/error.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/extract/rules/prefilter.h"

namespace om::extract {
namespace {

using LazyPattern = std::unique_ptr<re2::RE2>;

const re2::RE2& compile(LazyPattern& lazy, const std::string& pattern, const Rule& rule) {
  if (!lazy) {
    re2::RE2::Options options;
    options.set_case_sensitive(false);
    options.set_log_errors(false);
    options.set_max_mem(16 * kMiB);
    lazy = std::make_unique<re2::RE2>(pattern, options);
  }
  if (!lazy->ok()) {
    throw Error({rule.file, rule.line,
                 "not an RE2 expression: " + lazy->error().substr(0, lazy->error().find(':')),
                 "see onememory-rules(5)"});
  }
  return *lazy;
}

}  // namespace

bool Rule::has(std::string_view option) const { return std::ranges::find(options, option) != options.end(); }

std::string Match::result() const {
  std::string text;
  const std::string& form = rule->result;
  for (std::size_t at = 0; at < form.size(); ++at) {
    if (form[at] != '$' || !is_digit(form[at + 1])) {
      text += form[at];
    } else if (const auto group = static_cast<std::size_t>(form[++at] - '0'); group < groups.size()) {
      text += groups[group];
    }
  }
  return text;
}

struct RuleSet::Compiled {
  Prefilter prefilter;
  std::vector<LazyPattern> patterns;
  std::vector<LazyPattern> exceptions;
};

RuleSet::RuleSet(std::vector<Rule> rules) : rules_(std::move(rules)) {
  std::vector<std::string_view> patterns;
  patterns.reserve(rules_.size());
  for (const Rule& rule : rules_) patterns.push_back(rule.pattern);
  compiled_ = std::make_unique<Compiled>(Compiled{
      Prefilter(patterns), std::vector<LazyPattern>(rules_.size()), std::vector<LazyPattern>(rules_.size())});
}

RuleSet::~RuleSet() = default;

void RuleSet::check() const {
  for (std::size_t at = 0; at < rules_.size(); ++at) {
    compile(compiled_->patterns[at], rules_[at].pattern, rules_[at]);
    compile(compiled_->exceptions[at], rules_[at].unless, rules_[at]);
  }
}

bool RuleSet::rule_matches(std::size_t rule, std::string_view text) const {
  const Rule& written = rules_[rule];
  const auto found = [&](LazyPattern& lazy, const std::string& pattern) {
    return compile(lazy, pattern, written)
        .Match({text.data(), text.size()}, 0, text.size(), re2::RE2::UNANCHORED, nullptr, 0);
  };
  return found(compiled_->patterns[rule], written.pattern) &&
         (written.unless.empty() || !found(compiled_->exceptions[rule], written.unless));
}

// The rule must match. Extracting the groups is much slower than testing for a match, so it is a separate
// step.
Match RuleSet::match(std::size_t rule, std::string_view text) const {
  const re2::RE2& regex = *compiled_->patterns[rule];
  const int count = regex.NumberOfCapturingGroups() + 1;
  std::vector<re2::StringPiece> pieces(static_cast<std::size_t>(count));
  regex.Match({text.data(), text.size()}, 0, text.size(), re2::RE2::UNANCHORED, pieces.data(), count);
  Match found{&rules_[rule]};
  for (const re2::StringPiece piece : pieces) found.groups.emplace_back(piece.data(), piece.size());
  return found;
}

bool RuleSet::matches(std::string_view text) const {
  return std::ranges::any_of(compiled_->prefilter.candidates(text),
                             [&](std::size_t rule) { return rule_matches(rule, text); });
}

std::optional<Match> RuleSet::first(std::string_view text) const {
  for (const std::size_t rule : compiled_->prefilter.candidates(text)) {
    if (rule_matches(rule, text)) return match(rule, text);
  }
  return std::nullopt;
}

std::vector<Match> RuleSet::all(std::string_view text) const {
  std::vector<Match> matches;
  for (const std::size_t rule : compiled_->prefilter.candidates(text)) {
    if (rule_matches(rule, text)) matches.push_back(match(rule, text));
  }
  return matches;
}

std::optional<Match> RuleSet::leftmost(std::string_view text) const {
  const std::vector<Match> matches = all(text);
  if (matches.empty()) return std::nullopt;
  return *std::ranges::min_element(matches, {}, [](const Match& found) { return found.groups[0].data(); });
}

std::string RuleSet::rewrite(std::string text, int limit) const {
  for (; limit > 0; --limit) {
    const auto found = first(text);
    if (!found) break;
    const std::string_view whole = found->groups[0];
    text.replace(static_cast<std::size_t>(whole.data() - text.data()), whole.size(), found->result());
  }
  return text;
}

}  // namespace om::extract
