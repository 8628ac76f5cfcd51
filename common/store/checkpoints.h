// The saved checkpoints, in local/checkpoints.ndjson: a log in which the last line for a path counts.
// Losing any of it is harmless: the transcripts are read again, and their turns are recognised.
#pragma once

#include <map>
#include <span>
#include <string>

#include "common/records/checkpoint.h"
#include "common/store/store.h"

namespace om {

Path checkpoints_file(const Store& store);

// By path. Takes no lock, and passes over damaged lines.
std::map<std::string, Checkpoint> load_checkpoints(const Store& store);

// Call only once the turns that they cover are on disk. Compacts the log now and then.
void save_checkpoints(const WriteAccess& access, std::span<const Checkpoint> checkpoints);

}  // namespace om
