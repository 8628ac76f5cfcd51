#include "common/base/util/diagnostics.h"

#include <fmt/core.h>

#include <cstdio>

#include "common/base/util/utf8.h"

namespace om {

std::string describe(const Problem& problem) {
  std::string text = problem.file;
  if (problem.line != 0) text += fmt::format(":{}", problem.line);
  if (!text.empty()) text += ": ";
  text = printable_line(text + problem.cause);
  if (!problem.remedy.empty()) text += "\n  hint: " + printable(problem.remedy);
  return text;
}

Diagnostics::Diagnostics(std::string tool, Sink sink) : tool_(std::move(tool)), sink_(std::move(sink)) {}

void Diagnostics::error(const Problem& problem) {
  failed_ = true;
  send(Severity::kError, problem, describe(problem));
}

void Diagnostics::warning(const Problem& problem) {
  send(Severity::kWarning, problem, "warning: " + describe(problem));
}

void Diagnostics::note(std::string_view text) {
  send(Severity::kNote, {.cause = std::string(text)}, printable(text));
}

void Diagnostics::send(Severity severity, const Problem& problem, std::string_view text) {
  const std::string message = fmt::format("{}: {}\n", tool_, text);
  const std::lock_guard lock(mutex_);
  if (observer_) observer_(severity, problem);
  if (sink_) {
    sink_(message);
  } else {
    std::fwrite(message.data(), 1, message.size(), stderr);
  }
}

}  // namespace om
