#include "common/cli/hook_command.h"

#include <array>

#include "common/base/util/strings.h"

namespace om::cli {
namespace {

// Whether the last `label` in a result is followed by a status other than 0.
bool reports_failure(std::string_view result, std::string_view label) {
  const std::size_t at = result.rfind(label);
  if (at == std::string_view::npos) return false;
  const std::string_view status = result.substr(at + label.size());
  return !status.empty() && is_digit(status.front()) && status.front() != '0';
}

}  // namespace

std::optional<FailedCommand> failed_command_in(json::Value event) {
  const std::string run(event["tool_input"]["command"].str());
  if (run.empty() || event["is_interrupt"].is_true()) return std::nullopt;
  const auto with_output = [&](std::string_view output) { return FailedCommand{run, std::string(output)}; };

  // Claude Code and our plugins; Cursor.
  for (const char* field : {"error", "error_message"}) {
    if (event[field].is_string()) return with_output(event[field].str());
  }
  if (event["tool_response"].is_string())
    return FailedCommand{run, std::string(event["tool_response"].str()), false};

  // For the others, a command that ran is a successful call, whatever its status. Gemini CLI and Qwen Code:
  if (const std::string_view result = event["tool_response"]["llmContent"].str();
      reports_failure(result, "\nExit Code: ")) {
    constexpr std::string_view kStart = "Output: ";
    return with_output(contains(result, kStart) ? result.substr(result.find(kStart) + kStart.size())
                                                : result);
  }
  // Copilot CLI:
  if (const std::string_view result = event["tool_result"]["text_result_for_llm"].str();
      reports_failure(result, "with exit code "))
    return with_output(result);
  // Cursor, whose result is JSON inside a string:
  const json::Document document(event["tool_output"].str());
  const json::Value result = document.root();
  if (result["exitCode"].integer().value_or(0) == 0) return std::nullopt;
  return with_output(
      join(std::array{result["output"].str(), result["stdout"].str(), result["stderr"].str()}, "\n"));
}

}  // namespace om::cli
