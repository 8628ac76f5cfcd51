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

std::atomic<const char*> parting_words = "";

void give_up(int /*signal*/) {
  const char* words = parting_words;
  [[maybe_unused]] const auto written = ::write(STDOUT_FILENO, words, std::strlen(words));
  ::_exit(0);
}

// Not from the environment: one agent may run another, which then inherits its variables.
Agent sender_of(json::Value event) {
  const Path transcript(event["transcript_path"].str());
  const std::string_view name = event["hook_event_name"].str();
  if (name == "BeforeAgent" || name == "AfterAgent") return Agent::kGeminiCli;
  if (event["turn_id"] || transcript.filename().native().starts_with("rollout-")) return Agent::kCodex;
  if (name == "UserPromptSubmit" || name == "Stop") return Agent::kClaudeCode;
  const bool is_gemini = event["timestamp"] || transcript.parent_path().filename() == "chats";
  return is_gemini ? Agent::kGeminiCli : Agent::kClaudeCode;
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

std::string_view name_of(Agent agent) {
  constexpr std::array<std::string_view, 3> kNames{"claude_code", "codex", "gemini_cli"};
  return kNames.at(static_cast<std::size_t>(agent));
}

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
  const auto text = [&](std::string_view name) { return std::string(event[name].str()); };
  return {.agent = sender_of(event),
          .name = text("hook_event_name"),
          .session = text("session_id"),
          .transcript = text("transcript_path"),
          .folder = text("cwd"),
          .cause = text("source"),
          .prompt = text("prompt")};
}

bool note_hook_fired(const Store& store, const HookEvent& event) {
  if (is_inside_own_call()) return true;
  const bool can_name_a_file = !event.name.empty() && event.name.size() <= kLongestEventName &&
                               std::ranges::all_of(event.name, is_alpha);
  const std::string name =
      fmt::format("{}.{}", name_of(event.agent), can_name_a_file ? event.name : "Unknown");
  try {
    replace_file(store.local() / "hooks" / name, format_time(now()) + '\n', Durability::kCache);
    return true;
  } catch (const SystemError&) {
    return false;
  }
}

void give_up_after(std::chrono::milliseconds limit, const char* last_words) {
  parting_words = last_words;
  std::signal(SIGALRM, give_up);
  itimerval timer{};
  timer.it_value.tv_sec = static_cast<time_t>(limit.count() / 1000);
  timer.it_value.tv_usec = static_cast<suseconds_t>(limit.count() % 1000 * 1000);
  ::setitimer(ITIMER_REAL, &timer, nullptr);
}

}  // namespace om::cli
