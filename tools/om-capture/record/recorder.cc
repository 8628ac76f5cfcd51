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
struct Recorder::Recording {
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
  recording_ = std::make_shared<Recording>();
  recording_->method = request.method;
  recording_->place = request.url.authority().append(request.url.path());
  if (endpoint == nullptr) return;
  if (wire::is_from_foreign_page(request)) {
    recording_->outcome = "not recorded: another site's page sent it";
    return;
  }
  decodes_ = true;
  for (const auto secret : {"authorization", "cookie", "x-api-key", "x-goog-api-key"})
    request.headers.remove(secret);
  request.url.target.resize(request.url.path().size());
  recorder.worker_.post(
      [&recorder, recording = recording_, endpoint, request = std::move(request)]() mutable {
        recording->exchange.emplace(*endpoint, std::move(request), recorder.shared_,
                                    [&recorder, &owner = *recording](wire::DecodeResult result) {
                                      recorder.take(owner, std::move(result));
                                    });
      });
}

Recorder::Tap::~Tap() {
  if (!recording_) return;
  recorder_.worker_.post([&recorder = recorder_, recording = std::move(recording_), status = status_] {
    if (recording->exchange) recording->exchange->finish();
    recording->exchange.reset();
    if (!recorder.settings_.verbose) return;
    if (recording->turns > 0)
      recording->outcome = fmt::format("{} turn{}", recording->turns, recording->turns == 1 ? "" : "s");
    recorder.note(fmt::format("{} {}: {}, {}", recording->method, recording->place,
                              status == 0 ? "no answer" : std::to_string(status),
                              recording->outcome.empty() ? "relayed" : recording->outcome));
  });
}

void Recorder::Tap::request_data(std::string_view bytes) { copy(&wire::Exchange::request_data, bytes); }

void Recorder::Tap::request_end() {
  if (decodes_) recorder_.worker_.post([recording = recording_] { recording->exchange->request_end(); });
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
        [recording = recording_, status, headers] { recording->exchange->response_head(status, headers); });
}

void Recorder::Tap::response_data(std::string_view bytes) { copy(&wire::Exchange::response_data, bytes); }

void Recorder::Tap::copy(void (wire::Exchange::*read)(std::string_view), std::string_view bytes) {
  if (!decodes_) return;
  if (recorder_.worker_.is_overloaded()) {
    decodes_ = false;
    recorder_.worker_.post([recording = recording_] {
      recording->exchange->give_up("decoding fell too far behind the traffic");
    });
    return;
  }
  recorder_.worker_.post(
      [recording = recording_, read, time = now(), copied = std::string(bytes)] {
        recording->exchange->set_time(time);
        (*recording->exchange.*read)(copied);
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
    if (!waiting_.empty()) reload_settings();
  } catch (const Error&) {
    return;  // The error was reported when each turn started to wait.
  }
}

void Recorder::warn(Problem problem) {
  const Time* last = warned_.find(problem.cause);
  if ((last != nullptr && now() - *last < std::chrono::minutes(1)) || worker_.is_overloaded()) return;
  warned_.put(problem.cause, now(), 0);
  worker_.post([this, problem = std::move(problem)] { diagnostics_.warning(problem); });
}

void Recorder::log(std::string line) {
  if (settings_.verbose && !worker_.is_overloaded())
    worker_.post([this, line = std::move(line)] { note(line); });
}

// Redacts the line first, since even a path can contain a secret.
void Recorder::note(std::string line) {
  redactor_.redact(line);
  diagnostics_.note(line);
}

void Recorder::take(Recording& recording, wire::DecodeResult result) {
  try {
    if (const auto reason = privacy_.reason_to_skip(result, recording.exchange->request().time)) {
      recording.outcome = "not recorded: " + *reason;
    } else if (!result.is_turn()) {
      recording.outcome = "no turn: " + result.reason;
      explain(recording, result);
    } else if (result.may_be_temporary && !settings_.records_temporary) {
      recording.outcome = "not recorded: it may be a temporary chat";
      if (!std::exchange(has_warned_of_incognito_, true))
        diagnostics_.warning(wire::unmarked_incognito_problem());
    } else {
      record(recording, std::move(result));
    }
  } catch (const Error& error) {
    recording.outcome = "not recorded";
    diagnostics_.error(error.problem());
  }
}

void Recorder::record(Recording& recording, wire::DecodeResult result) {
  constexpr std::size_t kMostWaiting = 1000;
  std::optional<Exclusions> exclusions;
  try {
    exclusions = reload_settings();
  } catch (const Error&) {
    if (waiting_.size() < kMostWaiting) waiting_.push_back(std::move(result));
    throw;
  }
  if (keep(std::move(result), *exclusions)) {
    ++recording.turns;
  } else {
    recording.outcome = "not recorded: an excluded project";
  }
}

// Called for each turn, so that new exclusions and redaction patterns apply without a restart.
Exclusions Recorder::reload_settings() {
  const Config config(config_file_);
  Exclusions exclusions(config);
  redactor_ = Redactor(config);
  for (wire::DecodeResult& result : std::exchange(waiting_, {})) keep(std::move(result), exclusions);
  return exclusions;
}

bool Recorder::keep(wire::DecodeResult result, const Exclusions& exclusions) {
  Turn& turn = result.turn;
  const Project project = project_at(result.folder);
  const bool may_be_anywhere = result.is_from_agent && result.folder.empty();
  if (may_be_anywhere ? !exclusions.empty() : exclusions.covers(result.folder, project)) return false;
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

void Recorder::explain(const Recording& recording, const wire::DecodeResult& result) {
  Problem problem{.file = recording.place, .cause = "no turn: " + result.reason};
  if (result.kind == wire::ResultKind::kUnreadable) {
    problem.remedy =
        "if this was an ordinary chat, the service may have changed its format: give om-parse its "
        "export or a HAR file, and see onememory-wire(7)";
  } else if (result.kind != wire::ResultKind::kFailed) {
    return;
  }
  redactor_.redact(problem.file);
  diagnostics_.warning(problem);
}

}  // namespace om::capture
