#include "tools/om-capture/record/recorder.h"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

#include "common/base/json/writer.h"
#include "common/store/files/capture_files.h"
#include "common/wire/renaming.h"
#include "common/wire/services.h"

namespace om::capture {

// Filled in by the relay's thread, and after that used only by the worker.
struct Recorder::Watched {
  std::string method;
  std::string place;  // Host and path, without the query, which may contain a key.
  std::optional<wire::Exchange> exchange;
  std::size_t turns = 0;
  std::string outcome;
};

Recorder::Tap::Tap(Recorder& recorder, wire::Request request)
    : recorder_(recorder), host_(request.url.address.host) {
  const wire::Endpoint* endpoint = wire::find_endpoint(request);
  if (endpoint == nullptr && !recorder.settings_.verbose) return;
  watched_ = std::make_shared<Watched>();
  watched_->method = request.method;
  watched_->place = request.url.authority().append(request.url.path());
  if (endpoint == nullptr) return;
  if (wire::is_from_foreign_page(request)) {
    watched_->outcome = "not recorded: another site's page sent it";
    return;
  }
  decodes_ = true;
  for (const auto secret : {"authorization", "cookie", "x-api-key", "x-goog-api-key"})
    request.headers.remove(secret);
  request.url.target.resize(request.url.path().size());
  recorder.worker_.post([&recorder, watched = watched_, endpoint, request = std::move(request)]() mutable {
    watched->exchange.emplace(
        *endpoint, std::move(request), recorder.shared_,
        [&recorder, &owner = *watched](wire::Finding finding) { recorder.take(owner, std::move(finding)); });
  });
}

Recorder::Tap::~Tap() {
  if (!watched_) return;
  recorder_.worker_.post([&recorder = recorder_, watched = std::move(watched_), status = status_] {
    if (watched->exchange) watched->exchange->finish();
    watched->exchange.reset();
    if (!recorder.settings_.verbose) return;
    if (watched->turns > 0)
      watched->outcome = fmt::format("{} turn{}", watched->turns, watched->turns == 1 ? "" : "s");
    recorder.note(fmt::format("{} {}: {}, {}", watched->method, watched->place,
                              status == 0 ? "no answer" : std::to_string(status),
                              watched->outcome.empty() ? "relayed" : watched->outcome));
  });
}

void Recorder::Tap::request_data(std::string_view bytes) { copy(&wire::Exchange::request_data, bytes); }

void Recorder::Tap::request_end() {
  if (decodes_) recorder_.worker_.post([watched = watched_] { watched->exchange->request_end(); });
}

void Recorder::Tap::response_head(int status, const Headers& headers) {
  status_ = status;
  // Usually the page itself is challenged, before any chat request.
  if (wire::is_challenge(headers)) {
    recorder_.warn({.cause = host_ + " answered with a bot challenge, which was passed on unchanged",
                    .remedy = fmt::format("if it keeps coming, restart with --tunnel {} and give om-parse "
                                          "that site's export or a HAR file",
                                          host_)});
  }
  if (decodes_)
    recorder_.worker_.post(
        [watched = watched_, status, headers] { watched->exchange->response_head(status, headers); });
}

void Recorder::Tap::response_data(std::string_view bytes) { copy(&wire::Exchange::response_data, bytes); }

void Recorder::Tap::copy(void (wire::Exchange::*read)(std::string_view), std::string_view bytes) {
  if (!decodes_) return;
  if (recorder_.worker_.is_swamped()) {
    decodes_ = false;
    recorder_.worker_.post(
        [watched = watched_] { watched->exchange->give_up("decoding fell too far behind the traffic"); });
    return;
  }
  recorder_.worker_.post(
      [watched = watched_, read, time = now(), copied = std::string(bytes)] {
        watched->exchange->set_time(time);
        (*watched->exchange.*read)(copied);
      },
      bytes.size(), Worker::Priority::kLater);
}

Recorder::Recorder(const Store& store, const Config& config, const Settings& settings,
                   Diagnostics& diagnostics)
    : settings_(settings),
      diagnostics_(diagnostics),
      config_file_(config.file()),
      redactor_(config),
      privacy_(store, settings.records_temporary),
      spool_(store.spool(), settings.spool_bytes, STDOUT_FILENO, diagnostics),
      worker_([this] {
        retry_waiting();
        if (!lines_.empty()) spool_.add(std::exchange(lines_, {}));
      }) {}

Recorder::~Recorder() {
  worker_.post([] {});
}

void Recorder::retry_waiting() {
  try {
    if (!waiting_.empty()) catch_up_with_settings();
  } catch (const Error&) {
    return;  // The error was reported when each turn started to wait.
  }
}

void Recorder::warn(Problem problem) {
  const Time* last = warned_.find(problem.cause);
  if ((last != nullptr && now() - *last < std::chrono::minutes(1)) || worker_.is_swamped()) return;
  warned_.put(problem.cause, now(), 0);
  worker_.post([this, problem = std::move(problem)] { diagnostics_.warning(problem); });
}

void Recorder::log(std::string line) {
  if (settings_.verbose && !worker_.is_swamped())
    worker_.post([this, line = std::move(line)] { note(line); });
}

// Redacts the line first, since even a path can contain a secret.
void Recorder::note(std::string line) {
  redactor_.redact(line);
  diagnostics_.note(line);
}

void Recorder::take(Watched& watched, wire::Finding finding) {
  try {
    if (const auto reason = privacy_.withholds(finding, watched.exchange->request().time)) {
      watched.outcome = "not recorded: " + *reason;
    } else if (!finding.is_turn()) {
      watched.outcome = "no turn: " + finding.reason;
      explain(watched, finding);
    } else if (finding.may_be_temporary && !settings_.records_temporary) {
      watched.outcome = "not recorded: it may be a temporary chat";
      if (!std::exchange(has_told_of_doubt_, true)) diagnostics_.warning(wire::doubtful_format_problem());
    } else {
      record(watched, std::move(finding));
    }
  } catch (const Error& error) {
    watched.outcome = "not recorded";
    diagnostics_.error(error.problem());
  }
}

void Recorder::record(Watched& watched, wire::Finding finding) {
  constexpr std::size_t kMostWaiting = 1000;
  std::optional<Exclusions> exclusions;
  try {
    exclusions = catch_up_with_settings();
  } catch (const Error&) {
    if (waiting_.size() < kMostWaiting) waiting_.push_back(std::move(finding));
    throw;
  }
  if (keep(std::move(finding), *exclusions)) {
    ++watched.turns;
  } else {
    watched.outcome = "not recorded: an excluded project";
  }
}

// Called for each turn, so that new exclusions and redaction patterns apply without a restart.
Exclusions Recorder::catch_up_with_settings() {
  const Config config(config_file_);
  Exclusions exclusions(config);
  redactor_ = Redactor(config);
  for (wire::Finding& finding : std::exchange(waiting_, {})) keep(std::move(finding), exclusions);
  return exclusions;
}

bool Recorder::keep(wire::Finding finding, const Exclusions& exclusions) {
  Turn& turn = finding.turn;
  const Project project = project_at(finding.folder);
  const bool may_be_anywhere = finding.is_from_agent && finding.folder.empty();
  if (may_be_anywhere ? !exclusions.empty() : exclusions.covers(finding.folder, project)) return false;
  turn.project = project.root;
  turn.repo = project.repo;
  turn.profile = settings_.profile;
  const Turn given = turn;
  if (redactor_.redact(turn, dialogues_.follow(turn).value_or(Asked::kNothing)))
    wire::rename_by_redacted_words(turn, given);
  if (turn.id.empty()) turn.id = derive_id(turn);
  json::Writer out;
  write_json(out, turn);
  lines_.append(out.take()).push_back('\n');
  return true;
}

void Recorder::explain(const Watched& watched, const wire::Finding& finding) {
  Problem problem{.file = watched.place, .cause = "no turn: " + finding.reason};
  if (finding.verdict == wire::Verdict::kNothing) {
    problem.remedy =
        "if this was an ordinary chat, the service may have changed its format: give om-parse its "
        "export or a HAR file, and see onememory-wire(7)";
  } else if (finding.verdict != wire::Verdict::kFailed) {
    return;
  }
  redactor_.redact(problem.file);
  diagnostics_.warning(problem);
}

}  // namespace om::capture
