// Runs the local judge and the language model for om-dream. Their failures are only warnings: the turns stay
// pending, and the rules still run.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <vector>

#include "common/cli/tool.h"
#include "common/memory/llm/run_llm.h"

namespace om {

class Judges {
 public:
  // Immediately reports anything that prevents using the model, such as a missing API key.
  Judges(cli::Tool& tool, bool dry_run);

  // Runs the local judge first, so that the language model can rule on its results.
  std::vector<memory::Change> read();
  // Does nothing if no language model is configured.
  void print_estimate(bool json);

  // One line for each judge that read() ran, for display on a terminal.
  const std::vector<std::string>& summary() const { return summary_; }

 private:
  std::vector<memory::Change> read_locally();
  std::vector<memory::Change> ask_the_model();
  bool should_continue(std::string_view judge, std::uint64_t pending);
  void report(Problem problem);

  cli::Tool& tool_;
  bool dry_run_;
  std::optional<llm::Settings> settings_;
  std::unique_ptr<llm::Model> model_;
  std::vector<std::string> summary_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::uint64_t reported_pending_ = 0;
};

// Implements --allow-model.
void allow_model(cli::Tool& tool);

}  // namespace om
