#include "tools/om-status/print.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/setup/install/installation.h"

namespace om::status {
namespace {

using health::Report;
using Parts = std::vector<std::string>;

std::string size_of(std::uint64_t bytes) {
  const auto amount = static_cast<double>(bytes);
  if (amount >= 1e9) return fmt::format("{:.1f} GB", amount / 1e9);
  return amount >= 1e6 ? fmt::format("{:.1f} MB", amount / 1e6) : fmt::format("{:.0f} kB", amount / 1e3);
}

std::string ago(const Report& report, std::optional<Time> time) {
  if (!time) return "never";
  return report.time - *time < std::chrono::minutes(1) ? "just now"
                                                       : health::describe(report.time - *time) + " ago";
}

std::string coloured(std::string_view text, const char* colour) {
  return cli::Output::has_colour() ? fmt::format("\x1b[{}m{}\x1b[0m", colour, text) : std::string(text);
}

void print_rows(cli::Output& out, std::string_view label, const Parts& rows) {
  for (const std::string& row : rows) {
    out.line(coloured(fmt::format("{:11}", std::exchange(label, "")), "1") + " " + printable_line(row));
  }
}

Parts memory_rows(const Report& report) {
  Parts categories;
  for (const auto& [name, count] : report.memories_by_category)
    categories.push_back(fmt::format("{} {}", count, name));
  std::string row = std::to_string(health::total(report.memories_by_category));
  if (!categories.empty()) row += ": " + join(categories, ", ");
  for (const auto& [status, count] : report.memories_by_status) {
    if (status != "active" && count > 0) row += fmt::format("; {} {}", count, status);
  }
  const auto suggested = report.memories_by_status.find("suggested");
  if (suggested == report.memories_by_status.end() || suggested->second == 0) return {row};
  return {row, "  to keep or dismiss suggestions, if you like: om-edit review"};
}

Parts source_rows(const Report& report) {
  std::size_t width = 0;
  for (const auto& [name, source] : report.sources)
    width = std::max(width, std::min<std::size_t>(name.size(), 24));
  Parts rows;
  for (const auto& [name, source] : report.sources) {
    std::string row =
        fmt::format("{:{}}  {:>12}  {:>13}", abbreviate(name, 24), width, counted(source.turns, "turn"),
                    counted(source.memories, "memory", "memories"));
    if (source.last_success) row += "  last " + ago(report, source.last_success);
    if (source.unread > 0) row += fmt::format("  {} unread", source.unread);
    if (source.has_stopped) row += source.turns == 0 && source.unread > 0 ? "  NEVER READ" : "  STOPPED";
    rows.push_back(row);
    if (source.last_error) {
      rows.push_back(
          fmt::format("  error {}: {}", ago(report, source.last_error->time), source.last_error->message));
    }
  }
  return rows.empty() ? Parts{"none yet"} : rows;
}

Parts dream_rows(const Report& report) {
  Parts rows{report.dream.last_success ? "last succeeded " + ago(report, report.dream.last_success)
                                       : "none yet"};
  if (const auto& error = report.dream.last_error) {
    rows.push_back(fmt::format("  error {}: {}", ago(report, error->time), error->problem.cause));
  }
  return rows;
}

Parts embeddings_rows(const Report& report) {
  if (!report.embeddings) return {};
  const health::Embeddings& embeddings = *report.embeddings;
  const std::uint64_t all = embeddings.vectors + embeddings.waiting;
  std::string done = fmt::format("  {}% done: {} of {}", all == 0 ? 100 : 100 * embeddings.vectors / all,
                                 embeddings.vectors, counted(all, "record"));
  if (embeddings.waiting > 0) {
    done += fmt::format("; {} waiting {}", embeddings.waiting,
                        embeddings.is_filling ? "and filling in, newest first" : "for the next dream");
  }
  return {fmt::format("{} {}, {} reranker", embeddings.model,
                      embeddings.url.empty() ? "in process" : "at " + embeddings.url,
                      embeddings.has_reranker ? "with a" : "no"),
          done};
}

std::string judge_row(const health::Judge& judge) {
  if (judge.assistant.empty()) return judge.is_local ? "local" : "rules alone";
  return judge.assistant + (judge.is_local ? ", and local" : "");
}

Parts model_rows(const Report& report) {
  if (!report.model) return {};
  const health::Model& model = *report.model;
  return {fmt::format("{}, {} pending", model.name, counted(model.pending, "turn")),
          fmt::format("  today {} of {} tokens, {} in {:.1f} s; {} tokens in all", model.today.tokens(),
                      model.daily_tokens, counted(model.today.requests, "request"),
                      static_cast<double>(model.today.milliseconds) / 1000, model.ever.tokens())};
}

std::string schedule_row(const Report& report) {
  const health::Schedule& schedule = report.schedule;
  return fmt::format(
      "{}; {}, last made {}", schedule.manager.empty() ? "not in place" : "in place, by " + schedule.manager,
      schedule.backs_up ? "daily backup" : "no daily backup", ago(report, schedule.last_backup));
}

Parts assistant_rows(const Report& report) {
  Parts rows;
  for (const health::Assistant& assistant : report.assistants) {
    const char* hooks = !assistant.can_recall     ? ""
                        : assistant.has_plugin    ? ", plugin"
                        : assistant.hooks.empty() ? ", no hooks"
                                                  : ", hooks";
    rows.push_back(fmt::format("{}: {}{}", assistant.title, assistant.has_mcp ? "MCP" : "no MCP", hooks));
    for (const auto& [event, fired] : assistant.hooks)
      rows.push_back(fmt::format("  {:18} {}", event, ago(report, fired)));
  }
  return rows.empty() ? Parts{"none found"} : rows;
}

Parts capture_rows(const Report& report) {
  const health::Capture& capture = report.capture;
  Parts state{capture.address.empty() ? "not running" : "running on " + capture.address};
  if (capture.is_paused) state.emplace_back("paused");
  if (capture.starts_at_login) state.emplace_back("starts at login");
  state.push_back(capture.routed.empty() ? "not routed to" : "routed to by " + join(capture.routed, ", "));
  state.emplace_back(capture.trusted.empty() ? "not trusted" : "trusted by:");
  Parts rows{join(state, "; ")};
  for (const std::string& store : capture.trusted) rows.push_back("  " + store);
  return rows;
}

Parts browser_rows(const Report& report) {
  const health::Extension& extension = report.extension;
  Parts rows{extension.browsers.empty() ? "not set up" : "set up in " + join(extension.browsers, ", ")};
  for (const auto& [source, site] : extension.sites) {
    rows.push_back(fmt::format("  {:18} {}{}", source, ago(report, site.last_capture),
                               site.is_understood ? "" : "; not understood"));
  }
  return rows;
}

Parts device_rows(const Report& report) {
  Parts rows;
  for (const auto& [id, device] : report.devices) {
    rows.push_back(fmt::format("{}{} last wrote {}", id, device.is_this ? " (this one)" : "",
                               ago(report, device.last_write)));
  }
  return rows;
}

Parts log_rows(const Report& report) {
  Parts rows;
  for (const auto& [last, count] : report.log) {
    const Problem& problem = last.problem;
    rows.push_back(fmt::format(
        "{}, {}{}: {}", last.tool, ago(report, last.time), count > 1 ? fmt::format(" ({} times)", count) : "",
        describe(Problem{setup::short_name(problem.file), problem.line, problem.cause})));
  }
  return rows;
}

void print_issues(cli::Output& out, const std::string& label, const std::vector<health::Issue>& issues) {
  for (const health::Issue& issue : issues) {
    out.line(label + " " + printable_line(issue.message));
    if (!issue.hint.empty()) out.line("  hint: " + printable_line(issue.hint));
    if (!issue.command.empty()) out.line("  $ " + printable_line(issue.command));
  }
}

void print_flaws(cli::Output& out, const std::string& label, const std::vector<verify::Flaw>& flaws) {
  for (const auto& [subject, problem] : flaws) {
    out.line(label + " " +
             describe(Problem{setup::short_name(problem.file), problem.line, problem.cause, problem.remedy}));
  }
}

}  // namespace

void print_problems(const verify::Result& result, cli::Output& out) {
  print_flaws(out, coloured("Problem:", "1;31"), result.problems);
}

void print_report(const verify::Result& result, cli::Output& out) {
  print_flaws(out, coloured("Note:", "1;33"), result.notes);
  print_problems(result, out);
  out.line(fmt::format(
      "Read {} with {}: {}.", counted(result.files, "file"), counted(result.records, "valid record"),
      result.problems.empty() ? coloured("no problem", "32") : counted(result.problems.size(), "problem")));
}

void print_problems(const Report& report, cli::Output& out) {
  print_issues(out, coloured("Problem:", "1;31"), report.problems);
}

void print_report(const Report& report, cli::Output& out) {
  print_rows(out, "Store",
             {setup::short_name(report.store) + ", " + size_of(health::total(report.bytes_by_folder))});
  print_rows(out, "Turns", {std::to_string(report.turns)});
  print_rows(out, "Memories", memory_rows(report));
  print_rows(out, "Sources", source_rows(report));
  print_rows(out, "Backlog",
             {fmt::format("{} to read, {} to dream", counted(report.unread(), "turn"), report.undreamt)});
  print_rows(out, "Dream", dream_rows(report));
  print_rows(out, "Embeddings", embeddings_rows(report));
  print_rows(out, "Judge", {judge_row(report.judge)});
  print_rows(out, "Model", model_rows(report));
  print_rows(out, "Schedule", {schedule_row(report)});
  print_rows(out, "Assistants", assistant_rows(report));
  print_rows(out, "Browser", browser_rows(report));
  print_rows(out, "Capture", capture_rows(report));
  print_rows(out, "Devices", device_rows(report));
  print_rows(out, "Log", log_rows(report));
  out.line("");
  print_issues(out, coloured("Note:", "1;33"), report.notes);
  print_problems(report, out);
  if (report.problems.empty()) out.line(coloured("Nothing is wrong.", "32"));
}

}  // namespace om::status
