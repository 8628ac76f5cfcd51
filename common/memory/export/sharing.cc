#include "common/memory/export/sharing.h"

#include <algorithm>

#include "common/base/os/files.h"
#include "common/base/os/process.h"
#include "common/extract/claims/memory_id.h"
#include "common/store/records/assistant_written.h"

namespace om::memory {
namespace {

// Returns git's exit status, or nothing if git cannot be run. Disables fsmonitor, through which a
// repository's config could run a command.
std::optional<int> ask_git(const Path& root, const process::Words& question) {
  const auto git = process::find_program("git");
  if (!git) return std::nullopt;
  process::Words words{git->string(), "-c", "core.fsmonitor=false", "-C", root.string()};
  words.insert(words.end(), question.begin(), question.end());
  try {
    return process::run_to_end({.words = std::move(words)}).status;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

bool may_be_committed(const Path& file) {
  const Path target = std::filesystem::weakly_canonical(file);
  for (Path root = target.parent_path(); root.has_filename(); root = root.parent_path()) {
    if (stamp_of(root / ".git")) {
      // In a dot-files repository at $HOME, people add files one by one, so only tracked files count.
      std::error_code missing;
      if (std::filesystem::equivalent(root, environment("HOME").value_or("/"), missing))
        return ask_git(root, {"ls-files", "--error-unmatch", "--", target.string()}) != 1;
      return ask_git(root, {"check-ignore", "--quiet", "--", target.string()}) != 0;
    }
    if (stamp_of(root / ".hg") || stamp_of(root / ".jj") || stamp_of(root / ".svn")) return true;
  }
  return false;
}

bool is_personal(const Memory& memory, const extract::Rulebook& rules) {
  const auto tells = [&](std::string_view text) {
    constexpr int kMostRewrites = 8;
    return rules["private"].matches(rules["not-private"].rewrite(std::string(text), kMostRewrites));
  };
  if (memory.category == Category::kIdentity || tells(extract::statement_of(memory))) return true;
  // A memory's text omits the "I", so check its quotes too. Quotes from replies and error reports are not
  // about the user.
  if (memory.by == Author::kUser || is_by_assistant(memory) || memory.category == Category::kGotcha)
    return false;
  return std::ranges::any_of(memory.evidence, tells, &Evidence::quote);
}

}  // namespace om::memory
