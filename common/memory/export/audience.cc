#include "common/memory/export/audience.h"

#include <algorithm>

#include "common/base/os/files.h"
#include "common/base/os/process.h"
#include "common/extract/claims/fact.h"
#include "common/store/records/assistant_written.h"

namespace om::memory {
namespace {

// Its exit status; nothing if it cannot be run. No command that the repository names is run with it.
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
      // No one adds all of a home folder to their dot-files.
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
  // Rewording drops the "I". That of a reply or of a report of an error tells of no one.
  if (memory.by == Author::kUser || is_by_assistant(memory) || memory.category == Category::kGotcha)
    return false;
  return std::ranges::any_of(memory.evidence, tells, &Evidence::quote);
}

}  // namespace om::memory
