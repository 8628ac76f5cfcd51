// The location of an assistant's program on this device. Scheduled jobs lack the user's PATH (which Codex and
// Gemini CLI also need to find node) and OLLAMA_HOST, so both are recorded when the user approves the
// assistant.
#pragma once

#include <optional>
#include <string>

#include "common/memory/llm/assistants.h"
#include "common/store/files/store.h"

namespace om::llm {

struct ProgramLocation {
  Path program;
  std::string search_path;
  std::string ollama_host;

  // Uses this process's environment. Throws Error if the program is not on PATH.
  static ProgramLocation find(const Assistant& assistant);
  // Returns nothing if no location is recorded for the assistant. Throws Error if the program no longer
  // exists.
  static std::optional<ProgramLocation> recorded(const Store& store, const Assistant& assistant);

  void record(const Store& store, const Assistant& assistant) const;
  static void erase(const Store& store);
};

// Returns OLLAMA_HOST if it names another machine.
std::optional<std::string> remote_ollama_host();

}  // namespace om::llm
