// Checks that om-capture runs, gets traffic, is trusted, and can parse the chats that it sees.
#include <algorithm>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "common/setup/health/examination.h"
#include "common/store/files/capture_files.h"
#include "common/wire/services.h"

namespace om::health {
namespace {

bool is_paused(const Examination& exam) {
  const json::Document pauses(read_file_if_exists(capture::pauses_path(exam.store)).value_or(""));
  return std::ranges::any_of(pauses.root().items(), [&](json::Value pause) {
    return parse_time(pause["until"].str()).value_or(Time::max()) > exam.report.time;
  });
}

// Returns when the oldest file was last written.
Time measure_spool(Examination& exam) {
  Time oldest = exam.report.time;
  for (const std::string& name : list_directory(exam.store.spool())) {
    const Stamp stamp = stamp_of(exam.store.spool() / name).value_or(Stamp{});
    exam.report.capture.spool_bytes += stamp.size;
    if (stamp.size > 0) oldest = std::min(oldest, modified(stamp));
  }
  return oldest;
}

// Returns the source for the host that one of the proxy's warnings names.
std::string source_at(std::string_view place) {
  const std::string address = "https://" + std::string(place);
  const auto* site = std::ranges::find_if(
      wire::kSites, [&](const wire::Site& each) { return address.starts_with(each.origin); });
  return site == wire::kSites.end() ? "" : std::string(site->source);
}

// A single chat may fail for its own reasons, but several in a row mean that the site has changed its format.
void read_warnings(Examination& exam) {
  constexpr std::uint64_t kFailuresToReport = 3;
  Counts failures;
  for (const cli::LogEntry& entry : exam.log) {
    if (entry.tool != "om-capture" || entry.severity == Severity::kNote) continue;
    const LastError last_error{
        entry.time, om::describe(Problem{.file = entry.problem.file, .cause = entry.problem.cause})};
    exam.report.capture.last_error = last_error;
    const std::string name = source_at(entry.problem.file);
    if (name.empty()) continue;
    Source& source = exam.report.sources[name];
    source.last_error = last_error;
    const bool is_current =
        source.last_success < entry.time && exam.report.time - entry.time < std::chrono::weeks(1);
    if (!is_current || ++failures[name] != kFailuresToReport) continue;
    source.has_stopped = true;
    exam.problem({"source." + name, name + ": " + last_error.message,
                  exam.advice("om-parse", {"EXPORT"}) + " | " + exam.advice("om-score", {"--quiet"}),
                  entry.problem.remedy});
  }
}

}  // namespace

void examine_capture(Examination& exam) {
  Capture& capture = exam.report.capture;
  const setup::FoundJob* service = job_running(exam.jobs, exam.installation, "om-capture");
  capture.starts_at_login = service != nullptr;
  if (service == nullptr && !stamp_of(capture::capture_directory(exam.store))) return;

  const auto running = setup::running_address(exam.store);
  capture.address = running ? running->text() : "";
  capture.is_paused = is_paused(exam);
  capture.trusted = trusted_by(exam.installation);
  const Time spooled = measure_spool(exam);
  read_warnings(exam);
  const std::string pac = setup::pac_url(running ? *running : setup::configured_address(exam.config));
  setup::Words unrouted;
  for (const setup::Route& route : setup::read_routes())
    (route.leads_to(pac) ? capture.routed : unrouted).push_back(route.title());

  const std::string set_up = exam.advice("om-init", {"--capture"});
  const std::string start =
      service != nullptr && service->is_by_init
          ? setup::shell_line(setup::Unit(exam.installation, service->manager, "capture").restart_command())
          : exam.advice("om-capture") + " | " + exam.advice("om-score");
  if (const auto missing = service != nullptr ? setup::missing_tool(service->words) : std::nullopt) {
    exam.problem({"capture", "the service runs " + *missing + ", which is not there", set_up});
  } else if (!running && (capture.starts_at_login || !capture.routed.empty())) {
    exam.problem({"capture", "om-capture is not running, so chats in the browser are not recorded", start,
                  capture.last_error ? "its last message was: " + capture.last_error->message : ""});
  } else if (running && exam.report.time - spooled > kOverdue) {
    exam.problem({"capture", "captured turns have waited " + exam.ago(spooled) + " for om-score", start,
                  "they are safe, and are stored when om-capture starts again"});
  }
  if (!capture.routed.empty() && capture.trusted.empty()) {
    exam.problem({"capture", "browsers are sent to om-capture, but nothing trusts its CA",
                  exam.advice("om-capture", {"--trust"})});
  }
  if (!exam.receipt.pac.empty() && !unrouted.empty()) {
    exam.problem(
        {"capture", join(unrouted, ", ") + ": the proxy setting does not lead to om-capture", set_up});
  }
  if (capture.is_paused)
    exam.note({"capture", "recording is paused", exam.advice("om-capture", {"--resume"})});
}

}  // namespace om::health
