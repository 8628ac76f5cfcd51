// Which turns a model may be sent.
#include "common/memory/llm/settings.h"
#include "tests/support/test.h"

namespace om::test {
namespace {

llm::Settings settings_from(std::string_view config) {
  const Sandbox sandbox;
  return llm::Settings::of(Config(sandbox.write("config.json", config))).value();
}

}  // namespace

TEST_CASE("an assistant reads only what its vendor has seen") {
  const llm::Settings claude = settings_from(R"({"judge": {"assistant": "claude"}})");
  CHECK((claude.reads_source("claude_code") && claude.reads_source("anthropic_api")));
  CHECK_FALSE((claude.reads_source("codex") || claude.reads_source("pipe") || claude.reads_source("")));
  CHECK(claude.reads({.source = "claude_ai"}));
  CHECK(claude.reads({.source = "claude_code"}));
  CHECK(claude.reads({.source = "claude_code", .model = "claude-opus-4-6"}));
  CHECK_FALSE(claude.reads({.source = "claude_code", .model = "glm-4.6"}));
  CHECK_FALSE(claude.reads({.source = "claude_code", .model = "claude-distilled:7b"}));
  CHECK_FALSE(claude.reads({.source = "cursor", .model = "claude-opus-4-6"}));

  const llm::Settings codex = settings_from(R"({"judge": {"assistant": "codex"}})");
  CHECK(codex.reads({.source = "codex", .model = "gpt-6.2-sol"}));
  CHECK(codex.reads({.source = "chatgpt", .model = "auto"}));
  for (const char* model : {"gpt-oss-20b", "llama3.2", "openai/gpt-5"})
    CHECK_FALSE(codex.reads({.source = "codex", .model = model}));

  const llm::Settings gemini = settings_from(R"({"judge": {"assistant": "gemini"}})");
  CHECK(gemini.reads({.source = "gemini_cli", .model = "gemini-3-pro"}));
  CHECK_FALSE(gemini.reads({.source = "gemini_cli", .model = "gemma-3"}));
}

TEST_CASE("a captured call counts only if it went to the vendor's own host") {
  const llm::Settings codex = settings_from(R"({"judge": {"assistant": "codex"}})");
  CHECK(codex.reads({.source = "openai_api", .origin = "https://api.openai.com/v1/responses"}));
  for (const char* origin : {"", "http://127.0.0.1:11434/v1/responses", "https://api.openai.com.example/v1"})
    CHECK_FALSE(codex.reads({.source = "openai_api", .model = "gpt-5", .origin = origin}));
}

TEST_CASE("the user can let a model read more") {
  const llm::Settings more = settings_from(R"({"judge": {"assistant": "claude", "sources": "codex"}})");
  CHECK((more.reads({.source = "codex", .model = "llama3"}) && !more.reads({.source = "cursor"})));
  for (const char* config :
       {R"({"judge": {"assistant": "claude", "sources": ["all"]}})", R"({"judge": {"assistant": "ollama"}})",
        R"({"judge": {"assistant": "claude"}, "model": {"command": "llm"}})"})
    CHECK(settings_from(config).reads({.source = "cursor"}));
}

}  // namespace om::test
