// A proposal to use an assistant as the judge, with the facts that the user needs to decide.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/cli/tool.h"
#include "common/memory/llm/settings.h"
#include "tools/om-init/init.h"

namespace om::init {

struct Offer {
  using TurnsBySource = std::map<std::string, std::uint64_t>;

  llm::Settings settings;
  std::string model;  // The model that would be used.
  TurnsBySource sent;
  TurnsBySource unsent;

  const llm::Assistant& assistant() const { return *settings.judge->assistant; }
};

// Uses the cheapest model if `model` is empty and the config names none for that assistant. Throws Error if
// the assistant, or Ollama's model, is not installed.
Offer offer_of(cli::Tool& tool, const Config& config, const llm::Assistant& assistant,
               const std::string& model);

// Chooses the installed assistant that is allowed to read most of the stored turns.
std::optional<Offer> best_offer(cli::Tool& tool, const Config& config, const Options& options);

// Returns lines that say which turns would be sent where, and at what cost.
std::vector<std::string> describe(const Offer& offer, cli::Tool& tool, const Config& config);

}  // namespace om::init
