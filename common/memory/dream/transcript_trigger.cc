#include "common/memory/dream/transcript_trigger.h"

#include "common/base/os/files.h"

namespace om::memory {

void store_recent_transcripts(const Store& store, const Config& config, std::string_view chosen_profile,
                              WaitLimit wait_limit) {
  if (!chosen_profile.empty() || environment("ONEMEMORY_PROFILE")) return;
  if (!config.flag("parse.on_demand").value_or(true) || !stamp_of(store.local())) return;
  // A relative path could run a program from the working directory.
  const Path tools = own_executable().parent_path();
  if (!tools.is_absolute()) return;
  try {
    if (!await_lock(store, "write", wait_limit / 3)) return;
    process::run_detached_pipeline({tools / "om-parse", "--recent", "--store", store.root()},
                                   {tools / "om-score", "--quiet", "--store", store.root()}, wait_limit);
  } catch (const SystemError&) {
    return;  // The store is read-only, or a tool is missing.
  }
}

}  // namespace om::memory
