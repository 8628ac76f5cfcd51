// The store's config, the first import, and what came of it.
#include <fmt/core.h>

#include <algorithm>

#include "common/base/strings.h"
#include "common/base/utf8.h"
#include "common/health/health.h"
#include "common/os/files.h"
#include "common/recall/recall.h"
#include "common/recall/search.h"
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
      throw Error("it stopped", "mend what it reports, and run om-init again");
  };
  stage("reading your history...", tools.script("om-parse") + " | " + tools.script("om-score", {"--quiet"}));
  stage("distilling memories...", tools.script("om-dream", {"--no-model"}) + " >/dev/null");
}

// The newest of each category in turn, so that a few lines show the breadth of what is known.
std::vector<Memory> sample_of_memories(Tool& tool) {
  constexpr std::size_t kMost = 10;
  return Recall(tool.store(), tool.config(), tool.diagnostics()).read([&](const Shelves& shelves) {
    std::vector<std::vector<Hit>> by_category;
    by_category.reserve(kCategoryNames.size());
    for (const std::string_view name : kCategoryNames) {
      by_category.push_back(
          search(shelves,
                 {.filter = {.turns = false, .profile = tool.profile(), .categories = {parse_category(name)}},
                  .limit = kMost}));
    }
    std::vector<Memory> sample;
    for (std::size_t rank = 0; rank < kMost; ++rank) {
      for (const std::vector<Hit>& hits : by_category) {
        if (rank < hits.size() && sample.size() < kMost) sample.push_back(*hits[rank].memory());
      }
    }
    std::ranges::stable_sort(sample, {}, &Memory::category);
    return sample;
  });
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
  // It is gone already if an earlier run was killed here.
  const auto config = read_file_if_exists(plan.store().config());
  if (!plan.receipt.made_config || (config && *config != kFirstConfig)) return;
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

void print_what_was_learnt(Plan& plan) {
  Output& out = plan.tool.output();
  const health::Report report = health::count(plan.installation);
  const std::uint64_t memories = health::total(report.memories_by_category);
  if (report.turns == 0 && memories == 0) {
    out.line(
        "\nNo history was found, so the memory starts with your next chat. An export of a chat site is read "
        "by");
    return out.line(
        printable_line(fmt::format("  {} | {}", plan.installation.advice("om-parse", {"EXPORT.zip"}),
                                   plan.installation.advice("om-score", {"--quiet"}))));
  }
  std::vector<std::string> sources;
  for (const auto& [name, source] : report.sources) {
    if (source.turns > 0) sources.push_back(fmt::format("{} {}", name, source.turns));
  }
  const std::vector<Memory> sample = sample_of_memories(plan.tool);
  out.line("\n" + printable_line(fmt::format("Learnt {} from {}{}{}", counted(memories, "memory", "memories"),
                                             counted(report.turns, "turn"),
                                             sources.empty() ? "" : " (" + join(sources, ", ") + ")",
                                             sample.empty() ? "." : ":")));
  for (const Memory& memory : sample)
    out.line(fmt::format("  {:15}  {}", name_of(memory.category), printable_line(memory.text)));
  if (memories > sample.size()) {
    out.line(printable_line("  ... and the rest: " +
                            plan.installation.advice("om-grep", {"--memories", "--limit", "0"})));
  }
}

}  // namespace om::init
