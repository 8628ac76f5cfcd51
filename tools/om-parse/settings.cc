#include "tools/om-parse/settings.h"

#include <fmt/core.h>

#include <cmath>

#include "common/base/util/hash.h"
#include "common/cli/tool.h"

namespace om::parse {
namespace {

std::optional<std::size_t> count_at(const Config& config, const std::string& key) {
  const auto number = config.number(key);
  if (!number) return std::nullopt;
  if (*number < 0 || *number > 1e9 || std::floor(*number) != *number) {
    config.refuse(key, "a whole number of 0 or more");
  }
  return static_cast<std::size_t>(*number);
}

}  // namespace

Settings::Settings(const Config& config, std::string profile_flag)
    : exclusions(config),
      profile(std::move(profile_flag)),
      profiles(config, profile),
      redactor(config),
      temporary_chats(config.flag("capture.temporary_chats").value_or(false)) {
  std::string filters = exclusions.empty() ? "" : to_hex(exclusions.fingerprint());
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
    if (environment(variable_for(key))) settings.enabled = *config.flag(key);
    if (environment(variable_for(key + ".enabled"))) settings.enabled = *config.flag(key + ".enabled");
    if (settings.min_messages > 1) filters += fmt::format("\n{}={}", key, settings.min_messages);
  }
  parser = fmt::format("{}-{}", cli::version(), kParserRevision);
  if (!filters.empty()) parser += "+" + to_hex(hash(filters));
}

}  // namespace om::parse
