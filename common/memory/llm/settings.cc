#include "common/memory/llm/settings.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/json/writer.h"
#include "common/base/util/shell.h"
#include "common/base/util/strings.h"
#include "common/memory/llm/program_location.h"
#include "common/store/config/device_approval.h"
#include "common/store/config/keys.h"

namespace om::llm {
namespace {

// Ollama's smallest default context. It silently truncates longer prompts.
constexpr double kLocalContext = 4096;
constexpr double kHostedContext = 16384;
constexpr std::size_t kMostReplyTokens = 8192;
constexpr std::size_t kProposalTokens = 100;
constexpr std::string_view kEverySource = "all";
// One approval covers the assistant, its model and its sources.
constexpr std::string_view kAssistantApproval = "judge";

double number_in_range(const Config& config, std::string_view path, double otherwise) {
  const Key& key = *std::ranges::find(known_keys(), path, &Key::path);
  const double number = config.number(path).value_or(otherwise);
  if (!(number >= key.least && number <= key.most))
    config.refuse(path, fmt::format("a number from {} to {:.0f}", key.least, key.most));
  return number;
}

Settings with_limits(Settings settings, const Config& config, double usual_context) {
  settings.context = static_cast<std::size_t>(number_in_range(config, "model.context", usual_context));
  settings.daily_tokens = static_cast<std::uint64_t>(number_in_range(config, "model.daily_tokens", 200'000));
  settings.min_salience = number_in_range(config, "model.min_salience", 0.1);
  settings.timeout = std::chrono::milliseconds(
      static_cast<std::int64_t>(1000 * number_in_range(config, "model.timeout", 300)));
  settings.input_price = number_in_range(config, "model.input_price", 0);
  settings.output_price = number_in_range(config, "model.output_price", 0);
  return settings;
}

bool adds_source(const AssistantChoice& choice, std::string_view source) {
  return std::ranges::count(choice.sources, source) > 0;
}

// The name becomes a command-line argument, so it must not look like a flag.
bool is_model_name(std::string_view name) {
  return !name.starts_with('-') && std::ranges::all_of(name, [](char c) { return c > ' ' && c <= '~'; });
}

// Whether the whole choice comes from environment variables, and none of it from config.json.
bool is_from_variables(const AssistantChoice& choice) {
  const auto is_set = [](std::string_view key) { return environment(variable_for(key)).has_value(); };
  return is_set("judge.assistant") && (choice.model.empty() || is_set("judge.model")) &&
         (choice.sources.empty() || is_set("judge.sources"));
}

struct Approval {
  std::string_view key;
  std::string value;
};

Approval approval_for(const Settings& settings) {
  if (const auto& judge = settings.judge) {
    json::Writer out;
    out.begin_array().value(judge->assistant->name).value(judge->model).list(judge->sources);
    return {kAssistantApproval, out.end_array().take()};
  }
  if (!settings.url) return {"model.command", settings.command};
  // A local Ollama forwards requests for cloud models, so in that case the model's name needs approval.
  const bool is_forwarded = settings.url->is_loopback() && is_cloud_model(settings.name);
  return {is_forwarded ? "model.name" : "model.url", settings.target()};
}

std::string target_of_ollama(const AssistantChoice& choice) {
  const std::string program = choice.model.empty() ? "ollama" : fmt::format("ollama ({})", choice.model);
  if (is_cloud_model(choice.model)) return program + ", which sends every turn to Ollama's cloud";
  const auto host = remote_ollama_host();
  return host ? fmt::format("{}, which sends every turn to {}", program, *host) : program;
}

std::string target_of_vendor(const AssistantChoice& choice) {
  const Assistant& assistant = *choice.assistant;
  std::string turns = "the turns that it has seen already";
  if (!choice.sources.empty()) turns += ", and those of " + join(choice.sources, ", ");
  return fmt::format("{} ({}), which sends {} {}", assistant.name, choice.model_or_cheapest(),
                     assistant.vendor, adds_source(choice, kEverySource) ? "every turn" : turns);
}

}  // namespace

std::optional<AssistantChoice> AssistantChoice::of(const Config& config) {
  const std::string name = config.text("judge.assistant").value_or("");
  if (name.empty()) return std::nullopt;
  AssistantChoice choice{find_assistant(name), config.text("judge.model").value_or(""),
                         config.texts("judge.sources").value_or(std::vector<std::string>())};
  if (choice.assistant == nullptr) config.refuse("judge.assistant", "one of: claude, codex, gemini, ollama");
  return choice;
}

Settings Settings::of(const Config& config, AssistantChoice choice) {
  if (!is_model_name(choice.model)) config.refuse("judge.model", "the name of a model");
  const Assistant& assistant = *choice.assistant;
  return with_limits({.judge = std::move(choice), .name = std::string(assistant.name)}, config,
                     assistant.is_ollama() ? kLocalContext : kHostedContext);
}

std::optional<Settings> Settings::of(const Config& config) {
  const std::string url = config.text("model.url").value_or("");
  Settings settings{.command = std::string(trim(config.text("model.command").value_or(""))),
                    .name = config.text("model.name").value_or("")};
  if (url.empty() && settings.command.empty()) {
    if (auto choice = AssistantChoice::of(config)) return of(config, std::move(*choice));
    if (settings.name.empty()) return std::nullopt;
    config.refuse("model.url", "set as well, such as https://api.openai.com/v1 or http://localhost:11434/v1");
  }
  if (!url.empty()) {
    if (!settings.command.empty()) config.refuse("model.command", R"(left out where "model.url" is set)");
    settings.url = BaseUrl::parse(url);
    if (!settings.url) config.refuse("model.url", "http[s]://HOST[:PORT]/PATH, with no password or query");
    if (settings.name.empty()) config.refuse("model.name", "set to one of the server's models");
  } else if (settings.name.empty()) {
    // Use only the program's name. The name is written to the dreamlog, and the arguments may be private.
    const std::vector<std::string> words = shell_words(settings.command);
    const auto program =
        std::ranges::find_if(words, [](const std::string& word) { return !contains(word, "="); });
    settings.name = program == words.end() ? "command" : Path(*program).filename().string();
  }

  const bool is_hosted = !settings.url || settings.url->is_openai();
  return with_limits(std::move(settings), config, is_hosted ? kHostedContext : kLocalContext);
}

std::size_t Settings::reply_tokens() const { return std::min(context / 4, kMostReplyTokens); }

std::optional<std::size_t> Settings::most_proposals() const {
  const bool is_local = judge ? judge->assistant->is_ollama() : url && url->is_loopback();
  return is_local ? std::optional(reply_tokens() / kProposalTokens) : std::nullopt;
}

bool Settings::reads_everything() const {
  return !judge || judge->assistant->is_ollama() || adds_source(*judge, kEverySource);
}

bool Settings::reads_source(std::string_view source) const {
  return reads_everything() || adds_source(*judge, source) || judge->assistant->may_have_seen(source);
}

bool Settings::reads(const Turn& turn) const {
  return reads_everything() || adds_source(*judge, turn.source) || judge->assistant->has_seen(turn);
}

std::string Settings::target() const {
  if (judge) return judge->assistant->is_ollama() ? target_of_ollama(*judge) : target_of_vendor(*judge);
  if (!url) return command;
  if (!url->is_loopback() || !is_cloud_model(name)) return url->text();
  return fmt::format("Ollama's cloud, as {} at {}", name, url->text());
}

bool Settings::is_allowed_in(const Store& store) const {
  if (judge ? is_from_variables(*judge) : url && url->is_loopback() && !is_cloud_model(name)) return true;
  const Approval approval = approval_for(*this);
  return is_allowed(store, approval.key, approval.value);
}

void Settings::allow_in(const Store& store) const {
  if (judge) ProgramLocation::find(*judge->assistant).record(store, *judge->assistant);
  const Approval approval = approval_for(*this);
  allow(store, approval.key, approval.value);
}

bool has_allowed_assistant(const Store& store) { return has_allowed_value(store, kAssistantApproval); }

void disallow_assistant(const Store& store) {
  disallow(store, kAssistantApproval);
  ProgramLocation::erase(store);
}

}  // namespace om::llm
