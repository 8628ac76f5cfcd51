// The values of "source" that OneMemory's own tools give to records.
#pragma once

#include <array>
#include <string_view>

// The sources that om-parse reads. Each is a file in tools/om-parse/sources/ that defines kSource in a
// namespace of the same name. If two of them recognise a file, the first one reads it.
//
// A name that is a C++ keyword is followed by a suffix for its namespace.
// clang-format off
#define OM_PARSED_SOURCES(SOURCE) \
  SOURCE(qwen_code) \
  SOURCE(claude_code) \
  SOURCE(codex) \
  SOURCE(droid) \
  SOURCE(pi) \
  SOURCE(openclaw) \
  SOURCE(kilo) \
  SOURCE(opencode) \
  SOURCE(cursor) \
  SOURCE(gemini_cli) \
  SOURCE(copilot_cli) \
  SOURCE(copilot_vscode) \
  SOURCE(roo) \
  SOURCE(cline) \
  SOURCE(continue, _dev) \
  SOURCE(aider) \
  SOURCE(zed) \
  SOURCE(goose) \
  SOURCE(amp) \
  SOURCE(specstory) \
  SOURCE(chatgpt) \
  SOURCE(claude_ai) \
  SOURCE(gemini_web) \
  SOURCE(open_webui) \
  SOURCE(har) \
  SOURCE(openmemory) \
  SOURCE(onememory_python) \
  SOURCE(mem0) \
  SOURCE(mcp_memory) \
  SOURCE(oghma) \
  SOURCE(notes)
// clang-format on

namespace om {

// The sources above, the services that only om-capture records, and the sources of om-mcp and om-score. A
// test checks the services against this list.
#define OM_SOURCE_NAME(name, ...) #name,
constexpr auto kOwnSources =
    std::to_array<std::string_view>({OM_PARSED_SOURCES(OM_SOURCE_NAME) "anthropic_api", "gemini_api", "grok",
                                     "ollama", "openai_api", "perplexity", "mcp", "pipe"});
#undef OM_SOURCE_NAME

}  // namespace om
