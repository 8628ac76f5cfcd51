// The part of the local judge and the language model in a run of om-dream. Whatever goes wrong with them is a
// warning: the turns stay pending, and the rules run all the same.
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
  // Names at once what keeps the model from being asked, such as a missing key.
  Judges(cli::Tool& tool, bool dry_run);

  // The local judge goes first, so that the language model can rule on what it made.
  std::vector<memory::Change> read();
  // Does nothing while no language model is set.
  void print_estimate(bool json);

  // For a terminal: a line for each judge that read() asked.
  const std::vector<std::string>& summary() const { return summary_; }

 private:
  std::vector<memory::Change> read_locally();
  std::vector<memory::Change> ask_the_model();
  bool goes_on(std::string_view judge, std::uint64_t pending);
  void report(Problem problem);

  cli::Tool& tool_;
  bool dry_run_;
  std::optional<llm::Settings> settings_;
  std::unique_ptr<llm::Model> model_;
  std::vector<std::string> summary_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::uint64_t told_pending_ = 0;
};

// --allow-model
void allow_model(cli::Tool& tool);

}  // namespace om
