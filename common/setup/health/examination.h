// The state shared by the checks that examine() runs.
#pragma once

#include <chrono>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/setup/health/report.h"
#include "common/setup/install/installation.h"
#include "common/setup/install/jobs.h"
#include "common/setup/install/receipt.h"
#include "common/store/config/config.h"

namespace om::health {

// Work that has waited this long is overdue, since the schedule runs at least once an hour.
constexpr std::chrono::minutes kOverdue{75};

// When a source was used.
struct Activity {
  std::set<std::chrono::sys_days> days;
  Time last_here;  // The newest turn that this device stored.
};

struct Examination {
  const setup::Installation& installation;
  const Store& store;
  Config config{Path()};  // Empty if the file is broken.
  Report report;

  std::map<std::string, Activity> activity;
  std::vector<cli::LogEntry> log;
  setup::Receipt receipt;
  std::vector<setup::FoundJob> jobs;

  void problem(Issue issue);
  void note(Issue issue) { report.notes.push_back(std::move(issue)); }
  // Adds a problem whose command opens the file in an editor, if `found` names a file.
  void problem_in_file(std::string subject, const Problem& found);

  std::string advice(std::string_view tool, const setup::Words& arguments = {}) const {
    return installation.advice(tool, arguments);
  }
  std::string ago(Time time) const { return describe(report.time - time); }
};

Time modified(const Stamp& stamp);

// The checks, in the order in which they run. Each may throw Error.
void count_records(Examination& exam);
void measure_store(Examination& exam);
void examine_dream(Examination& exam);
void examine_embeddings(Examination& exam);
void examine_judge(Examination& exam);
void examine_model(Examination& exam);
void examine_schedule(Examination& exam);
void examine_backups(Examination& exam);
void examine_assistants(Examination& exam);
void examine_capture(Examination& exam);
void examine_browser(Examination& exam);
void examine_sources(Examination& exam);

}  // namespace om::health
