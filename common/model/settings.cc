#include "common/model/settings.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/shell.h"
#include "common/base/strings.h"
#include "common/config/keys.h"
#include "common/consent/consent.h"

namespace om::model {
namespace {

// Ollama's smallest default, beyond which it drops text without a word.
constexpr double kLocalContext = 4096;
constexpr double kHostedContext = 16384;
constexpr std::size_t kMostReplyTokens = 8192;
constexpr std::size_t kProposalTokens = 100;

double number_in_range(const Config& config, std::string_view path, double otherwise) {
  const Key& key = *std::ranges::find(known_keys(), path, &Key::path);
  const double number = config.number(path).value_or(otherwise);
  if (!(number >= key.least && number <= key.most))
    config.refuse(path, fmt::format("a number from {} to {:.0f}", key.least, key.most));
  return number;
}

std::string_view key_of_target(const Settings& settings) {
  return settings.url ? "model.url" : "model.command";
}

}  // namespace

std::optional<Settings> Settings::of(const Config& config) {
  const std::string url = config.text("model.url").value_or("");
  Settings settings{.command = std::string(trim(config.text("model.command").value_or(""))),
                    .name = config.text("model.name").value_or("")};
  if (url.empty() && settings.command.empty()) {
    if (settings.name.empty()) return std::nullopt;
    config.refuse("model.url", "set as well, such as https://api.openai.com/v1 or http://localhost:11434/v1");
  }
  if (!url.empty()) {
    if (!settings.command.empty()) config.refuse("model.command", R"(left out where "model.url" is set)");
    settings.url = BaseUrl::parse(url);
    if (!settings.url) config.refuse("model.url", "http[s]://HOST[:PORT]/PATH, with no password or query");
    if (settings.name.empty()) config.refuse("model.name", "set to one of the server's models");
  } else if (settings.name.empty()) {
    // Not the whole command, which the dreamlog must not repeat.
    const std::vector<std::string> words = shell_words(settings.command);
    const auto program =
        std::ranges::find_if(words, [](const std::string& word) { return !contains(word, "="); });
    settings.name = program == words.end() ? "command" : Path(*program).filename().string();
  }

  const bool is_hosted = !settings.url || settings.url->is_openai();
  settings.context = static_cast<std::size_t>(
      number_in_range(config, "model.context", is_hosted ? kHostedContext : kLocalContext));
  settings.daily_tokens = static_cast<std::uint64_t>(number_in_range(config, "model.daily_tokens", 200'000));
  settings.min_salience = number_in_range(config, "model.min_salience", 0.1);
  settings.timeout = std::chrono::milliseconds(
      static_cast<std::int64_t>(1000 * number_in_range(config, "model.timeout", 300)));
  settings.input_price = number_in_range(config, "model.input_price", 0);
  settings.output_price = number_in_range(config, "model.output_price", 0);
  return settings;
}

std::size_t Settings::reply_tokens() const { return std::min(context / 4, kMostReplyTokens); }

std::optional<std::size_t> Settings::most_proposals() const {
  return url && url->is_loopback() ? std::optional(reply_tokens() / kProposalTokens) : std::nullopt;
}

bool Settings::is_allowed_in(const Store& store) const {
  return (url && url->is_loopback()) || is_allowed(store, key_of_target(*this), target());
}

void Settings::allow_in(const Store& store) const { allow(store, key_of_target(*this), target()); }

}  // namespace om::model
