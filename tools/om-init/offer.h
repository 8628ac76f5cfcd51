// An assistant that could be the judge, and what the user must know before agreeing to it.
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
  std::string model;  // That would be asked.
  TurnsBySource sent;
  TurnsBySource withheld;

  const llm::Assistant& assistant() const { return *settings.judge->assistant; }
};

// With the cheapest model if `model` is empty and the config names none for that assistant. Throws Error if
// the assistant, or Ollama's model, is not installed.
Offer offer_of(cli::Tool& tool, const Config& config, const llm::Assistant& assistant,
               const std::string& model);

// Of the assistants on this machine, the one that may read most of the stored turns.
std::optional<Offer> best_offer(cli::Tool& tool, const Config& config, const Options& options);

// Which turns would go to whom, and at what cost.
std::vector<std::string> describe(const Offer& offer, cli::Tool& tool, const Config& config);

}  // namespace om::init
