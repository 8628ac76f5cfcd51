// What the parts of examine() share.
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

// Work that has waited this long is not merely waiting for the schedule, whose longest step is an hour.
constexpr std::chrono::minutes kOverdue{75};

// When a source's turns were said.
struct Activity {
  std::set<std::chrono::sys_days> days;
  Time last_here;  // Of those that this device stored.
};

struct Examination {
  const setup::Installation& installation;
  const Store& store;
  Config config{Path()};  // Sets nothing if the file is broken.
  Report report;

  std::map<std::string, Activity> activity;
  std::vector<cli::LogEntry> log;
  setup::Receipt receipt;
  std::vector<setup::FoundJob> jobs;

  void problem(Issue issue);
  void note(Issue issue) { report.notes.push_back(std::move(issue)); }
  // With the command to edit the file, if it names one.
  void problem_in_file(std::string subject, const Problem& found);

  std::string advice(std::string_view tool, const setup::Words& arguments = {}) const {
    return installation.advice(tool, arguments);
  }
  std::string ago(Time time) const { return describe(report.time - time); }
};

Time modified(const Stamp& stamp);

// In the order in which they are run. Each may throw Error.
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
void examine_sources(Examination& exam);

}  // namespace om::health
