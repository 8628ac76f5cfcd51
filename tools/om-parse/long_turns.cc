#include "tools/om-parse/long_turns.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace om::parse {
namespace {

constexpr std::size_t kMostCommands = 100;
constexpr std::size_t kLatestCommands = 60;  // These are kept whatever came before them.
constexpr std::size_t kMostFiles = 100;

// Returns the positions of the commands to keep.
std::set<std::size_t> choose_commands(const std::vector<Command>& commands) {
  std::set<std::size_t> kept;
  for (std::size_t at = commands.size() - kLatestCommands; at < commands.size(); ++at) kept.insert(at);
  std::map<std::string_view, std::size_t> next_pass;
  for (std::size_t at = commands.size(); at-- > 0 && kept.size() + 2 <= kMostCommands;) {
    if (commands[at].passed()) {
      next_pass[commands[at].run] = at;
    } else if (const auto pass = next_pass.find(commands[at].run); pass != next_pass.end()) {
      kept.insert({at, pass->second});
    }
  }
  for (std::size_t at = commands.size(); kept.size() < kMostCommands;) kept.insert(--at);
  return kept;
}

}  // namespace

void limit_commands(Turn& turn) {
  if (turn.commands.size() <= kMostCommands) return;
  // A further command, or a further failure, may change the choice.
  turn.updates += std::ssize(turn.commands) + std::ranges::count(turn.commands, true, &Command::failed);
  std::vector<Command> kept;
  for (const std::size_t at : choose_commands(turn.commands)) kept.push_back(std::move(turn.commands[at]));
  turn.commands = std::move(kept);
}

void limit_files(Turn& turn) {
  const std::vector<std::string> edits = std::exchange(turn.files, {});
  std::set<std::string_view> latest;
  bool has_more = false;
  for (auto file = edits.rbegin(); file != edits.rend() && !has_more; ++file) {
    has_more = latest.size() == kMostFiles && !latest.contains(*file);
    if (!has_more) latest.insert(*file);
  }
  if (has_more) turn.updates += std::ssize(edits);
  for (const std::string& file : edits) {
    if (latest.erase(file) > 0) turn.files.push_back(file);
  }
}

}  // namespace om::parse
