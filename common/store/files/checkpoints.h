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

// The start of a path that has been replaced by its hash; see forgotten_checkpoints.h.
constexpr const char* kMaskedPath = "forgotten:";

Path checkpoints_file(const Store& store);

// Calls `take` with the text and JSON of each line, oldest first. Takes no lock, and skips lines that are
// damaged or have a newer format.
void scan_checkpoints(const Store& store, const std::function<void(std::string_view, json::Value)>& take);

// Returns the latest checkpoint for each path.
std::map<std::string, Checkpoint> load_checkpoints(const Store& store);

// Call this only after the turns that the checkpoints cover are on disk. It occasionally compacts the log,
// dropping the checkpoints of deleted files.
void save_checkpoints(const WriteAccess& access, std::span<const Checkpoint> checkpoints);

// Rewrites the log with just these, and the lines that have a newer format.
void replace_checkpoints(const WriteAccess& access, const std::map<std::string, Checkpoint>& checkpoints);

}  // namespace om
