#include "tools/om-grep/session_state.h"

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"

namespace om {
namespace {

// Agents delete transcripts after this long, and the session can then no longer be resumed.
constexpr std::chrono::days kLifetime{30};
// A line of the file that cannot be an id.
constexpr const char* kHasTask = "+task";

// Gemini CLI's sandbox on macOS lets a hook write to ~/.cache, but not to the store.
Path sessions_folder(const Store& store) {
  return environment("SANDBOX") == "sandbox-exec" ? home_directory() / ".cache/onememory/sessions"
                                                  : store.local() / "sessions";
}

}  // namespace

SessionState::SessionState(const Store& store, const cli::HookEvent& event)
    : file_(sessions_folder(store) / to_hex(hash(event.session.empty() ? event.transcript : event.session))),
      told_{.conversation = event.session} {
  std::optional<std::string> saved;
  try {
    if (event.agent.may_call_twice) lock_ = Lock::acquire(file_.string() + ".lock");
    saved = read_file_if_exists(file_);
  } catch (const SystemError&) {
    return;
  }
  if (!saved) return;
  told_.history = true;
  for (const std::string_view id : split(*saved, '\n')) {
    if (id == kHasTask)
      told_.has_task = true;
    else if (!id.empty())
      told_.memories.emplace(id);
  }
}

void SessionState::start_over() {
  told_ = {.conversation = told_.conversation};
  const std::chrono::nanoseconds oldest = (now() - kLifetime).time_since_epoch();
  try {
    for (const std::string& name : list_directory(file_.parent_path())) {
      const Path other = file_.parent_path() / name;
      if (const auto stamp = stamp_of(other); stamp && stamp->modified < oldest.count()) remove_file(other);
    }
  } catch (const SystemError&) {
    return;
  }
}

bool SessionState::save(const search::Told& told) const {
  try {
    replace_file(file_, join(told.memories, "\n") + '\n' + (told.has_task ? kHasTask : ""),
                 Durability::kCache);
    return true;
  } catch (const SystemError&) {
    return false;
  }
}

}  // namespace om
