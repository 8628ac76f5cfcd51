// Where an assistant's program is on this device. The schedule has neither the user's PATH, on which Codex
// and Gemini CLI also look for node, nor OLLAMA_HOST, so both are recorded when the user agrees to it.
#pragma once

#include <optional>
#include <string>

#include "common/memory/llm/assistants.h"
#include "common/store/files/store.h"

namespace om::llm {

struct Whereabouts {
  Path program;
  std::string search_path;
  std::string ollama_host;

  // By this process's environment. Throws Error if the program is not on its PATH.
  static Whereabouts find(const Assistant& assistant);
  // Nothing if none are recorded for that assistant. Throws Error if its program has gone since.
  static std::optional<Whereabouts> recorded(const Store& store, const Assistant& assistant);

  void record(const Store& store, const Assistant& assistant) const;
  static void erase(const Store& store);
};

// OLLAMA_HOST, if it names another machine.
std::optional<std::string> remote_ollama_host();

}  // namespace om::llm
