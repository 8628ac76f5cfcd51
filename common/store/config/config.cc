#include "common/store/config/config.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/os/files.h"
#include "common/base/os/text_file.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/store/config/keys.h"

namespace om {
namespace {

constexpr const char* kConfigHint = "see onememory-config(5)";

// Rejects text that was not valid UTF-8: a damaged name would silently exclude or redact nothing.
std::string checked_text(const Config& config, std::string_view key, json::Value value) {
  if (contains(value.str(), "\uFFFD")) config.refuse(key, "saved as UTF-8");
  // JSON reads "\b" as a backspace. In a setting it can only mean the regular expression's word boundary.
  return join(split(value.str(), '\b'), "\\b");
}

// Splits a list at commas, except for those inside brackets, as in "[0-9]{4,6}".
std::vector<std::string> items_in(std::string_view list) {
  std::vector<std::string> items(1);
  int depth = 0;
  char before = 0;
  for (const char c : list) {
    if (before != '\\' && contains("([{", {&c, 1})) ++depth;
    if (before != '\\' && contains(")]}", {&c, 1})) --depth;
    if (c == ',' && depth <= 0) {
      items.emplace_back();
    } else {
      items.back() += c;
    }
    before = c;
  }
  for (std::string& item : items) item = std::string(trim(item));
  std::erase(items, "");
  return items;
}

bool variable_adds_to_file(std::string_view path) {
  return std::ranges::any_of(known_keys(),
                             [&](const Key& key) { return key.is_private && key.path == path; });
}

}  // namespace

std::string variable_for(std::string_view key) {
  std::string name = "ONEMEMORY_";
  for (const char c : key) name += is_alnum(c) ? to_upper(c) : '_';
  return name;
}

Config::Config(Path file) : file_(std::move(file)) {
  if (stamp_of(file_).value_or(Stamp()).size > kMaxRecordBytes) {
    throw Error({.file = file_.string(),
                 .cause = "is larger than the limit of 64 MiB",
                 .remedy = "move it away to use the defaults"});
  }
  const std::optional<std::string> saved = read_text_if_exists(file_);
  if (!saved && !std::filesystem::is_symlink(file_)) return;
  const std::string text = saved.value_or("");
  // A crash, a full disk or a sync can empty the file. Using the defaults would then drop the privacy
  // settings.
  if (trim(text).empty()) {
    throw Error({.file = file_.string(),
                 .cause = saved ? "is empty" : "is a broken symbolic link",
                 .remedy = "restore it from a backup, or delete it to use the defaults"});
  }
  if (document_.parse(text).is_object()) return;
  Problem problem = document_.ok() ? Problem{.cause = "must hold one JSON object"} : document_.problem();
  problem.file = file_.string();
  if (problem.remedy.empty())
    problem.remedy =
        "fix the file (JSON has no comments or trailing commas), or move it away to use the defaults";
  throw Error(problem);
}

json::Value Config::at(std::string_view key) const {
  json::Value value = document_.root();
  std::size_t walked = 0;
  for (const std::string_view name : split(key, '.')) {
    if (value && !value.is_object()) refuse(key.substr(0, walked - 1), "an object");
    value = value[name];
    walked += name.size() + 1;
  }
  return value;
}

std::optional<std::string> Config::text(std::string_view key) const {
  if (auto variable = environment(variable_for(key))) return variable;
  const json::Value value = at(key);
  if (!value) return std::nullopt;
  if (!value.is_string()) refuse(key, "a string");
  return checked_text(*this, key, value);
}

std::optional<double> Config::number(std::string_view key) const {
  const auto variable = environment(variable_for(key));
  if (!variable && !at(key)) return std::nullopt;
  const auto number = variable ? parse_double(*variable) : at(key).number();
  if (!number) refuse(key, "a number");
  return number;
}

std::optional<bool> Config::flag(std::string_view key) const {
  if (const auto variable = environment(variable_for(key))) {
    const std::string word = to_lower(*variable);
    if (word == "1" || word == "true" || word == "yes" || word == "on") return true;
    if (word == "0" || word == "false" || word == "no" || word == "off") return false;
    refuse(key, "true or false");
  }
  const json::Value value = at(key);
  if (!value) return std::nullopt;
  if (!value.is_bool()) refuse(key, "true or false");
  return value.is_true();
}

std::optional<std::vector<std::string>> Config::texts(std::string_view key) const {
  const auto variable = environment(variable_for(key));
  if (variable && !variable_adds_to_file(key)) return items_in(*variable);
  const json::Value value = at(key);
  if (!value && !variable) return std::nullopt;
  if (value && !value.is_string() && !value.is_array()) refuse(key, "a list of strings");

  std::vector<std::string> texts;
  if (value.is_string()) texts.push_back(checked_text(*this, key, value));
  for (const json::Value item : value.items()) {
    if (!item.is_string()) refuse(key, "a list of strings");
    texts.push_back(checked_text(*this, key, item));
  }
  for (std::string& item : items_in(variable.value_or(""))) {
    if (std::ranges::count(texts, item) == 0) texts.push_back(std::move(item));
  }
  return texts;
}

void Config::refuse(std::string_view key, std::string_view wanted) const {
  if (const std::string variable = variable_for(key); environment(variable)) {
    throw Error(fmt::format("{} must be {}", variable, wanted), kConfigHint);
  }
  throw Error({.file = file_.string(),
               .cause = fmt::format("\"{}\" must be {}", key, wanted),
               .remedy = kConfigHint});
}

}  // namespace om
