#include "common/memory/llm/assistants.h"

#include <algorithm>
#include <array>

#include "common/base/http/url.h"
#include "common/base/util/strings.h"
#include "common/store/config/keys.h"

namespace om::llm {
namespace {

constexpr std::array kAssistants{
    Assistant{.kind = Assistant::Kind::kClaude,
              .name = "claude",
              .title = "Claude Code",
              .vendor = "Anthropic",
              .cheapest_model = "haiku",
              .key_variable = "ANTHROPIC_API_KEY",
              .agent_source = "claude_code",
              .site_source = "claude_ai",
              .api_source = "anthropic_api",
              .api_hosts = "api.anthropic.com",
              .model_prefixes = "claude opus sonnet haiku"},
    Assistant{.kind = Assistant::Kind::kCodex,
              .name = "codex",
              .title = "Codex",
              .vendor = "OpenAI",
              .cheapest_model = "gpt-6-luna",
              .key_variable = "CODEX_API_KEY",
              .agent_source = "codex",
              .site_source = "chatgpt",
              .api_source = "openai_api",
              .api_hosts = "api.openai.com chatgpt.com",
              .model_prefixes = "gpt-4 gpt-5 gpt-6 gpt-7 gpt-8 gpt-9 o1 o3 o4 codex-"},
    Assistant{.kind = Assistant::Kind::kGemini,
              .name = "gemini",
              .title = "Gemini CLI",
              .vendor = "Google",
              .cheapest_model = "flash-lite",
              .key_variable = "GEMINI_API_KEY",
              .agent_source = "gemini_cli",
              .site_source = "gemini_web",
              .api_source = "gemini_api",
              .api_hosts = "generativelanguage.googleapis.com cloudcode-pa.googleapis.com",
              .model_prefixes = "gemini"},
    Assistant{.kind = Assistant::Kind::kOllama, .name = "ollama", .title = "Ollama"},
};

bool is_hosted_by(const Assistant& assistant, std::string_view model) {
  // Gateways, other clouds and Ollama put one of these characters in the name, even for the vendor's models.
  if (model.find_first_of("/:@") != std::string_view::npos) return false;
  const std::string name = to_lower(model);
  return std::ranges::any_of(words_in(assistant.model_prefixes),
                             [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool is_host_of(const Assistant& assistant, std::string_view origin) {
  const std::optional<Url> url = Url::parse(origin);
  return url && url->secure && std::ranges::count(words_in(assistant.api_hosts), url->authority()) > 0;
}

}  // namespace

bool Assistant::may_have_seen(std::string_view source) const {
  return !source.empty() && (source == agent_source || source == site_source || source == api_source);
}

bool Assistant::has_seen(const Turn& turn) const {
  if (!may_have_seen(turn.source)) return false;
  // Other servers implement the vendor's API, and the vendor's agent can be configured to use them.
  if (turn.source == api_source) return is_host_of(*this, turn.origin);
  return turn.source == site_source || turn.model.empty() || is_hosted_by(*this, turn.model);
}

std::span<const Assistant> all_assistants() { return kAssistants; }

const Assistant* find_assistant(std::string_view name) {
  for (const Assistant& assistant : kAssistants) {
    if (assistant.name == name) return &assistant;
  }
  return nullptr;
}

}  // namespace om::llm
