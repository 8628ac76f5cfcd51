#include "common/memory/dream/transcript_trigger.h"

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/store/project/pattern.h"

namespace om::memory {
namespace {

Path profile_note(const Store& store, std::string_view transcript) {
  return store.local() / "profiles" / to_hex(hash(real_path(transcript)));
}

}  // namespace

std::string profile_chosen_by(std::string_view flag) {
  return flag.empty() ? environment("ONEMEMORY_PROFILE").value_or("") : std::string(flag);
}

void note_profile(const Store& store, std::string_view transcript, std::string_view chosen_profile) {
  const std::string profile = profile_chosen_by(chosen_profile);
  if (profile.empty() || transcript.empty() || noted_profile(store, transcript) == profile) return;
  try {
    replace_file(profile_note(store, transcript), profile);
  } catch (const SystemError&) {
    return;  // Nothing is stored in a read-only store.
  }
}

std::string noted_profile(const Store& store, std::string_view transcript) {
  if (!stamp_of(store.local() / "profiles")) return {};
  return read_file_if_exists(profile_note(store, transcript)).value_or("");
}

void store_recent_transcripts(const Store& store, const Config& config, std::string_view chosen_profile,
                              WaitLimit wait_limit) {
  if (!config.flag("parse.on_demand").value_or(true) || !stamp_of(store.local())) return;
  // A relative path could run a program from the working directory.
  const Path tools = own_executable().parent_path();
  if (!tools.is_absolute()) return;
  try {
    if (!await_lock(store, "write", wait_limit / 3)) return;
    process::Words parse{tools / "om-parse", "--recent", "--store", store.root()};
    if (!chosen_profile.empty()) parse.push_back("--profile=" + std::string(chosen_profile));
    process::run_detached_pipeline(parse, {tools / "om-score", "--quiet", "--store", store.root()},
                                   wait_limit);
  } catch (const SystemError&) {
    return;  // The store is read-only, or a tool is missing.
  }
}

}  // namespace om::memory
