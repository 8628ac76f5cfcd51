#include "common/setup/health/report.h"

#include <fmt/core.h>

#include <algorithm>

namespace om::health {
namespace {

void write_time(json::Writer& out, std::string_view name, std::optional<Time> time) {
  time ? out.field(name, format_time(*time)) : out.key(name).null();
}

void write_last_error(json::Writer& out, const std::optional<LastError>& last_error) {
  out.key("last_error");
  if (!last_error) return void(out.null());
  out.begin_object()
      .field("time", format_time(last_error->time))
      .field("message", last_error->message)
      .end_object();
}

void write_counts(json::Writer& out, std::string_view name, const Counts& counts) {
  out.key(name).begin_object();
  for (const auto& [key, count] : counts) out.field(key, count);
  out.end_object();
}

void write_issues(json::Writer& out, std::string_view name, const std::vector<Issue>& issues) {
  out.key(name).begin_array();
  for (const Issue& issue : issues) {
    out.begin_object().field("subject", issue.subject).field("message", issue.message);
    out.optional_field("command", issue.command).optional_field("hint", issue.hint).end_object();
  }
  out.end_array();
}

std::string message_of(const Problem& problem) {
  return om::describe(Problem{.file = problem.file, .line = problem.line, .cause = problem.cause});
}

void write_outcome(json::Writer& out, const cli::Outcome& outcome) {
  const auto& error = outcome.last_error;
  write_time(out, "last_success", outcome.last_success);
  write_last_error(out,
                   error ? std::optional(LastError{error->time, message_of(error->problem)}) : std::nullopt);
}

void write_model(json::Writer& out, const Model& model) {
  out.begin_object().field("name", model.name).field("pending", model.pending).field("failed", model.failed);
  out.field("daily_tokens", model.daily_tokens);
  for (const auto& [name, usage] : {std::pair("today", model.today), std::pair("total", model.ever)}) {
    out.key(name).begin_object().field("requests", usage.requests).field("input_tokens", usage.input_tokens);
    out.field("output_tokens", usage.output_tokens).field("milliseconds", usage.milliseconds).end_object();
  }
  write_outcome(out, model.outcome);
  out.end_object();
}

void write_embeddings(json::Writer& out, const Embeddings& embeddings) {
  out.begin_object().field("model", embeddings.model).optional_field("url", embeddings.url);
  out.field("dimensions", embeddings.dimensions).field("vectors", embeddings.vectors);
  out.field("filling", embeddings.is_filling).field("reranker", embeddings.has_reranker);
  write_last_error(out.field("waiting", embeddings.waiting), embeddings.last_error);
  out.end_object();
}

void write_contents(json::Writer& out, const Report& report) {
  Counts turns;
  Counts memories;
  for (const auto& [name, source] : report.sources) {
    if (source.turns > 0) turns[name] = source.turns;
    if (source.memories > 0) memories[name] = source.memories;
  }
  write_counts(out.key("turns").begin_object().field("total", report.turns), "by_source", turns);
  out.end_object().key("memories").begin_object().field("total", total(report.memories_by_category));
  write_counts(out, "by_source", memories);
  write_counts(out, "by_category", report.memories_by_category);
  write_counts(out, "by_status", report.memories_by_status);
  out.end_object().key("bytes").begin_object().field("total", total(report.bytes_by_folder));
  write_counts(out, "by_folder", report.bytes_by_folder);
  out.end_object()
      .key("backlog")
      .begin_object()
      .field("unread", report.unread())
      .field("undreamt", report.undreamt);
  out.field("spool_bytes", report.capture.spool_bytes).end_object();
}

void write_work(json::Writer& out, const Report& report) {
  out.key("sources").begin_object();
  for (const auto& [name, source] : report.sources) {
    out.key(name).begin_object().field("unread", source.unread).field("stopped", source.has_stopped);
    write_time(out, "last_success", source.last_success);
    write_last_error(out, source.last_error);
    out.end_object();
  }
  write_outcome(out.end_object().key("dream").begin_object(), report.dream);
  out.end_object().key("judge").begin_object().field("local", report.judge.is_local);
  out.optional_field("assistant", report.judge.assistant).end_object().key("model");
  report.model ? write_model(out, *report.model) : void(out.null());
  out.key("embeddings");
  report.embeddings ? write_embeddings(out, *report.embeddings) : void(out.null());

  out.key("devices").begin_object();
  for (const auto& [id, device] : report.devices) {
    out.key(id)
        .begin_object()
        .field("this", device.is_this)
        .field("last_write", format_time(device.last_write));
    out.end_object();
  }
  out.end_object().key("log").begin_array();
  for (const auto& [last, count] : report.log) {
    out.begin_object().field("time", format_time(last.time)).field("tool", last.tool);
    out.field("level", cli::name_of(last.severity)).field("message", message_of(last.problem));
    out.optional_field("hint", last.problem.remedy).field("count", count).end_object();
  }
  out.end_array();
}

// Programs that share a name are merged. The first of them is the one that can have hooks.
void write_assistants(json::Writer& out, const std::vector<Assistant>& assistants) {
  out.begin_object();
  for (const Assistant& assistant : assistants) {
    if (&*std::ranges::find(assistants, assistant.name, &Assistant::name) != &assistant) continue;
    const bool has_mcp = std::ranges::all_of(
        assistants, [&](const Assistant& other) { return other.name != assistant.name || other.has_mcp; });
    out.key(assistant.name).begin_object().field("mcp", has_mcp).field("plugin", assistant.has_plugin);
    out.key("hooks").begin_object();
    for (const auto& [event, fired] : assistant.hooks) write_time(out, event, fired);
    out.end_object().end_object();
  }
  out.end_object();
}

void write_extension(json::Writer& out, const Extension& extension) {
  out.begin_object().key("registered").list(extension.browsers).key("sites").begin_object();
  for (const auto& [source, site] : extension.sites) {
    write_time(out.key(source).begin_object(), "last_capture", site.last_capture);
    out.field("understood", site.is_understood).end_object();
  }
  out.end_object().end_object();
}

void write_setup(json::Writer& out, const Report& report) {
  const Capture& capture = report.capture;
  out.key("capture")
      .begin_object()
      .field("running", !capture.address.empty())
      .optional_field("address", capture.address);
  out.field("paused", capture.is_paused).field("at_login", capture.starts_at_login);
  out.field("routed", !capture.routed.empty()).key("routed_by").list(capture.routed);
  out.field("trusted", !capture.trusted.empty()).key("trusted_by").list(capture.trusted);
  write_last_error(out, capture.last_error);

  write_extension(out.end_object().key("browser"), report.extension);
  write_assistants(out.key("assistants"), report.assistants);
  const Schedule& schedule = report.schedule;
  out.key("schedule").begin_object().field("installed", !schedule.manager.empty());
  out.optional_field("by", schedule.manager).field("backup", schedule.backs_up);
  write_time(out, "last_backup", schedule.last_backup);
  out.end_object();
}

}  // namespace

std::uint64_t Report::unread() const {
  std::uint64_t sum = 0;
  for (const auto& [name, source] : sources) sum += source.unread;
  return sum;
}

std::uint64_t total(const Counts& counts) {
  std::uint64_t sum = 0;
  for (const auto& [name, count] : counts) sum += count;
  return sum;
}

void write_json(json::Writer& out, const Report& report) {
  out.begin_object()
      .field("v", 1)
      .field("ok", report.problems.empty())
      .field("time", format_time(report.time));
  out.field("store", report.store.native());
  write_contents(out, report);
  write_work(out, report);
  write_setup(out, report);
  write_issues(out, "problems", report.problems);
  write_issues(out, "notes", report.notes);
  out.end_object();
}

std::string describe(Time::duration duration) {
  const auto minutes = static_cast<std::uint64_t>(
      std::max<std::int64_t>(std::chrono::floor<std::chrono::minutes>(duration).count(), 0));
  const std::uint64_t hours = minutes / 60;
  return hours >= 48  ? counted(hours / 24, "day")
         : hours >= 2 ? counted(hours, "hour")
                      : counted(minutes, "minute");
}

}  // namespace om::health
