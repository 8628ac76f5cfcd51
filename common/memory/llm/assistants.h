// The assistants that can act as the judge, and which turns each one's vendor has already seen.
#pragma once

#include <span>
#include <string_view>

#include "common/store/records/turn.h"

namespace om::llm {

struct Assistant {
  enum class Kind { kClaude, kCodex, kGemini, kOllama };

  Kind kind = Kind::kClaude;
  std::string_view name;  // The program's name, which is also the value of "judge.assistant".
  std::string_view title;
  std::string_view vendor;  // This field and those below are empty for Ollama.
  std::string_view cheapest_model;
  std::string_view key_variable;  // The environment variable that holds an API key.

  std::string_view agent_source;
  std::string_view site_source;
  std::string_view api_source;
  std::string_view api_hosts;       // Separated by spaces.
  std::string_view model_prefixes;  // Prefixes of the vendor's model names, separated by spaces.

  bool is_ollama() const { return kind == Kind::kOllama; }
  bool may_have_seen(std::string_view source) const;
  bool has_seen(const Turn& turn) const;
};

std::span<const Assistant> all_assistants();
// Null if there is none of that name.
const Assistant* find_assistant(std::string_view name);

}  // namespace om::llm
