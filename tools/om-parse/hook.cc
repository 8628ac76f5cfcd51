#include "tools/om-parse/hook.h"

#include <unistd.h>

#include <thread>

#include "common/cli/hook.h"
#include "common/memory/dream/dream_trigger.h"
#include "common/store/project/profiles.h"
#include "common/store/redact/redact.h"

namespace om::parse {
namespace {

// Throws the Error that om-score would otherwise fail with.
void check_that_turns_can_be_stored(const Store& store, const Config& config) {
  for (const Path& folder : {store.hippocampus(), store.hippocampus() / format_date(now()), store.index(),
                             store.index() / "turns"}) {
    if (::access((folder / ".").c_str(), W_OK) != 0 && errno != ENOENT) throw SystemError(folder, "write");
  }
  if (config.texts("redact.patterns")) [[maybe_unused]]
    const Redactor redactor(config);
}

}  // namespace

std::optional<cli::HookEvent> event_to_store(cli::Tool& tool) {
  using std::chrono::seconds;
  cli::give_up_after(seconds(3));
  cli::HookEvent event = cli::read_hook_event();
  const bool is_writable = cli::note_hook_fired(tool.store(), event);
  if ((event.agent.names_transcript && event.transcript.empty()) ||
      is_excluded(tool.config(), event.folder, project_at(event.folder)))
    return std::nullopt;

  if (!is_writable)
    throw Error(
        {.file = tool.store().root(), .cause = "the store cannot be written", .remedy = "run om-status"});
  check_that_turns_can_be_stored(tool.store(), tool.config());
  std::this_thread::sleep_for(event.agent.write_delay);
  if (!memory::await_lock(tool.store(), "write", seconds(1))) return std::nullopt;
  return event;
}

}  // namespace om::parse
