// om-init --judge: choosing who decides what is worth keeping. See onememory-models(7).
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

// After an import, unless a judge is set. Without `questions` it only prints the command.
void propose_judge(const Plan& plan, cli::Questions* questions);

// What the text of a config would be after plan_undoing_judge().
std::string config_without_judge(const std::string& config);

}  // namespace om::init
