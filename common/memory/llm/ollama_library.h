// Which of the models that Ollama has installed is to judge.
#pragma once

#include <string>

#include "common/memory/llm/whereabouts.h"

namespace om::llm {

// The one named `wanted`, or without a name the smallest chat model of at least 2 GB, else the largest, and
// never one in the cloud. Throws Error if there is none, since `ollama run` would download it.
std::string installed_ollama_model(const Whereabouts& ollama, const std::string& wanted);

}  // namespace om::llm
