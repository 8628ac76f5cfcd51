#include "tools/om-parse/authors.h"

#include <fmt/core.h>

#include "common/base/os/process.h"
#include "common/base/util/utf8.h"
#include "tools/om-parse/text.h"

namespace om::parse {
namespace {

// In a worktree or a submodule, .git is a file.
bool is_in_checkout(const Path& file) {
  std::error_code missing;
  for (Path folder = file; folder.has_relative_path();) {
    folder = folder.parent_path();
    if (exists(folder / ".git/index", missing) || is_regular_file(folder / ".git", missing)) return true;
  }
  return false;
}

Error unknown_author(std::string_view why) {
  return Error(fmt::format("skipped, because git cannot tell whose chats these are: {}", why), kHowToImport);
}

// Runs git in the folder of `file`. It must not start a repository's own programs, nor fetch what a partial
// clone lacks.
std::string ask_git(const Path& file, const process::Words& question) {
  const Path git = process::find_program("git").value_or("/usr/bin/git");  // A schedule may set no PATH.
  if (!process::is_executable(git)) throw unknown_author("it is not in PATH");
  process::Command command{.words = {git.string(), "-C", file.parent_path().string(), "--literal-pathspecs",
                                     "-c", "core.fsmonitor="},
                           .variables = {"GIT_ALLOW_PROTOCOL=none"}};
  command.words.insert(command.words.end(), question.begin(), question.end());
  std::string answer;
  command.take_output = [&](std::string_view piece) { answer += piece; };
  const process::Ended ended = process::run_to_end(command);
  if (!ended.ok()) throw unknown_author(text_before(ended.err, "\n"));
  return answer;
}

// A repository's own user.email hides the global one from git, but both are the user's.
LineSet own_addresses(const Path& file) {
  LineSet addresses{to_lower(environment("GIT_AUTHOR_EMAIL").value_or("")),
                    to_lower(environment("EMAIL").value_or(""))};
  const std::string settings = ask_git(file, {"config", "--list", "--null"});
  for (std::string_view setting : split(settings, '\0')) {
    if (consume(setting, "user.email\n")) addresses.insert(to_lower(setting));
  }
  addresses.erase("");
  return addresses;
}

}  // namespace

bool is_tracked(const Path& file) {
  return is_in_checkout(file) && !ask_git(file, {"ls-files", "--", file.filename().string()}).empty();
}

LineSet lines_by_others(const Path& file) {
  if (!is_in_checkout(file)) return {};
  const std::string log = ask_git(
      file, {"log", "--all", "--date-order", "--follow", "--find-renames=90%", "--root", "--unified=0",
             "--text", "--no-color", "--no-textconv", "--no-ext-diff", "--no-show-signature",
             "--format=commit <%ae> [%aE] %D", "--", file.filename().string()});
  if (log.empty()) return {};
  const LineSet own = own_addresses(file);
  LineSet lines;
  bool is_own = false;
  // The oldest commit comes last, so it decides.
  for (std::string_view row : split(log, '\n')) {
    if (consume(row, "commit ")) {
      const std::string commit = to_lower(row);
      // The first commit of a shallow clone seems to add all that came before it.
      is_own = !text_after(commit, "] ").starts_with("grafted") &&
               (own.contains(between(commit, "<", ">").value_or("")) ||
                own.contains(between(commit, "> [", "] ").value_or("")));
    } else if (!row.starts_with("+++ ") && consume(row, "+")) {
      consume(row, kByteOrderMark);
      for (const std::string_view part : split(row, '\r')) {
        std::string line = repair_utf8(trim(part));
        if (is_own) {
          lines.erase(line);
        } else if (!line.empty()) {
          lines.insert(std::move(line));
        }
      }
    }
  }
  return lines;
}

}  // namespace om::parse
