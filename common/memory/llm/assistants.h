// The assistants that can be the judge, and which turns the vendor of each has seen already.
#pragma once

#include <span>
#include <string_view>

#include "common/store/records/turn.h"

namespace om::llm {

struct Assistant {
  enum class Kind { kClaude, kCodex, kGemini, kOllama };

  Kind kind = Kind::kClaude;
  std::string_view name;  // Of its program, and in "judge.assistant".
  std::string_view title;
  std::string_view vendor;  // Ollama has none, nor any of what follows.
  std::string_view cheapest_model;
  std::string_view key_variable;  // Holds the API key of someone who has not signed in.

  std::string_view agent_source;
  std::string_view site_source;
  std::string_view api_source;
  std::string_view api_hosts;       // Parted by blanks.
  std::string_view model_prefixes;  // Of the vendor's hosted models. Likewise.

  bool is_ollama() const { return kind == Kind::kOllama; }
  bool may_have_seen(std::string_view source) const;
  bool has_seen(const Turn& turn) const;
};

std::span<const Assistant> all_assistants();
// Null if there is none of that name.
const Assistant* find_assistant(std::string_view name);

}  // namespace om::llm
