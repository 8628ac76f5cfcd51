#include "tools/om-parse/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/base/hash.h"
#include "common/base/strings.h"
#include "common/cli/tool.h"

namespace om::parse {
namespace {

// Raise it when a change between two releases would read some file differently.
constexpr int kParserRevision = 1;

std::optional<std::size_t> count_at(const Config& config, const std::string& key) {
  const auto number = config.number(key);
  if (!number) return std::nullopt;
  if (*number < 0 || *number > 1e9 || std::floor(*number) != *number) {
    config.refuse(key, "a whole number of 0 or more");
  }
  return static_cast<std::size_t>(*number);
}

// A misspelt name would leave a source on that the user meant to turn off.
void check_source_names(const Config& config) {
  std::vector<std::string_view> names;
  for (const Source* source : all_sources()) names.push_back(source->name);
  for (const json::Member member : config.at("sources").members()) {
    if (std::ranges::count(names, member.name) == 0) {
      config.refuse(fmt::format("sources.{}", member.name), "named for one of: " + join(names, ", "));
    }
  }
}

}  // namespace

Settings::Settings(const Config& config, std::string profile_flag)
    : excluded_projects(config.texts("exclude_projects").value_or(std::vector<std::string>())),
      profile(std::move(profile_flag)),
      profiles(config, profile),
      temporary_chats(config.flag("capture.temporary_chats").value_or(false)) {
  check_source_names(config);
  std::string filters = join(excluded_projects, "\n");
  const std::size_t min_messages = count_at(config, "parse.min_messages").value_or(0);
  for (const Source* source : all_sources()) {
    const std::string key = fmt::format("sources.{}", source->name);
    OfSource& settings = sources[source];
    if (config.at(key).is_bool()) {
      settings = {.enabled = *config.flag(key), .min_messages = min_messages};
    } else {
      settings = {.enabled = config.flag(key + ".enabled").value_or(true),
                  .paths = config.texts(key + ".paths"),
                  .min_messages = count_at(config, key + ".min_messages").value_or(min_messages)};
    }
    if (settings.min_messages > 1) filters += fmt::format("\n{}={}", key, settings.min_messages);
  }
  parser = fmt::format("{}-{}", version(), kParserRevision);
  if (!filters.empty()) parser += "+" + to_hex(hash(filters));
}

}  // namespace om::parse
