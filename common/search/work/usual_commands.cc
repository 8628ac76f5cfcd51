#include "common/search/work/usual_commands.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/search/work/command_line.h"
#include "common/search/work/work_turns.h"

namespace om::search {
namespace {

constexpr std::size_t kTurnsForUsualCommands = 40;
constexpr std::size_t kLongestUsualCommand = 80;
constexpr std::array<std::string_view, 3> kPurposeNames{"test", "build", "run"};

// Counts turns, newest first. Within a turn, only the last run of a command counts.
struct CommandUse {
  std::size_t worked = 0;
  std::size_t failed_since = 0;
  index::Doc last_worked = index::kNoDoc;
  index::Doc counted = index::kNoDoc;

  void count(index::Doc doc, bool failed) {
    if (std::exchange(counted, doc) == doc) return;
    if (worked == 0 && failed) ++failed_since;
    if (!failed && worked++ == 0) last_worked = doc;
  }
};

std::map<std::string, CommandUse> count_uses(const SearchContext& context,
                                             const std::vector<index::Doc>& docs) {
  std::map<std::string, CommandUse> uses;
  for (const index::Doc doc : docs) {
    const Turn turn = context.turns.load(doc);
    for (auto command = turn.commands.rbegin(); command != turn.commands.rend(); ++command) {
      if (command->unfinished || command->run.size() > 4 * kLongestUsualCommand) continue;
      const CommandLine line = read_command_line(command->run, turn.project);
      if (line.kind != CommandKind::kTask) continue;
      const std::vector<std::string> steps = steps_of_command(line.text);
      if (command->failed && steps.size() > 1) continue;  // Which of them failed is unknown.
      for (const std::string& step : steps) uses[step].count(doc, command->failed);
    }
  }
  return uses;
}

// One failure is usually the code's fault, but a command that keeps failing may be gone. A long command that
// ran once was probably made for the occasion.
bool is_usual(const std::string& run, const CommandUse& use) {
  return use.worked > use.failed_since && use.failed_since < 3 && run.size() <= kLongestUsualCommand &&
         (use.worked > 1 || std::ranges::count(run, ' ') < 3) && !contains(run, "[REDACTED]");
}

}  // namespace

std::vector<UsualCommand> usual_commands(const SearchContext& context, const Filter& filter,
                                         HiddenFacts& hidden) {
  std::vector<index::Doc> docs =
      newest_first(context, Selection::of_turns(context, filter), turns_with_commands(context));
  docs.resize(std::min(docs.size(), kTurnsForUsualCommands));

  using Counted = std::pair<std::string, CommandUse>;
  std::map<Purpose, Counted> best;
  const auto rank = [](const Counted& each) {
    return std::pair(each.second.worked, -std::ssize(each.first));
  };
  for (const auto& [run, use] : count_uses(context, docs)) {
    if (!is_usual(run, use)) continue;
    const Counted each(run, use);
    if (Counted& known = best[purpose_of(run)]; rank(each) > rank(known)) known = each;
  }
  best.erase(Purpose::kOther);

  std::vector<UsualCommand> usual;
  for (const auto& [purpose, chosen] : best) {
    const Turn turn = context.turns.load(chosen.second.last_worked);
    if (hidden.revealed_by(turn, chosen.first)) continue;
    usual.push_back({kPurposeNames.at(static_cast<std::size_t>(purpose)), printable_line(chosen.first),
                     identity_key(turn.source, turn.id)});
  }
  return usual;
}

}  // namespace om::search
