// Runs Codex as a model without tools. Flags cannot disable its JavaScript tool, so it is also given a model
// catalog in which the model has no tools.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "common/base/json/document.h"
#include "common/base/json/writer.h"
#include "common/base/util/strings.h"
#include "common/memory/llm/program_model.h"

namespace om::llm {
namespace {

constexpr std::array kRequiredSwitches{"hooks", "shell_tool"};
constexpr std::array kOtherFeatures{"apps",       "plugins",          "multi_agent", "goals",
                                    "view_image", "image_generation", "sleep_tool",  "tool_suggest"};
// Name suffixes of cheap models, used if this Codex does not know the default model.
constexpr std::array kCheapEndings{"-luna", "-nano", "-mini"};

Error cannot_disable_tools(std::string_view reason,
                           std::string remedy = "update Codex, or choose another judge") {
  return Error(fmt::format("Codex cannot be run without tools, so it is sent nothing: {}", reason),
               std::move(remedy));
}

// Returns an absent value if no model matches.
json::Value catalog_entry(json::Value models, std::string_view name, bool any_cheap_one) {
  for (const json::Value model : models.items()) {
    if (model["slug"].str() == name) return model;
  }
  for (const json::Value model : models.items()) {
    const auto ends_name = [&](const char* ending) { return model["slug"].str().ends_with(ending); };
    if (any_cheap_one && std::ranges::any_of(kCheapEndings, ends_name)) return model;
  }
  return {};
}

std::string catalog_without_tools(json::Value entry) {
  const std::map<std::string_view, std::string_view> changes{
      {"tool_mode", "null"},
      {"multi_agent_version", "null"},
      {"apply_patch_tool_type", "null"},
      {"experimental_supported_tools", "[]"},
      {"supports_search_tool", "false"},
      {"default_service_tier", "null"}};  // The default is a faster tier, which costs more.
  json::Writer out;
  out.begin_object().key("models").begin_array().begin_object();
  for (const json::Member member : entry.members()) {
    if (!changes.contains(member.name)) out.field(member.name, member.value);
  }
  for (const auto& [name, value] : changes) out.key(name).raw(value);
  return out.end_object().end_array().end_object().take();
}

// A JSON string is also a valid TOML string.
std::string text_setting(std::string_view name, std::string_view text) {
  return fmt::format("{}={}", name, json::Writer().value(text).take());
}

// Codex ends its stderr with "tokens used", followed by the total on the next line.
std::optional<std::uint64_t> tokens_used(std::string_view log) {
  constexpr std::string_view kHeading = "tokens used\n";
  const std::size_t at = log.rfind(kHeading);
  if (at == std::string_view::npos) return std::nullopt;
  std::string digits(split(log.substr(at + kHeading.size()), '\n').front());
  std::erase_if(digits, [](char c) { return !is_digit(c); });
  return parse_integer<std::uint32_t>(digits);
}

class CodexModel final : public ProgramModel {
 public:
  CodexModel(const Settings& settings, const Store& store, ProgramLocation location)
      : ProgramModel(settings, store), location_(std::move(location)), choice_(*settings.judge) {}

 private:
  Answer ask_program(const Prompt& prompt) override {
    if (arguments_.empty()) arguments_ = arguments_without_tools();
    process::Words arguments = arguments_;
    arguments.insert(arguments.end(), {"--output-schema", write_side_file("schema.json", prompt.schema), "-c",
                                       text_setting("model_instructions_file",
                                                    write_side_file("instructions.md", prompt.instructions)),
                                       "-"});
    const process::Ended ended = run_assistant(location_, arguments, message_with(prompt.data));
    if (!ended.ok()) throw failure_of_program("codex", ended);

    Answer answer{
        .text = ended.out, .input_tokens = prompt.tokens(), .output_tokens = estimate_tokens(ended.out)};
    if (const auto sum = tokens_used(ended.err)) {
      answer.output_tokens = std::min(answer.output_tokens, *sum);
      answer.input_tokens = *sum - answer.output_tokens;
    }
    return answer;
  }

  process::Words arguments_without_tools() const {
    const json::Document catalog(output_of({"debug", "models", "--bundled"}));
    const std::string wanted = choice_.model_or_cheapest();
    const json::Value entry = catalog_entry(catalog.root()["models"], wanted, choice_.model.empty());
    if (!entry.is_object()) {
      throw cannot_disable_tools("its catalog has no model " + wanted,
                                 "name one that it has: om-init --judge codex MODEL");
    }
    process::Words arguments{"exec", "--ephemeral", "--ignore-user-config", "--ignore-rules"};
    arguments.insert(arguments.end(),
                     {"--skip-git-repo-check", "-s", "read-only", "-m", std::string(entry["slug"].str())});
    for (const char* setting : {"model_reasoning_effort=low", "web_search=disabled",
                                "tools.experimental_request_user_input.enabled=false"})
      arguments.insert(arguments.end(), {"-c", setting});
    arguments.insert(arguments.end(),
                     {"-c", text_setting("model_catalog_json",
                                         write_side_file("catalog.json", catalog_without_tools(entry)))});
    for (const std::string& feature : features_to_disable())
      arguments.insert(arguments.end(), {"--disable", feature});
    return arguments;
  }

  // Returns only features that the installed version knows, because an unknown name is a fatal error.
  process::Words features_to_disable() const {
    const std::string list = output_of({"features", "list"});
    std::set<std::string_view> known;
    for (const std::string_view line : split(list, '\n'))
      known.insert(line.substr(0, line.find_first_of(" \t")));
    process::Words features;
    for (const char* feature : kRequiredSwitches) {
      if (!known.contains(feature))
        throw cannot_disable_tools(fmt::format("it has no flag to disable {}", feature));
      features.emplace_back(feature);
    }
    for (const char* feature : kOtherFeatures) {
      if (known.contains(feature)) features.emplace_back(feature);
    }
    return features;
  }

  std::string output_of(const process::Words& arguments) const {
    process::Ended ended = run_assistant(location_, arguments);
    if (!ended.ok())
      throw cannot_disable_tools(failure_of_program("codex " + join(arguments, " "), ended).what());
    return std::move(ended.out);
  }

  ProgramLocation location_;
  AssistantChoice choice_;
  process::Words arguments_;  // Empty until the first request.
};

}  // namespace

std::unique_ptr<Model> codex_model(const Settings& settings, const Store& store, ProgramLocation location) {
  return std::make_unique<CodexModel>(settings, store, std::move(location));
}

}  // namespace om::llm
