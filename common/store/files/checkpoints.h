// The saved checkpoints, in local/checkpoints.ndjson: a log in which the last line for a path counts.
// Losing any of it is harmless: the transcripts are read again, and their turns are recognised.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>

#include "common/store/files/store.h"
#include "common/store/records/checkpoint.h"

namespace om {

Path checkpoints_file(const Store& store);

// Each line and what it holds, oldest first, without building a Checkpoint. Takes no lock, and passes over
// damaged lines and those of a newer format.
void scan_checkpoints(const Store& store, const std::function<void(std::string_view, json::Value)>& take);

// The ones that count, by path.
std::map<std::string, Checkpoint> load_checkpoints(const Store& store);

// Call only once the turns that they cover are on disk. Now and then it compacts the log, and drops
// the checkpoints of files that are gone.
void save_checkpoints(const WriteAccess& access, std::span<const Checkpoint> checkpoints);

}  // namespace om
