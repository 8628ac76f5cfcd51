#include "common/extract/rules/rulebook.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <span>
#include <utility>

#include "common/base/os/files.h"
#include "common/base/os/text_file.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/store/records/memory.h"

namespace om::extract {
namespace {

[[noreturn]] void refuse_rule(const Rule& rule, std::string cause) {
  throw Error({rule.file, rule.line, std::move(cause), "see onememory-rules(5)"});
}

// Cuts what follows `marker` off `text`, and returns it.
std::string cut_after(std::string_view& text, std::string_view marker) {
  const std::size_t at = text.rfind(marker);
  if (at == std::string_view::npos) return {};
  const std::string_view tail = trim(text.substr(at + marker.size()));
  text = trim(text.substr(0, at));
  return std::string(tail);
}

// Accepts LF, CR LF and CR as line endings.
std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::string_view line : split(text, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    std::ranges::copy(split(line, '\r'), std::back_inserter(lines));
  }
  return lines;
}

void check_fact_options(const Rule& rule) {
  constexpr auto kKnown = std::to_array<std::string_view>(
      {"asked", "at-work", "changed", "ends", "in-chat", "nothing", "open", "order", "project", "standing",
       "suggest", "sure", "told", "unsure", "vague", "verbatim", "whole", "wide"});
  if (rule.options.empty() || std::ranges::count(kCategoryNames, rule.options.front()) == 0) {
    refuse_rule(rule, "a category must follow the kind of rule: " + join(kCategoryNames, ", "));
  }
  for (const std::string& option : std::span(rule.options).subspan(1)) {
    if (std::ranges::count(kKnown, option) == 0) {
      refuse_rule(rule, "unknown option; the options are " + join(kKnown, ", "));
    }
  }
}

}  // namespace

bool is_rules_file(std::string_view name) {
  std::string lower = to_lower(name);
  if (lower.ends_with(".txt")) lower.resize(lower.size() - 4);
  return lower.ends_with(".rules") || lower.ends_with(".rule") || lower == "rules";
}

Rulebook::Rulebook(std::vector<RuleFile> own) : own_files_(std::move(own)) {
  for (const RuleFile& file : built_in_rules()) read(file, false);
  for (const RuleFile& file : own_files_) read(file, true);
  // Report mistakes in the user's rules now, not when some turn first needs the rule.
  for (const auto& [kind, rules] : own_rules_) RuleSet(expanded(rules)).check();
}

Rulebook Rulebook::of(const Store& store) {
  std::vector<RuleFile> own;
  for (const std::string& name : list_directory(store.amygdala())) {
    const Path path = store.amygdala() / name;
    if (is_rules_file(name) && !std::filesystem::is_directory(path))
      own.push_back({path.string(), read_text(File::open_to_read(path))});
  }
  return Rulebook(std::move(own));
}

void Rulebook::read(const RuleFile& file, bool own) {
  fingerprint_ = hash(file.text, fingerprint_);
  const std::string_view text = file.text;
  Rule place{.file = file.name, .own = own};
  if (!is_valid_utf8(text) || text.find('\0') != std::string_view::npos)
    refuse_rule(place, "save the file as UTF-8, or as UTF-16 with a byte order mark");

  std::string statement;
  std::uint64_t number = 0;
  for (const std::string_view line : lines_of(text)) {
    ++number;
    const std::string_view content = trim(line);
    if (content.empty() || content.starts_with('#')) continue;
    if (!statement.empty() && is_space(line.front())) {
      if (content.starts_with("=>") || content.starts_with("unless:")) statement += ' ';
      if (statement.starts_with("list ")) statement += ',';
    } else {
      if (!statement.empty()) add(std::exchange(statement, {}), place);
      place.line = number;
    }
    statement += content;
  }
  if (!statement.empty()) add(statement, place);
}

