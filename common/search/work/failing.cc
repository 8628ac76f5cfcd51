#include "common/search/work/failing.h"

#include <algorithm>

#include "common/base/util/strings.h"
#include "common/search/work/command_line.h"

namespace om::search {
namespace {

// "git push" for "git push -u origin main", and "pip install" for "pip install --user six".
std::string_view first_two_words(std::string_view line) {
  if (const std::size_t chained = line.rfind("&& "); chained != std::string_view::npos)
    line.remove_prefix(chained + 3);
  const std::size_t space = line.find(' ');
  return space == std::string_view::npos ? line : line.substr(0, line.find(' ', space + 1));
}

// Whether a later run says how things stand with `failed`. For tests it must run at least the same ones.
bool supersedes(const std::string& later, const std::string& failed) {
  if (failed == later || failed.starts_with(later + ' ')) return true;
  const auto is_test = [](const std::string& line) { return purpose_of(line) == Purpose::kTest; };
  if (first_two_words(later) != first_two_words(failed) && !contains(later, failed)) return false;
  if (!is_test(failed)) return true;
  // What a test run adds to the failed one must be a flag, or a step or setting before it.
  const std::size_t at = later.find(failed);
  if (at == std::string::npos) return false;
  const std::vector<std::string_view> added =
      split(trim(std::string_view(later).substr(at + failed.size())), ' ');
  const auto end_of_command = std::ranges::find(added, "&&");
  return std::all_of(added.begin(), end_of_command,
                     [](std::string_view word) { return word.empty() || word.starts_with('-'); });
}

}  // namespace

std::vector<FailedRun> still_failing(const std::vector<Turn>& turns) {
  std::vector<FailedRun> failing;
  const auto has_failure = [](const Turn& turn) {
    return std::ranges::any_of(turn.commands, &Command::failed);
  };
  if (std::ranges::none_of(turns, has_failure)) return failing;

  std::vector<std::string> later;
  bool is_last_turn_with_commands = true;
  for (const Turn& turn : turns) {
    for (auto command = turn.commands.rbegin(); command != turn.commands.rend(); ++command) {
      CommandLine line = read_command_line(command->run, turn.project);
      if (line.kind == CommandKind::kLook || command->unfinished) continue;
      if (command->failed &&
          std::ranges::none_of(later, [&](const std::string& run) { return supersedes(run, line.text); })) {
        // A test or build matters until it passes. Anything else was usually worked around, once the agent
        // went on.
        const bool is_check = line.kind == CommandKind::kTask && purpose_of(line.text) <= Purpose::kBuild;
        if (is_check || (is_last_turn_with_commands && (line.kind == CommandKind::kTask || later.empty())))
          failing.push_back({&turn, &*command});
      }
      later.push_back(std::move(line.text));
    }
    is_last_turn_with_commands = is_last_turn_with_commands && later.empty();
  }
  return failing;
}

}  // namespace om::search
