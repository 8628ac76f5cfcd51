// Checks that each source still delivers turns. A source can stop silently in three ways: nothing reads its
// files, their format changes, or they move.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/setup/health/examination.h"
#include "common/store/files/checkpoints.h"
#include "common/wire/services.h"

namespace om::health {
namespace {

using std::chrono::days;

struct Reading {
  std::string source;
  std::string error;
  std::uint64_t records = 0;
};
using Readings = std::map<std::string, Reading>;  // By path.

void take_checkpoint(json::Value checkpoint, Readings& readings) {
  readings[std::string(checkpoint["path"].str())] = {
      std::string(checkpoint["source"].str("unknown")), std::string(checkpoint["error"].str()),
      static_cast<std::uint64_t>(checkpoint["turns"].integer().value_or(0))};
}

// Runs om-parse to count the unread turns. That saves no checkpoint, because om-score does not get the
// output.
void add_what_is_new(Examination& exam, Readings& readings) {
  constexpr std::string_view kCheckpoint = R"({"v":1,"kind":"checkpoint")";
  std::string line;
  const auto take = [&](std::string_view output) {
    for (bool goes_on = true; const std::string_view piece : split(output, '\n')) {
      if (!std::exchange(goes_on, false)) {
        if (line.starts_with(kCheckpoint)) take_checkpoint(json::Document(line).root(), readings);
        line.clear();
      }
      line += piece;
    }
  };
  const setup::Ended ended = setup::run({.words = exam.installation.command("om-parse"),
                                         .variables = {"ONEMEMORY_LOG_LEVEL=off"},
                                         .take_output = take});
  if (ended.ok() || std::ranges::count(exam.report.problems, "config", &Issue::subject) > 0) return;
  exam.problem({"source", "om-parse fails: " + abbreviate(squeeze(ended.err), 300),
                exam.advice("om-parse") + " >/dev/null"});
}

std::string reading_command(const Examination& exam, const setup::Words& arguments = {}) {
  return exam.advice("om-parse", arguments) + " | " + exam.advice("om-score", {"--quiet"});
}

void stopped(Examination& exam, const std::string& name, std::string message, std::string command,
             std::string hint) {
  if (std::exchange(exam.report.sources[name].has_stopped, true)) return;
  exam.problem({"source." + name, name + ": " + std::move(message), std::move(command), std::move(hint)});
}

bool is_turned_off(const Examination& exam, const std::string& name) {
  const json::Value setting = exam.config.root()["sources"][name];
  return setting.is_false() || setting["enabled"].is_false();
}

void examine_files(Examination& exam) {
  Readings readings;
  scan_checkpoints(exam.store,
                   [&](std::string_view, json::Value saved) { take_checkpoint(saved, readings); });
  std::erase_if(readings, [](const auto& reading) { return reading.second.error.empty(); });
  for (auto& [path, reading] : readings) reading.records = 0;
  if (exam.installation.has("om-parse")) add_what_is_new(exam, readings);

  std::map<std::string, Time> unread_since;
  std::map<std::string, std::string> failed_files;
  for (const auto& [path, reading] : readings) {
    struct stat status {};
    if ((reading.records == 0 && reading.error.empty()) || ::stat(path.c_str(), &status) != 0) continue;
    const Time time = modified(Stamp::from(status));
    Source& source = exam.report.sources[reading.source];
    source.unread += reading.records;
    if (reading.records > 0) {
      Time& since = unread_since.emplace(reading.source, time).first->second;
      since = std::min(since, time);
    }
    if (!reading.error.empty() && (!source.last_error || source.last_error->time < time)) {
      source.last_error = {time, setup::short_name(path) + ": " + reading.error};
      failed_files[reading.source] = path;
    }
  }

  for (const auto& [name, path] : failed_files) {
    const Source& source = exam.report.sources[name];
    if (source.last_success > source.last_error->time || is_turned_off(exam, name)) continue;
    stopped(exam, name, source.last_error->message, reading_command(exam, {path}),
            "that shows the whole error; a format that has changed needs a newer OneMemory");
  }
  for (const auto& [name, since] : unread_since) {
    if (exam.report.time - since <= kOverdue) continue;
    stopped(exam, name,
            fmt::format("{} been unread for up to {}",
                        counted(exam.report.sources[name].unread, "turn has", "turns have"), exam.ago(since)),
            reading_command(exam),
            exam.report.schedule.manager.empty()
                ? ""
                : "the schedule should have done it: is " + exam.report.schedule.manager + " running?");
  }
}

// Returns how long a silence would be unusual for this source, or nothing if it was not in regular use.
std::optional<days> unusual_silence(const Activity& activity) {
  constexpr std::ptrdiff_t kRegularDays = 5;
  const auto first = activity.days.lower_bound(*activity.days.rbegin() - days(28));
  if (std::distance(first, activity.days.end()) < kRegularDays) return std::nullopt;
  days longest_gap{0};
  for (auto day = first; std::next(day) != activity.days.end(); ++day)
    longest_gap = std::max(longest_gap, *std::next(day) - *day);
  return std::max(days(7), 3 * longest_gap);
}

// A silence is a problem only if other sources are still active, which rules out a holiday. After 90 days it
// is assumed that the user has stopped using the source.
void examine_silences(Examination& exam) {
  constexpr days kGivenUp{90};
  Time last_of_all;
  for (const auto& [name, source] : exam.report.sources) {
    last_of_all = std::max(last_of_all, std::min(source.last_success.value_or(Time()), exam.report.time));
  }
  for (const auto& [name, activity] : exam.activity) {
    const Source& source = exam.report.sources[name];
    const auto limit = unusual_silence(activity);
    const Time last = *source.last_success;
    const Time::duration silence = exam.report.time - last;
    if (!limit || silence <= *limit || source.has_stopped || source.unread > 0 || is_turned_off(exam, name))
      continue;
    const std::string message = fmt::format("no turn for {}, after regular use", exam.ago(last));
    if (last_of_all - last <= *limit || silence > kGivenUp) {
      exam.note({"source." + name, fmt::format("{}: {}", name, message)});
      continue;
    }
    const std::vector<setup::Client> clients = setup::all_clients();
    const bool keeps_files =
        name == "openclaw" || name == "aider" || std::ranges::count(clients, name, &setup::Client::name) > 0;
    const bool is_site = std::ranges::count(wire::kSites, name, &wire::Site::source) > 0;
    stopped(exam, name, message,
            keeps_files ? reading_command(exam, {"--all", "--source", name})
                        : exam.advice("om-init", {is_site ? "--browser" : "--capture"}),
            fmt::format(R"({}; if you have stopped using it, add "source.{}" to status.ignore)",
                        keeps_files ? "if its history has moved, set sources." + name + ".paths"
                                    : "or import a newer export",
                        name));
  }
}

}  // namespace

void examine_sources(Examination& exam) {
  examine_files(exam);
  examine_silences(exam);
}

}  // namespace om::health