void Rulebook::add(const std::string& statement, Rule rule) {
  const std::size_t colon = statement.find(':');
  if (colon == std::string::npos) refuse_rule(rule, "a colon must follow the kind of rule");
  const std::string head = squeeze(statement.substr(0, colon));
  const std::vector<std::string_view> words = split(head, ' ');
  const std::string kind(words.front());
  std::string_view body = trim(std::string_view(statement).substr(colon + 1));

  if (kind == "list" || kind == "define") {
    if (words.size() != 2) refuse_rule(rule, fmt::format("one name must follow \"{}\"", kind));
    const std::string name(words[1]);
    if (kind == "define") {
      definitions_[name] = body;
    } else {
      lists_[name].unread.append(body).append(",");
    }
    return;
  }
  if (rule.own && !rules_.contains(kind))
    refuse_rule(rule, fmt::format("there is no kind of rule \"{}\"", kind));
  rule.options.assign(words.begin() + 1, words.end());
  rule.unless = cut_after(body, " unless:");
  rule.result = cut_after(body, " =>");
  rule.pattern = body;
  if (body.empty()) refuse_rule(rule, "the rule has no pattern");
  if (kind == "fact") check_fact_options(rule);
  (rule.own ? own_rules_ : rules_)[kind].push_back(std::move(rule));
}

std::string Rulebook::expand(std::string_view pattern, const Rule& rule, int depth) const {
  if (depth > 8) refuse_rule(rule, "a definition refers to itself");
  std::string expanded;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const std::size_t close = pattern[at] == '{' ? pattern.find('}', at) : std::string_view::npos;
    if (close == std::string_view::npos || !is_lower(pattern[at + 1])) {
      if (pattern[at] == '\\' && at + 1 < pattern.size()) expanded += pattern[at++];
      expanded += pattern[at];
      continue;
    }
    const std::string_view name = pattern.substr(at + 1, close - at - 1);
    std::vector<std::string> choices;
    if (const auto definition = definitions_.find(name); definition != definitions_.end()) {
      choices.push_back(expand(definition->second, rule, depth + 1));
    }
    // In reverse order, so that "visual studio code" is tried before "visual studio".
    const WordList& words = list(name);
    std::transform(words.rbegin(), words.rend(), std::back_inserter(choices),
                   [](const std::string& word) { return re2::RE2::QuoteMeta(word); });
    if (choices.empty()) refuse_rule(rule, fmt::format("no list or definition is called \"{}\"", name));
    expanded.append("(?:").append(join(choices, "|")).append(")");
    at = close;
  }
  return expanded;
}

std::vector<Rule> Rulebook::expanded(std::vector<Rule> rules) const {
  for (Rule& rule : rules) {
    rule.pattern = expand(rule.pattern, rule, 0);
    rule.unless = expand(rule.unless, rule, 0);
  }
  return rules;
}

std::vector<Rule> Rulebook::rules_of(std::string_view kind) const {
  std::vector<Rule> rules;
  for (const auto* source : {&own_rules_, &rules_}) {
    if (const auto found = source->find(kind); found != source->end()) {
      rules.insert(rules.end(), found->second.begin(), found->second.end());
    }
  }
  if (rules.empty()) throw std::logic_error(fmt::format("no rule is of the kind \"{}\"", kind));
  return rules;
}

const RuleSet& Rulebook::operator[](std::string_view kind) const {
  const std::uint32_t place = kinds_.number_of(Interner::Key(kind), [&] {
    compiled_.push_back(std::make_unique<RuleSet>(expanded(rules_of(kind))));
    return static_cast<std::uint32_t>(compiled_.size() - 1);
  });
  return *compiled_[place];
}

const WordList& Rulebook::list(std::string_view name) const {
  static const WordList none;
  const auto found = lists_.find(name);
  if (found == lists_.end()) return none;
  auto& [unread, words] = found->second;
  if (unread.empty()) return words;
  for (const std::string_view item : split(unread, ',')) {
    if (!trim(item).empty()) words.insert(to_lower(trim(item)));
  }
  unread.clear();
  return words;
}

}  // namespace om::extract
