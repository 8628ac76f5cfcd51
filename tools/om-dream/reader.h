// The language model's part in a run of om-dream. Whatever goes wrong with it is a warning: the turns stay
// pending, and the rules run all the same.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "common/cli/tool.h"
#include "common/model/consult.h"

namespace om {

class ModelReader {
 public:
  // Names at once what keeps the model from being asked, such as a missing key.
  ModelReader(Tool& tool, bool dry_run);

  // Both do nothing while no model is set.
  std::vector<Change> read();
  void print_estimate(bool json);

  // For a terminal; empty unless read() asked the model.
  const std::string& summary() const { return summary_; }

 private:
  void report(Problem problem);

  Tool& tool_;
  bool dry_run_;
  std::optional<model::Settings> settings_;
  std::unique_ptr<model::Model> model_;
  std::string summary_;
};

// --allow-model
void allow_model(Tool& tool);

}  // namespace om
