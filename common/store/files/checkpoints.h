// Saves checkpoints in local/checkpoints.ndjson, a log in which the last line for each path wins. Losing it
// is harmless: the transcripts are read again, and turns that are already stored are recognised.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>

#include "common/store/files/store.h"
#include "common/store/records/checkpoint.h"

namespace om {

Path checkpoints_file(const Store& store);

// Calls `take` with the text and JSON of each line, oldest first. Takes no lock, and skips lines that are
// damaged or have a newer format.
void scan_checkpoints(const Store& store, const std::function<void(std::string_view, json::Value)>& take);

// Returns the latest checkpoint for each path.
std::map<std::string, Checkpoint> load_checkpoints(const Store& store);

// Call this only after the turns that the checkpoints cover are on disk. It occasionally compacts the log,
// dropping the checkpoints of deleted files.
void save_checkpoints(const WriteAccess& access, std::span<const Checkpoint> checkpoints);

}  // namespace om
