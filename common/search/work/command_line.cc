#include "common/search/work/command_line.h"

#include <algorithm>
#include <span>

#include "common/base/text/phrases.h"
#include "common/base/text/words.h"
#include "common/base/util/shell.h"
#include "common/base/util/strings.h"

namespace om::search {
namespace {

constexpr Phrases kLookingCommands{
    "ls|ll|dir|cat|bat|nl|head|tail|less|more|grep|egrep|rg|ag|find|fd|tree|wc|pwd|cd|echo|printf|which|type|"
    "whoami|stat|file|du|df|diff|sed|awk|cut|sort|uniq|tr|jq|tee|xargs|xxd|od|strings|date|printenv|ps|pgrep|"
    "lsof|sleep|true|test|command|man|realpath|readlink|basename|dirname|for|done|fi|while|get|select|"
    "git status|git diff|git log|git show|git branch|git blame|git grep|git ls|git rev|git remote|"
    "git stash list|git worktree list|gh pr view|gh pr list|gh pr diff|gh pr checks|gh issue view|"
    "gh issue list|gh run view|gh run list"};
constexpr Phrases kChoreCommands{
    "git|gh|mkdir|rmdir|rm|cp|mv|ln|touch|chmod|kill|pkill|export|set|source|open|apply patch|"
    "python c|python3 c|node e|perl"};
constexpr Phrases kTestWords{"test|tests|pytest|unittest|ctest|jest|vitest|rspec|phpunit|tox|nextest"};
constexpr Phrases kBuildWords{"build|compile|tsc|ninja|xcodebuild|assemble|mvn package"};
constexpr Phrases kRunWords{
    "run dev|pnpm dev|yarn dev|bun dev|make dev|just dev|next dev|run start|npm start|pnpm start|yarn start|"
    "serve|runserver|uvicorn|cargo run|go run|dotnet run|flask run|make run|compose up|rails server"};
constexpr Phrases kOtherWords{"install|add|curl|wget|ssh|deploy|help|lint|ruff|eslint|prettier"};

// A simple command, and the operator before it.
struct ShellStep {
  std::string_view joint;
  std::string_view text;
};

std::string_view operator_at(std::string_view rest) {
  for (const std::string_view each : {"&&", "||", "|", ";", "\n"}) {
    if (rest.starts_with(each)) return each;
  }
  return {};
}

// Stops at a here-document, whose lines are not commands.
std::vector<ShellStep> shell_steps(std::string_view line) {
  std::vector<ShellStep> steps;
  std::string_view joint;
  std::size_t begin = 0;
  const auto end_step = [&](std::size_t end) {
    if (const std::string_view text = trim(line.substr(begin, end - begin)); !text.empty())
      steps.push_back({joint, text});
  };
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (c == '\\' && quote != '\'') {
      ++at;
    } else if (quote != 0 ? c == quote : c == '\'' || c == '"') {
      quote = quote != 0 ? '\0' : c;
    } else if (quote == 0 && line.substr(at, 2) == "<<") {
      break;
    } else if (const std::string_view next = quote == 0 ? operator_at(line.substr(at)) : ""; !next.empty()) {
      end_step(at);
      joint = next;
      begin = at + next.size();
      at = begin - 1;
    }
  }
  end_step(line.size());
  return steps;
}

// The words of a simple command from the program's name on, flattened.
std::string program_and_arguments(std::string_view step) {
  std::vector<std::string> words = shell_words(step);
  const auto is_prefix = [](const std::string& word) {
    constexpr Phrases kWrappers{"sudo|env|time|timeout|nohup|do|then|else|if"};
    return contains(word, "=") || is_digit(word[0]) || kWrappers.open(' ' + word + ' ');
  };
  words.erase(words.begin(), std::ranges::find_if_not(words, is_prefix));
  if (words.empty()) return "";
  for (const std::string_view folder : {"/usr/bin/", "/bin/"}) {
    if (words[0].starts_with(folder)) words[0].erase(0, folder.size());
  }
  // A script of the project is not the tool that it is named after.
  if (contains(words[0], "/") || contains(words[0], ".")) words[0].insert(0, "script ");
  if (words[0] == "git" && words.size() > 3 && words[1] == "-C")
    words.erase(words.begin() + 1, words.begin() + 3);
  std::erase(words, "--no-pager");
  return flatten(join(words, " "));
}

CommandKind kind_of_step(std::string_view step) {
  const std::string flat = program_and_arguments(step);
  if (step.starts_with('#') || trim(flat).empty() || step.ends_with(" --version") ||
      step.ends_with(" --help") || kLookingCommands.open(flat)) {
    return CommandKind::kLook;
  }
  return kChoreCommands.open(flat) || contains(step, "<<") ? CommandKind::kChore : CommandKind::kTask;
}

bool is_cd(std::string_view step) { return step.starts_with("cd "); }

}  // namespace

CommandLine read_command_line(std::string_view run, std::string_view project_root) {
  if (const auto words = shell_words(run);
      words.size() == 3 && words[0].ends_with("sh") && (words[1] == "-lc" || words[1] == "-c")) {
    return read_command_line(words[2], project_root);
  }
  const std::vector<ShellStep> all = shell_steps(run);
  std::span<const ShellStep> steps = all;
  if (steps.empty()) return {};
  if (steps.size() > 1 && is_cd(steps[0].text) && shell_words(steps[0].text).back() == project_root)
    steps = steps.subspan(1);

  CommandLine line;
  for (const ShellStep& step : steps) line.kind = std::max(line.kind, kind_of_step(step.text));
  while (line.kind != CommandKind::kLook && steps.back().joint != "&&" &&
         kind_of_step(steps.back().text) == CommandKind::kLook && !steps.back().text.starts_with("done") &&
         steps.back().text != "fi" && !steps.back().text.starts_with("xargs")) {
    line.hides_status = !contains(run, "pipefail");
    steps = steps.first(steps.size() - 1);
  }
  std::string_view text(steps.front().text.data(), steps.back().text.data() + steps.back().text.size());
  if (constexpr std::string_view kMerge = " 2>&1"; text.ends_with(kMerge)) text.remove_suffix(kMerge.size());
  line.text = text;
  return line;
}

std::vector<std::string> steps_of_command(std::string_view text) {
  std::vector<std::string> steps;
  std::string folder;
  for (const ShellStep& step : shell_steps(text)) {
    if (!step.joint.empty() && step.joint != "&&") return {};
    if (is_cd(step.text) || step.text.starts_with("source ") || step.text.starts_with("export ")) {
      folder.append(step.text).append(" && ");
    } else {
      steps.push_back(folder + std::string(step.text));
    }
  }
  return steps;
}

Purpose purpose_of(std::string_view text) {
  const std::vector<ShellStep> steps = shell_steps(text);
  const auto task = std::find_if(steps.rbegin(), steps.rend(), [](const ShellStep& step) {
    return kind_of_step(step.text) == CommandKind::kTask;
  });
  if (task == steps.rend()) return Purpose::kOther;
  const std::string flat = program_and_arguments(task->text);
  if (kOtherWords.occur_in(flat)) return Purpose::kOther;
  if (kRunWords.occur_in(flat)) return Purpose::kRun;
  if (kTestWords.occur_in(flat)) return Purpose::kTest;
  const bool is_plain_make = flat == " make " || flat.starts_with(" make j");
  return is_plain_make || kBuildWords.occur_in(flat) ? Purpose::kBuild : Purpose::kOther;
}

}  // namespace om::search
