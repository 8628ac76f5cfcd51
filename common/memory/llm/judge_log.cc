#include "common/memory/llm/judge_log.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "common/base/json/document.h"
#include "common/base/os/files.h"
#include "common/base/os/line_reader.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/memory/llm/reply.h"
#include "common/store/files/append.h"
#include "common/store/files/record_files.h"

namespace om::llm {
namespace {

constexpr std::string_view kLocalJudgeKind = "local_judge";

std::vector<std::uint64_t> read_keys(json::Value list) {
  std::vector<std::uint64_t> keys;
  for (const json::Value item : list.items()) {
    if (const auto key = parse_integer<std::uint64_t>(item.str(), 16)) keys.push_back(*key);
  }
  return keys;
}

JudgeLogEntry read_entry(json::Value line) {
  const auto count = [&](std::string_view name) { return token_count(line[name]).value_or(0); };
  return {.time = parse_time(line["time"].str()).value_or(Time()),
          .model = std::string(line["model"].str()),
          .outcome = std::string(line["outcome"].str()),
          .usage = {count("requests"), count("input_tokens"), count("output_tokens"), count("milliseconds")},
          .pending = count("pending"),
          // Entries without "rulings" come from the first release, whose prompt told the model to skip facts
          // that the rules had found. Those turns must be read again, because the current rules find fewer.
          .read = line["rulings"] ? read_keys(line["read"]) : std::vector<std::uint64_t>(),
          .failed = read_keys(line["failed"])};
}

std::string line_of(std::string_view kind, const JudgeLogEntry& entry) {
  json::Writer out;
  begin_record(out, kind);
  out.field("time", format_time(entry.time)).field("model", entry.model).field("outcome", entry.outcome);
  out.field("requests", entry.usage.requests).field("input_tokens", entry.usage.input_tokens);
  out.field("output_tokens", entry.usage.output_tokens).field("milliseconds", entry.usage.milliseconds);
  out.field("proposed", entry.proposed).field("kept", entry.kept).field("rulings", entry.rulings);
  out.field("pending", entry.pending);
  write_keys(out, "read", entry.read);
  write_keys(out, "failed", entry.failed);
  return out.end_object().take() + '\n';
}

void append(const WriteAccess& access, std::string_view kind, const JudgeLogEntry& entry) {
  append_lines(access.store().dreamlog() / turn_file(format_date(entry.time), access.device()),
               line_of(kind, entry));
}

}  // namespace

std::vector<std::uint64_t> judge_log_keys(const Turn& turn) {
  // An agent's turn has an alias for each step. One of them is enough.
  std::vector<std::uint64_t> keys = identity_keys(turn);
  keys.resize(std::min<std::size_t>(keys.size(), 2));
  return keys;
}

Usage& Usage::operator+=(const Usage& more) {
  requests += more.requests;
  input_tokens += more.input_tokens;
  output_tokens += more.output_tokens;
  milliseconds += more.milliseconds;
  return *this;
}

JudgeLog::JudgeLog(const Store& store, std::string model) : model_(std::move(model)) {
  json::Document document;
  std::unordered_set<std::uint64_t> seen;  // A sync tool's conflict copy repeats lines.
  for (const std::string& day : list_directory(store.dreamlog())) {
    for (const std::string& name : list_directory(store.dreamlog() / day)) {
      auto file =
          name.ends_with(".ndjson") ? File::open_if_exists(store.dreamlog() / day / name) : std::nullopt;
      if (!file) continue;
      LineReader lines(*file);
      while (const auto line = lines.next()) {
        if (!contains(line->text, R"("model")") || !seen.insert(hash(trim(line->text))).second) continue;
        const json::Value record = document.parse(line->text);
        if (record["kind"].str() == "model") take(read_entry(record));
        if (record["kind"].str() == kLocalJudgeKind)
          std::ranges::copy(read_keys(record["read"]), std::inserter(read_locally_, read_locally_.end()));
      }
    }
  }
}

void JudgeLog::take(const JudgeLogEntry& entry) {
  read_.insert(entry.read.begin(), entry.read.end());
  for (const std::uint64_t key : entry.failed) {
    if (entry.model != model_) break;
    Failures& failures = failed_[key];
    failures = {failures.count + 1, std::max(failures.last, entry.time)};
  }
  ever_ += entry.usage;
  // Ignore entries dated in the future, so that a wrong clock does not use up the budget of every day until
  // then.
  if (entry.time < day_ || entry.time >= std::chrono::floor<std::chrono::days>(now()) + std::chrono::days(1))
    return;
  today_ += entry.usage;
  if (entry.time >= last_.time) last_ = entry;
}

void JudgeLog::add(const WriteAccess& access, const JudgeLogEntry& entry) {
  const bool is_new_information = entry.usage.tokens() > 0 || !entry.read.empty() || !entry.failed.empty() ||
                                  entry.outcome != last_.outcome || entry.pending != last_.pending;
  if (!is_new_information) return;
  append(access, "model", entry);
  take(entry);
}

void JudgeLog::add_local(const WriteAccess& access, const JudgeLogEntry& entry) {
  append(access, kLocalJudgeKind, entry);
  read_locally_.insert(entry.read.begin(), entry.read.end());
}

}  // namespace om::llm
