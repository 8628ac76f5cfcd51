// A checkpoint names a transcript and the folders of its session, which tell what a project was called. When
// the project is forgotten, the checkpoint is replaced by one that holds only a hash of the transcript's path
// and the file's stamp. That is enough for om-parse to pass the file over until it changes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/store/files/checkpoints.h"
#include "common/store/files/tombstones.h"

namespace om {

// What stands for `path` in such a checkpoint.
std::string masked_path(std::string_view path);

// A tombstone lists this among its projects, because the other keys there need a profile, which a checkpoint
// does not name.
std::uint64_t forgotten_folder_key(std::string_view folder);

// Whether its session was in a forgotten project, and the transcript has not changed since the forgetting.
bool is_of_forgotten_project(const Checkpoint& checkpoint, const Tombstones& tombstones);

// Replaces all those checkpoints, and drops their earlier versions.
void mask_forgotten_checkpoints(const WriteAccess& access, const Tombstones& tombstones);

}  // namespace om
