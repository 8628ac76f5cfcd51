#include "common/cli/log.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <utility>

#include "common/base/json/writer.h"
#include "common/base/os/files.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/store/config/config.h"
#include "common/store/redact/redact.h"

namespace om::cli {
namespace {

constexpr std::array kSeverities{Severity::kError, Severity::kWarning, Severity::kNote};
constexpr std::size_t kMostFieldBytes = 1000;

Path log_folder(const Store& store) { return store.local() / "log"; }
Path older_log_file(const Store& store) { return log_folder(store) / "messages.1.ndjson"; }
Path success_file(const Store& store, const std::string& tool) {
  return log_folder(store) / (tool + ".success");
}
Path error_file(const Store& store, const std::string& tool) { return log_folder(store) / (tool + ".error"); }

std::optional<Severity> severity_named(std::string_view name) {
  const auto* found = std::ranges::find(kSeverities, name, [](Severity each) { return name_of(each); });
  return found == kSeverities.end() ? std::nullopt : std::optional(*found);
}

std::optional<LogEntry> read_entry(std::string_view line) {
  const json::Document document(line);
  const json::Value entry = document.root();
  const auto time = parse_time(entry["time"].str());
  const auto severity = severity_named(entry["level"].str());
  if (!time || !severity) return std::nullopt;
  return LogEntry{*time,
                  std::string(entry["tool"].str()),
                  *severity,
                  {.file = std::string(entry["file"].str()),
                   .line = static_cast<std::uint64_t>(entry["line"].integer().value_or(0)),
                   .cause = std::string(entry["message"].str()),
                   .remedy = std::string(entry["hint"].str())}};
}

// --store may name any folder, and a tool must not create files in one that is not a store.
bool exists(const Store& store) { return stamp_of(store.local()) || stamp_of(store.config()); }

}  // namespace

std::string_view name_of(Severity severity) {
  return severity == Severity::kError ? "error" : severity == Severity::kWarning ? "warning" : "info";
}

Path log_file(const Store& store) { return log_folder(store) / "messages.ndjson"; }

Log::Log(Store store, std::string tool)
    : store_(std::move(store)), tool_(std::move(tool)), most_bytes_(kMiB) {}
Log::~Log() = default;

// Errors in the config must be logged too, so a setting that cannot be read keeps its default.
void Log::read_settings() {
  if (std::exchange(has_settings_, true)) return;
  if (environment(variable_for("log.level")) == "off") least_.reset();
  try {
    const Config config(store_.config());
    redactor_ = std::make_unique<Redactor>(config);
    const std::string level = config.text("log.level").value_or("");
    if (level == "off" || severity_named(level)) least_ = severity_named(level);
    if (const auto size = config.number("log.size_kib"); size >= 16 && size <= 1e6) {
      most_bytes_ = static_cast<std::uint64_t>(*size) * kKiB;
    }
  } catch (const Error&) {
    if (!redactor_) redactor_ = std::make_unique<Redactor>();
  }
}

std::string Log::line_for(Severity severity, Problem problem) {
  for (std::string* text : {&problem.file, &problem.cause, &problem.remedy}) {
    redactor_->redact(*text);
    *text = printable_line(clip(*text, kMostFieldBytes));
  }
  json::Writer out;
  out.begin_object().field("time", format_time(now())).field("tool", tool_).field("level", name_of(severity));
  out.optional_field("file", problem.file);
  if (problem.line != 0) out.field("line", problem.line);
  return out.field("message", problem.cause).optional_field("hint", problem.remedy).end_object().take() +
         '\n';
}

// A single write() in append mode needs no lock. Rotating does: a second rotation would discard a full file.
void Log::append(std::string_view line) const {
  const Path path = log_file(store_);
  const auto is_full = [&] { return stamp_of(path).value_or(Stamp{}).size + line.size() > most_bytes_ / 2; };
  make_directories(log_folder(store_));
  if (is_full()) {
    const auto lock = Lock::try_acquire(store_.lock_file("log"));
    if (lock && is_full()) std::rename(path.c_str(), older_log_file(store_).c_str());
  }
  // A full disk may have left an incomplete last line. Start a new one, so that this message stays readable.
  File file(path, O_RDWR | O_CREAT | O_APPEND);
  const std::uint64_t size = file.stamp().size;
  file.write(size == 0 || file.read_at(size - 1, 1) == "\n" ? std::string(line) : '\n' + std::string(line));
}

void Log::write(Severity severity, const Problem& problem) {
  try {
    if (!exists(store_)) return;
    read_settings();
    if (least_ && severity <= *least_) append(line_for(severity, problem));
  } catch (const std::exception&) {
    return;  // The message is already on stderr, and there is nowhere to report this failure.
  }
}

void Log::note_outcome(const std::optional<Problem>& error) {
  try {
    if (!exists(store_)) return;
    if (!error)
      return replace_file(success_file(store_, tool_), format_time(now()) + '\n', Durability::kCache);
    read_settings();
    replace_file(error_file(store_, tool_), line_for(Severity::kError, *error), Durability::kCache);
  } catch (const std::exception&) {
    return;
  }
}

std::vector<LogEntry> read_log(const Store& store) {
  std::vector<LogEntry> entries;
  for (const Path& path : {older_log_file(store), log_file(store)}) {
    const std::string text = read_file_if_exists(path).value_or("");
    for (const std::string_view line : split(text, '\n')) {
      if (auto entry = read_entry(line)) entries.push_back(std::move(*entry));
    }
  }
  return entries;
}

Outcome read_outcome(const Store& store, const std::string& tool) {
  return {parse_time(trim(read_file_if_exists(success_file(store, tool)).value_or(""))),
          read_entry(read_file_if_exists(error_file(store, tool)).value_or(""))};
}

}  // namespace om::cli
