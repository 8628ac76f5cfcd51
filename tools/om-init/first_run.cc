// Writes the first config.json, and imports the user's history.
#include "common/base/json/document.h"
#include "common/base/os/files.h"
#include "common/base/os/text_file.h"
#include "tools/om-init/judge.h"
#include "tools/om-init/plan.h"

namespace om::init {
namespace {

// The settings that people change first, at their defaults.
constexpr std::string_view kFirstConfig = R"({
  "_help": "man onememory-config",
  "exclude_projects": [],
  "schedule": {"every_minutes": 5, "backup": true},
  "log": {"level": "warning"}
}
)";

// om-parse draws its own progress on a terminal.
void import_history(Plan& plan) {
  const setup::Installation& tools = plan.installation;
  const auto stage = [&](std::string_view what, const std::string& script) {
    plan.tool.diagnostics().note(what);
    if (!setup::run_attended({"/bin/sh", "-c", script}))
      throw Error("it stopped", "fix what it reports, and run om-init again");
  };
  stage("reading your history...", tools.script("om-parse") + " | " + tools.script("om-score", {"--quiet"}));
  stage("distilling memories...", tools.script("om-dream", {"--no-model"}) + " >/dev/null");
}

}  // namespace

void plan_config(Plan& plan) {
  if (stamp_of(plan.store().config())) return;
  plan.steps.push_back(
      {.title = "Settings: " + setup::short_name(plan.store().config()) + " (new)", .run = [&plan] {
         plan.receipt.made_config = true;
         plan.save_receipt();
         replace_file(plan.store().config(), kFirstConfig);
       }});
}

void plan_undoing_config(Plan& plan) {
  // The file is already gone if an earlier run was killed during this step.
  const auto config = read_text_if_exists(plan.store().config());
  const auto is_unedited = [](const std::string& text) {
    return json::Document(text).root().is_object() && config_without_judge(text) == kFirstConfig;
  };
  if (!plan.receipt.made_config || (config && !is_unedited(*config))) return;
  plan.steps.push_back(
      {.title = "Settings: " + setup::short_name(plan.store().config()) + " (never edited; removed)",
       .run = [&plan] {
         remove_file(plan.store().config());
         plan.receipt.made_config = false;
         plan.save_receipt();
       }});
}

void plan_import(Plan& plan) {
  if (plan.skips("import")) return;
  plan.steps.push_back({.title = "Import",
                        .details = {"What is new in your assistants' histories is read into " +
                                        setup::short_name(plan.store().root()) + ".",
                                    "To keep projects out, list them under exclude_projects first."},
                        .run = [&plan] { import_history(plan); }});
}

}  // namespace om::init
