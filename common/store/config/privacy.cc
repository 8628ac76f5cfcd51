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

enum class Reach { kExactly, kOrAbove };

// Whether a dotted path is that of a privacy setting.
bool is_private(std::string_view path, Reach reach) {
  const std::vector<std::string_view> given = split(path, '.');
  const auto fits = [](std::string_view name, std::string_view part) { return name == part || part == "*"; };
  return std::ranges::any_of(known_keys(), [&](const Key& key) {
    if (!key.is_private) return false;
    const std::vector<std::string_view> parts = split(key.path, '.');
    const auto [own, theirs] = std::ranges::mismatch(given, parts, fits);
    if (theirs != parts.end()) return own == given.end() && reach == Reach::kOrAbove;
    return own == given.end() || key.names.empty();  // A profile's name may have dots.
  });
}

// For a key that is near none of ours, such as "ignore_folders", or a section that holds one.
bool sounds_private(std::string_view name, json::Value value) {
  constexpr auto kStems =
      std::to_array<std::string_view>({"blacklist", "block", "deny", "exclu", "ignor", "mask", "priva",
                                       "profiles", "redact", "secret", "skip", "sources", "tunnel"});
  const std::string lower = to_lower(name);
  return std::ranges::any_of(kStems, [&](std::string_view stem) { return contains(lower, stem); }) ||
         std::ranges::any_of(value.members(),
                             [](json::Member inner) { return sounds_private(inner.name, inner.value); });
}

bool may_mean_privacy(const UnknownKey& unknown) {
  if (unknown.meant.starts_with("status") || unknown.meant.starts_with("judge")) return false;
  // These sections take nothing in, so their "enabled" or "pattern" is not that of another.
  constexpr auto kAside =
      std::to_array<std::string_view>({"backup.", "dream.", "embeddings.", "export.", "judge.", "log.",
                                       "model.", "schedule.", "serve.", "status."});
  const auto holds_it = [&](std::string_view section) { return unknown.path.starts_with(section); };
  if (contains(unknown.meant, ".") && std::ranges::any_of(kAside, holds_it))
    return sounds_private(unknown.path, unknown.value);
  return is_private(unknown.meant, Reach::kExactly) || sounds_private(unknown.meant, {}) ||
         sounds_private(unknown.path, unknown.value);
}

std::vector<std::string> dumped_items(json::Value value) {
  if (!value.is_array()) return {value.dump()};
  std::vector<std::string> items;
  for (const json::Value item : value.items()) items.push_back(item.dump());
  return items;
}

// The first privacy setting in the object `given` that asks for more than `counted` does. True asks for
// nothing: each such flag is more private when it is false.
std::optional<std::string> first_lost(json::Value given, json::Value counted,
                                      const std::string& prefix = "") {
  for (const auto [name, value] : given.members()) {
    std::string path = prefix + std::string(name);
    if (!value || value.is_true() || !is_private(path, Reach::kOrAbove)) continue;
    if (value.is_object()) {
      if (auto lost = first_lost(value, counted[name], path + '.')) return lost;
      continue;
    }
    const std::vector<std::string> kept = dumped_items(counted[name]);
    for (const std::string& item : dumped_items(value)) {
      if (std::ranges::count(kept, item) == 0) return path;
    }
  }
  return std::nullopt;
}

void find_rival_copies(const Config& config, std::vector<Problem>& faults) {
  const Path folder = config.file().parent_path();
  for (const std::string& name : list_directory(folder)) {
    if (!name.starts_with("config") || !contains(name, "conflict")) continue;
    const json::Document copy(read_text_if_exists(folder / name).value_or("{}"));
    const auto lost = copy.ok() ? first_lost(copy.root(), config.root()) : "exclude_projects";
    if (!lost) continue;
    faults.push_back(
        {.file = (folder / name).string(),
         .cause = fmt::format(R"(a sync has set this copy aside, and config.json may lack its "{}")", *lost),
         .remedy = "carry over what you need, and delete the copy"});
  }
}

// A blank expression, or one like "pa$$word", which wants a letter after the end or before the start.
bool can_redact_nothing(std::string_view pattern) {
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

void find_idle_patterns(const Config& config, std::vector<Problem>& faults) {
  std::size_t number = 0;
  for (const std::string& pattern : config.texts("redact.patterns").value_or(std::vector<std::string>())) {
    ++number;
    if (!can_redact_nothing(in_re2_syntax(pattern))) continue;
    faults.push_back(
        {.file = config.file().string(),
         .cause = fmt::format(R"(number {} of "redact.patterns" can match nothing)", number),
         .remedy = R"(take it out, or write a "$" or "^" that stands for itself as [$] or \\^)"});
  }
}

}  // namespace

std::vector<Problem> privacy_faults(const Config& config) {
  std::vector<Problem> faults;
  for (const UnknownKey& unknown : unknown_keys(config)) {
    if (may_mean_privacy(unknown)) faults.push_back(unknown);
  }
  if (const auto lost = first_lost(config.root(), config.root())) {
    faults.push_back({.file = config.file().string(),
                      .cause = fmt::format(R"("{}" is given twice, or its section is)", *lost),
                      .remedy = "join the two"});
  }
  find_rival_copies(config, faults);
  find_idle_patterns(config, faults);
  for (Problem& fault : faults) fault.cause += kUntilMended;
  return faults;
}

void require_sound_privacy(const Config& config) {
  if (const std::vector<Problem> faults = privacy_faults(config); !faults.empty())
    throw Error(faults.front());
}

}  // namespace om
