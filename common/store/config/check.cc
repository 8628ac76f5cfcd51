#include "common/store/config/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/store/config/keys.h"
#include "common/store/config/nearest.h"

namespace om {
namespace {

// Returns the known keys with each "*" expanded: to Key::names, or else to the names that the file uses.
std::map<std::string, const Key*> keys_by_path(const Config& config) {
  std::map<std::string, const Key*> keys;
  for (const Key& key : known_keys()) {
    const std::size_t star = key.path.find('*');
    if (star == std::string_view::npos) {
      keys.emplace(key.path, &key);
      continue;
    }
    std::vector<std::string_view> names = words_in(key.names);
    if (names.empty()) {
      json::Value parent = config.root();
      for (const std::string_view part : split(key.path.substr(0, star - 1), '.')) parent = parent[part];
      for (const json::Member member : parent.members()) names.push_back(member.name);
      std::erase_if(names, [](std::string_view name) { return contains(name, "."); });
    }
    for (const std::string_view name : names)
      keys.emplace(std::string(key.path).replace(star, 1, name), &key);
  }
  return keys;
}

// Returns the names allowed in the object at `prefix`, which is empty or ends in a dot. "*" means any name.
std::vector<std::string_view> names_below(std::string_view prefix) {
  std::vector<std::string_view> names;
  const std::vector<std::string_view> outer = split(prefix, '.');
  const auto fits = [](std::string_view given, std::string_view part) {
    return part == given || part == "*";
  };
  for (const Key& key : known_keys()) {
    const std::vector<std::string_view> parts = split(key.path, '.');
    if (parts.size() < outer.size() || !std::equal(outer.begin(), outer.end() - 1, parts.begin(), fits))
      continue;
    const std::string_view part = parts[outer.size() - 1];
    for (const std::string_view name : words_in(part == "*" && !key.names.empty() ? key.names : part)) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return names;
}

std::string how_to_nest(std::string_view path) {
  const std::vector<std::string_view> parts = split(path, '.');
  return "{\"" + join(parts, "\": {\"") + "\": ..." + std::string(parts.size(), '}');
}

UnknownKey unknown_key(const Config& config, const std::string& prefix, std::string_view name) {
  const auto advise = [&](std::string remedy, std::string meant) {
    return UnknownKey{{.file = config.file(),
                       .cause = fmt::format("\"{}{}\" is not a setting", prefix, abbreviate(name, 60)),
                       .remedy = std::move(remedy)},
                      std::move(meant)};
  };
  const auto near = nearest(name, names_below(prefix));
  if (near && !contains(name, "."))
    return advise(fmt::format("did you mean \"{}{}\"?", prefix, *near), prefix + *near);

  // It may be a valid key in the wrong section.
  const auto keys = keys_by_path(config);
  std::vector<std::string_view> paths;
  paths.reserve(keys.size());
  for (const auto& [path, key] : keys) paths.push_back(path);
  auto path = nearest(prefix + std::string(name), paths);
  if (!path) path = nearest(name, paths);
  if (path)
    return advise(fmt::format("did you mean \"{}\"? Write it as {}", *path, how_to_nest(*path)), *path);
  return advise("the keys here are: " + join(names_below(prefix), ", "), "");
}

// Recurses only as deep as the known keys go.
void find_unknown(const Config& config, json::Value object, const std::string& prefix,
                  std::vector<UnknownKey>& problems) {
  const std::vector<std::string_view> names = names_below(prefix);
  if (names.empty() || names.front() == "*") return;
  for (const auto [name, value] : object.members()) {
    if (name.starts_with('_') || name.starts_with('$') || name.starts_with("//")) continue;
    if (std::ranges::count(names, name) > 0) {
      find_unknown(config, value, prefix + std::string(name) + '.', problems);
      continue;
    }
    UnknownKey& unknown = problems.emplace_back(unknown_key(config, prefix, name));
    unknown.path = prefix + std::string(name);
    unknown.value = value;
  }
}

// Other programs may use variables with this prefix, so report only names that are close to one of ours.
void find_unknown_variables(const Config& config, std::vector<UnknownKey>& problems) {
  constexpr std::string_view kPrefix = "ONEMEMORY_";
  for (const std::string& variable : all_variables()) {
    std::string_view name = std::string_view(variable).substr(0, variable.find('='));
    if (!consume(name, kPrefix) || name == "HOME") continue;
    std::map<std::string, std::string> paths{{"HOME", ""}};  // From variable to key.
    for (const auto& [path, key] : keys_by_path(config))
      paths.emplace(variable_for(path).substr(kPrefix.size()), path);
    std::vector<std::string_view> known;
    known.reserve(paths.size());
    for (const auto& [each, path] : paths) known.push_back(each);
    if (const auto near = nearest(name, known); near && *near != name) {
      problems.push_back({{.cause = fmt::format("{}{} is not a setting", kPrefix, name),
                           .remedy = fmt::format("did you mean {}{}?", kPrefix, *near)},
                          paths.at(*near)});
    }
  }
}

std::string wanted_number(const Key& key) {
  const std::string_view kind = key.type == Key::Type::kCount ? "a whole number" : "a number";
  return std::isinf(key.most) ? fmt::format("{} of {} or more", kind, key.least)
                              : fmt::format("{} from {} to {:.0f}", kind, key.least, key.most);
}

// Throws the same Error as a tool that reads this setting.
void check_value(const Config& config, const std::string& path, const Key& key) {
  switch (key.type) {
    case Key::Type::kTexts: config.texts(path); return;
    case Key::Type::kFlag: config.flag(path); return;
    case Key::Type::kText: {
      const std::vector<std::string_view> choices = words_in(key.choices);
      const auto text = config.text(path);
      if (text && !choices.empty() && std::ranges::count(choices, *text) == 0) {
        config.refuse(path, "one of: " + join(choices, ", "));
      }
      return;
    }
    case Key::Type::kNumber:
    case Key::Type::kCount: {
      const double number = config.number(path).value_or(key.least);
      const bool is_whole = key.type == Key::Type::kNumber || std::floor(number) == number;
      if (!(number >= key.least && number <= key.most && is_whole)) config.refuse(path, wanted_number(key));
    }
  }
}

// Returns the valid value that is closest to `given`, as JSON.
std::optional<std::string> nearest_value(std::string_view given, const Key& key) {
  if (key.type == Key::Type::kFlag) {
    const auto word =
        nearest(given, {"true", "yes", "on", "1", "enabled", "false", "no", "off", "0", "disabled"});
    if (!word) return std::nullopt;
    return contains("false no off 0 disabled", *word) ? "false" : "true";
  }
  if (key.type == Key::Type::kNumber || key.type == Key::Type::kCount) {
    const auto number = parse_double(trim(given));
    if (!number || !std::isfinite(*number)) return std::nullopt;
    const double rounded = key.type == Key::Type::kCount ? std::round(*number) : *number;
    return fmt::format("{}", std::clamp(rounded, key.least, key.most));
  }
  const auto choice = nearest(given, words_in(key.choices));
  return choice ? std::optional('"' + *choice + '"') : std::nullopt;
}

json::Value value_at(const Config& config, std::string_view path) {
  json::Value value = config.root();
  for (const std::string_view part : split(path, '.')) value = value[part];
  return value;
}

// A key such as "sources.codex" is either a flag or an object of further keys.
bool uses_alternative_form(const Config& config, const std::string& path,
                           const std::map<std::string, const Key*>& keys) {
  const std::string parent = path.substr(0, path.rfind('.'));
  if (parent != path && keys.contains(parent) && !value_at(config, parent).is_object()) return true;
  return value_at(config, path).is_object() && !names_below(path + '.').empty();
}

}  // namespace

std::vector<UnknownKey> unknown_keys(const Config& config) {
  std::vector<UnknownKey> problems;
  find_unknown(config, config.root(), "", problems);
  find_unknown_variables(config, problems);
  return problems;
}

std::vector<Problem> wrong_values(const Config& config) {
  std::vector<Problem> problems;
  const auto attempt = [&](const auto& check, const std::optional<std::string>& meant) {
    try {
      check();
    } catch (const Error& error) {
      // If a section is not an object, every key in it gives the same error. Report it once.
      if (std::ranges::count(problems, error.problem().cause, &Problem::cause) > 0) return;
      problems.push_back(error.problem());
      if (meant) problems.back().remedy = fmt::format("did you mean {}?", *meant);
    }
  };
  const auto keys = keys_by_path(config);
  for (const auto& [path, key] : keys) {
    if (uses_alternative_form(config, path, keys)) continue;
    const json::Value value = value_at(config, path);
    const std::string given =
        environment(variable_for(path)).value_or(std::string(value.str(value.numeral())));
    attempt([&, at = path, of = key] { check_value(config, at, *of); }, nearest_value(given, *key));
  }
  for (const Key& key : known_keys()) {
    if (key.path.ends_with('*')) attempt([&] { config.at(key.path); }, {});  // Parent must be an object.
  }
  return problems;
}

}  // namespace om
