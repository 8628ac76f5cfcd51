#include "common/store/config/privacy.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "common/base/os/files.h"
#include "common/base/os/text_file.h"
#include "common/base/util/strings.h"
#include "common/store/config/check.h"
#include "common/store/config/expressions.h"
#include "common/store/config/keys.h"

namespace om {
namespace {

enum class Match { kExactly, kOrAbove };

// Whether a dotted path names a privacy setting or, with Match::kOrAbove, a section that contains one.
bool is_private(std::string_view path, Match match) {
  const std::vector<std::string_view> given = split(path, '.');
  const auto fits = [](std::string_view name, std::string_view part) { return name == part || part == "*"; };
  return std::ranges::any_of(known_keys(), [&](const Key& key) {
    if (!key.is_private) return false;
    const std::vector<std::string_view> parts = split(key.path, '.');
    const auto [own, theirs] = std::ranges::mismatch(given, parts, fits);
    if (theirs != parts.end()) return own == given.end() && match == Match::kOrAbove;
    return own == given.end() || key.names.empty();  // A profile's name may have dots.
  });
}

// Recognises an invented key such as "ignore_folders", or a section that contains one.
bool looks_like_privacy_key(std::string_view name, json::Value value) {
  constexpr auto kStems =
      std::to_array<std::string_view>({"blacklist", "block", "deny", "exclu", "ignor", "mask", "priva",
                                       "profiles", "redact", "secret", "skip", "sources", "tunnel"});
  const std::string lower = to_lower(name);
  return std::ranges::any_of(kStems, [&](std::string_view stem) { return contains(lower, stem); }) ||
         std::ranges::any_of(value.members(), [](json::Member inner) {
           return looks_like_privacy_key(inner.name, inner.value);
         });
}

bool may_be_privacy_setting(const UnknownKey& unknown) {
  if (unknown.meant.starts_with("status") || unknown.meant.starts_with("judge")) return false;
  // These sections do not affect what is stored, so an unknown "enabled" or "pattern" in them is not a
  // misplaced privacy setting.
  constexpr auto kUnrelatedSections =
      std::to_array<std::string_view>({"backup.", "dream.", "embeddings.", "export.", "judge.", "log.",
                                       "model.", "schedule.", "serve.", "status."});
  const auto holds_it = [&](std::string_view section) { return unknown.path.starts_with(section); };
  if (contains(unknown.meant, ".") && std::ranges::any_of(kUnrelatedSections, holds_it))
    return looks_like_privacy_key(unknown.path, unknown.value);
  return is_private(unknown.meant, Match::kExactly) || looks_like_privacy_key(unknown.meant, {}) ||
         looks_like_privacy_key(unknown.path, unknown.value);
}

std::vector<std::string> dumped_items(json::Value value) {
  if (!value.is_array()) return {value.dump()};
  std::vector<std::string> items;
  for (const json::Value item : value.items()) items.push_back(item.dump());
  return items;
}

// Returns the path of the first privacy setting in `given` whose value is missing from `effective`. Flags
// that are true are skipped, because every privacy flag is more private when false.
std::optional<std::string> first_lost_setting(json::Value given, json::Value effective,
                                              const std::string& prefix = "") {
  for (const auto [name, value] : given.members()) {
    std::string path = prefix + std::string(name);
    if (!value || value.is_true() || !is_private(path, Match::kOrAbove)) continue;
    if (value.is_object()) {
      if (auto lost = first_lost_setting(value, effective[name], path + '.')) return lost;
      continue;
    }
    const std::vector<std::string> kept = dumped_items(effective[name]);
    for (const std::string& item : dumped_items(value)) {
      if (std::ranges::count(kept, item) == 0) return path;
    }
  }
  return std::nullopt;
}

void find_conflict_copies(const Config& config, std::vector<Problem>& problems) {
  const Path folder = config.file().parent_path();
  for (const std::string& name : list_directory(folder)) {
    if (!name.starts_with("config") || !contains(name, "conflict")) continue;
    const json::Document copy(read_text_if_exists(folder / name).value_or("{}"));
    const auto lost = copy.ok() ? first_lost_setting(copy.root(), config.root()) : "exclude_projects";
    if (!lost) continue;
    problems.push_back(
        {.file = (folder / name).string(),
         .cause = fmt::format(R"(is a sync conflict copy whose "{}" may be missing from config.json)", *lost),
         .remedy = "copy the settings that you need into config.json, then delete this file"});
  }
}

// True for a blank pattern, and for one like "pa$$word" that needs a letter after the end or before the start
// of the text.
bool can_never_match(std::string_view pattern) {
  if (contains(pattern, "\\Q")) return false;
  bool in_class = false;
  bool after_letter = false;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char c = pattern[at];
    const bool before_letter = at + 1 < pattern.size() && is_alnum(pattern[at + 1]);
    if (!in_class && ((c == '$' && before_letter) || (c == '^' && after_letter))) return true;
    after_letter = is_alnum(c);
    if (c == '\\') ++at;
    if (c == '[' || c == ']') in_class = c == '[' || (in_class && pattern[at - 1] == ':');
  }
  return trim(pattern).empty();
}

void find_patterns_that_never_match(const Config& config, std::vector<Problem>& problems) {
  std::size_t number = 0;
  for (const std::string& pattern : config.texts("redact.patterns").value_or(std::vector<std::string>())) {
    ++number;
    if (!can_never_match(in_re2_syntax(pattern))) continue;
    problems.push_back({.file = config.file().string(),
                        .cause = fmt::format(R"(entry {} of "redact.patterns" can never match)", number),
                        .remedy = R"(remove it, or write a literal "$" or "^" as [$] or \\^)"});
  }
}

}  // namespace

std::vector<Problem> privacy_problems(const Config& config) {
  std::vector<Problem> problems;
  for (const UnknownKey& unknown : unknown_keys(config)) {
    if (may_be_privacy_setting(unknown)) problems.push_back(unknown);
  }
  if (const auto lost = first_lost_setting(config.root(), config.root())) {
    problems.push_back({.file = config.file().string(),
                        .cause = fmt::format(R"("{}" or its section appears twice)", *lost),
                        .remedy = "merge the two into one"});
  }
  find_conflict_copies(config, problems);
  find_patterns_that_never_match(config, problems);
  for (Problem& problem : problems) problem.cause += kUntilFixed;
  return problems;
}

void require_valid_privacy(const Config& config) {
  if (const std::vector<Problem> problems = privacy_problems(config); !problems.empty())
    throw Error(problems.front());
}

}  // namespace om
