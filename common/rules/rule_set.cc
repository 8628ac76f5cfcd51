// An RE2::Set tells which rules match, but not where. A rule's own RE2 is compiled only once it is needed for
// that, since most never are.
#include "common/rules/rule_set.h"

#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "common/base/error.h"
#include "common/base/limits.h"
#include "common/base/strings.h"

namespace om {
namespace {

re2::RE2::Options rule_options() {
  re2::RE2::Options options;
  options.set_case_sensitive(false);
  options.set_log_errors(false);
  options.set_max_mem(64 * kMiB);
  return options;
}

[[noreturn]] void refuse_pattern(const Rule& rule, const std::string& reason) {
  throw Error({rule.file, rule.line, "not an RE2 expression: " + reason.substr(0, reason.find(':')),
               "see onememory-rules(5)"});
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
  const re2::RE2& regex(const Rule& rule, const std::string& pattern) {
    const re2::RE2& found = each.try_emplace(&pattern, pattern, options).first->second;
    if (!found.ok()) refuse_pattern(rule, found.error());
    return found;
  }

  re2::RE2::Options options = rule_options();
  re2::RE2::Set all{options, re2::RE2::UNANCHORED};
  std::map<const std::string*, re2::RE2> each;
};

RuleSet::RuleSet(std::vector<Rule> rules)
    : rules_(std::move(rules)), compiled_(std::make_unique<Compiled>()) {
  for (const Rule& rule : rules_) {
    if (std::string error; compiled_->all.Add(rule.pattern, &error) < 0) refuse_pattern(rule, error);
  }
  if (!rules_.empty() && !compiled_->all.Compile()) {
    throw Error("the rules are too large to compile", "shorten the rules in the store's amygdala/");
  }
}

RuleSet::~RuleSet() = default;

std::vector<int> RuleSet::candidates(std::string_view text) const {
  std::vector<int> found;
  re2::RE2::Set::ErrorInfo error{};
  if (rules_.empty()) return found;
  if (!compiled_->all.Match({text.data(), text.size()}, &found, &error) &&
      error.kind != re2::RE2::Set::kNoError) {
    found.resize(rules_.size());
    std::iota(found.begin(), found.end(), 0);
    std::erase_if(found, [&](int rule) { return !match(rule, text); });
  }
  std::ranges::sort(found);
  return found;
}

bool RuleSet::is_excepted(int number, std::string_view text) const {
  const Rule& rule = rules_[static_cast<std::size_t>(number)];
  return !rule.unless.empty() &&
         re2::RE2::PartialMatch({text.data(), text.size()}, compiled_->regex(rule, rule.unless));
}

std::optional<Match> RuleSet::match(int number, std::string_view text) const {
  if (is_excepted(number, text)) return std::nullopt;
  const Rule& rule = rules_[static_cast<std::size_t>(number)];
  const re2::RE2& regex = compiled_->regex(rule, rule.pattern);
  const int count = regex.NumberOfCapturingGroups() + 1;
  std::vector<re2::StringPiece> pieces(static_cast<std::size_t>(count));
  if (!regex.Match({text.data(), text.size()}, 0, text.size(), re2::RE2::UNANCHORED, pieces.data(), count)) {
    return std::nullopt;
  }
  Match found{&rule};
  for (const re2::StringPiece piece : pieces) found.groups.emplace_back(piece.data(), piece.size());
  return found;
}

bool RuleSet::matches(std::string_view text) const {
  return std::ranges::any_of(candidates(text), [&](int rule) { return !is_excepted(rule, text); });
}

std::optional<Match> RuleSet::first(std::string_view text) const {
  for (const int rule : candidates(text)) {
    if (auto found = match(rule, text)) return found;
  }
  return std::nullopt;
}

std::vector<Match> RuleSet::all(std::string_view text) const {
  std::vector<Match> matches;
  for (const int rule : candidates(text)) {
    if (auto found = match(rule, text)) matches.push_back(std::move(*found));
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

}  // namespace om
