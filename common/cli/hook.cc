#include "common/cli/hook.h"

#include <fmt/core.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstring>

#include "common/base/json/document.h"
#include "common/base/os/files.h"
#include "common/base/util/limits.h"
#include "common/base/util/own_call.h"
#include "common/base/util/strings.h"
#include "common/base/util/time.h"

namespace om::cli {
namespace {

constexpr std::size_t kLongestEventName = 40;

using enum Agent::Reply;
using enum Agent::Opening;

constexpr Agent kClaudeCode{.name = "claude_code"};
constexpr Agent kCodex{.name = "codex"};
// This agent puts the text from SessionStart in front of the first prompt, and discards both on resuming.
constexpr Agent kGeminiCli{.name = "gemini_cli", .opening = kAtFirstPrompt};
constexpr Agent kQwenCode{
    .name = "qwen_code", .opening = kAtFirstEvent, .write_delay = std::chrono::milliseconds(250)};
// The editor's chats are read from its database, not from the transcript that the event names.
constexpr Agent kCursorAgent{.name = "cursor",
                             .reply = kCursor,
                             .opening = kAtFirstEvent,
                             .may_call_twice = true,
                             .names_transcript = false};
// Its events name a log that is written for hooks, not the saved chat.
constexpr Agent kCopilotVsCode{
    .name = "copilot_vscode", .opening = kAtFirstEvent, .may_call_twice = true, .names_transcript = false};
// A VS Code event without a transcript looks like a Copilot CLI event, so these settings must suit both.
constexpr Agent kCopilotCli{.name = "copilot_cli",
                            .reply = kNestedAndOnTop,
                            .opening = kAtFirstEvent,
                            .may_call_twice = true,
                            .write_delay = std::chrono::milliseconds(250)};
// Our plugins give the agent's name in the event.
constexpr std::array kAgentsWithPlugins{
    Agent{.name = "opencode", .opening = kAtFirstPrompt, .names_transcript = false},
    Agent{.name = "kilo", .opening = kAtFirstPrompt, .names_transcript = false},
    Agent{.name = "cline", .opening = kAtFirstPrompt, .names_transcript = false},
    Agent{.name = "pi", .opening = kAtFirstPrompt}};

std::atomic<const char*> output_on_timeout = "";

void give_up(int /*signal*/) {
  const char* output = output_on_timeout;
  [[maybe_unused]] const auto written = ::write(STDOUT_FILENO, output, std::strlen(output));
  ::_exit(0);
}

// Agents do not name themselves, so this goes by the fields that each one sends. Environment variables would
// mislead, because an agent that is started by another inherits them.
Agent sender_of(json::Value event) {
  for (const Agent& agent : kAgentsWithPlugins) {
    if (event["agent"].str() == agent.name) return agent;
  }
  const std::string_view name = event["hook_event_name"].str();
  const std::string_view cause = event["source"].str();
  const Path transcript(event["transcript_path"].str());
  const Path folder = transcript.parent_path();
  if (event["cursor_version"] || event["workspace_roots"]) return kCursorAgent;
  if (name == "BeforeAgent" || name == "AfterAgent" || name == "AfterTool") return kGeminiCli;
  if (event["turn_id"] || transcript.filename().native().starts_with("rollout-")) return kCodex;
  if (event["hookEventName"]) return kCopilotVsCode;

  const bool is_unknown_to_gemini =
      name == "UserPromptSubmit" || name == "Stop" || name.starts_with("PostToolUse");
  if (folder.filename() == "chats")
    return is_unknown_to_gemini || event["permission_mode"] ? kQwenCode : kGeminiCli;
  if (!event["timestamp"] || folder.parent_path().filename() == "projects") return kClaudeCode;
  if (folder.filename() == "transcripts") return kCopilotVsCode;
  const bool starts_like_copilot = cause == "new" || (cause == "resume" && !event["transcript_path"]);
  return is_unknown_to_gemini || starts_like_copilot ? kCopilotCli : kGeminiCli;
}

// Returns the first of `values` that is a string with some content.
std::string first_text(std::initializer_list<json::Value> values) {
  const auto* found = std::ranges::find_if(values, [](json::Value value) { return !value.str().empty(); });
  return found == values.end() ? "" : std::string(found->str());
}

std::string read_event_text() {
  File input = File::standard_input();
  std::string text;
  std::array<char, 16 * kKiB> piece;
  while (const std::size_t count = input.read_some(piece.data(), piece.size())) {
    if (text.size() + count > kMaxRecordBytes)
      throw Error("the hook's event is larger than the limit of 64 MiB");
    text.append(piece.data(), count);
  }
  return text;
}

}  // namespace

bool runs_as_hook(int argc, char** argv) {
  const std::vector<std::string_view> words(argv, argv + argc);
  return std::ranges::find(words, "--hook") < std::ranges::find(words, "--");
}

bool is_inside_own_call() {
  std::error_code gone;
  return environment(std::string(kOwnCallVariable)) ||
         std::filesystem::current_path(gone).filename() == kOwnCallFolder;
}

HookEvent read_hook_event() {
  const json::Document document(read_event_text());
  const json::Value event = document.root();
  if (!event.is_object())
    throw Error("--hook needs the hook's JSON object on stdin" +
                    (document.ok() ? "" : ": " + document.problem().cause),
                "see onememory-hooks(7)");
  if (is_inside_own_call()) return {};
  return {.agent = sender_of(event),
          .name = first_text({event["hook_event_name"], event["hookEventName"]}),
          .session = first_text({event["conversation_id"], event["session_id"], event["sessionId"]}),
          .transcript = first_text({event["transcript_path"]}),
          .folder = first_text({event["workspace_roots"][0], event["cwd"]}),
          .cause = first_text({event["source"]}),
          // Qwen Code's "prompt" also holds the contents of attached files.
          .prompt = first_text({event["submitted_prompt"], event["prompt"]}),
          .failed = failed_command_in(event)};
}

bool note_hook_fired(const Store& store, const HookEvent& event) {
  if (is_inside_own_call()) return true;
  const bool can_name_a_file = !event.name.empty() && event.name.size() <= kLongestEventName &&
                               std::ranges::all_of(event.name, is_alpha);
  const std::string name = fmt::format("{}.{}", event.agent.name, can_name_a_file ? event.name : "Unknown");
  try {
    replace_file(store.local() / "hooks" / name, format_time(now()) + '\n', Durability::kCache);
    return true;
  } catch (const SystemError&) {
    return false;
  }
}

bool has_unended_turn(const Store& store, std::string_view apart_from) {
  const Path folder = store.local() / "hooks";
  const auto fired = [&](const std::string& name) {
    return stamp_of(folder / name).value_or(Stamp()).modified;
  };
  return std::ranges::any_of(list_directory(folder), [&](const std::string& name) {
    const std::string agent = name.substr(0, name.find('.'));
    if (agent == apart_from || !HookEvent{.name = name.substr(name.find('.') + 1)}.is_prompt()) return false;
    return std::ranges::none_of(std::array{".Stop", ".stop", ".AfterAgent"},
                                [&](const char* end) { return fired(agent + end) > fired(name); });
  });
}

void give_up_after(std::chrono::milliseconds limit, const char* output) {
  output_on_timeout = output;
  std::signal(SIGALRM, give_up);
  itimerval timer{};
  timer.it_value.tv_sec = static_cast<time_t>(limit.count() / 1000);
  timer.it_value.tv_usec = static_cast<suseconds_t>(limit.count() % 1000 * 1000);
  ::setitimer(ITIMER_REAL, &timer, nullptr);
}

}  // namespace om::cli
