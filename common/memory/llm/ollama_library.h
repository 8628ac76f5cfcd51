// Chooses one of Ollama's installed models as the judge.
#pragma once

#include <string>

#include "common/memory/llm/program_location.h"

namespace om::llm {

// Returns `wanted` if it is given. Otherwise returns the smallest local chat model of at least 2 GB, or the
// largest if all are smaller. Throws Error if no model matches, because `ollama run` would download one.
std::string installed_ollama_model(const ProgramLocation& ollama, const std::string& wanted);

}  // namespace om::llm
