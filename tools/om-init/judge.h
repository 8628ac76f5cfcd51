// om-init --judge: chooses the judge, which decides what is worth keeping. See onememory-models(7).
#pragma once

#include <string>
#include <vector>

#include "common/cli/question.h"
#include "tools/om-init/plan.h"

namespace om::init {

std::vector<std::string> judge_names();

// `operand` is the local judge's folder or an assistant's model, or empty.
void set_up_judge(cli::Tool& tool, const Options& options, const std::string& name,
                  const std::string& operand);

// Proposes a judge after the import, unless one is set. If `questions` is null, only prints the command.
void propose_judge(const Plan& plan, cli::Questions* questions);

// Returns the text that `config` would have after plan_undoing_judge().
std::string config_without_judge(const std::string& config);

}  // namespace om::init
