// Records how often and when each memory was recalled, which keeps it from fading.
//
// Readers append to local/uses without locking or syncing. A dream moves those entries into
// amygdala/uses/<device>.json, which is synced with the store.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "common/base/util/error.h"
#include "common/base/util/time.h"
#include "common/store/files/store.h"

namespace om {

struct Use {
  std::uint64_t count = 0;
  Time last;
};
using Uses = std::map<std::string, Use, std::less<>>;

// Records a use of each memory. Never waits, and ignores errors.
void note_uses(const Store& store, std::span<const std::string> ids, Time time);

// Returns the totals for all devices. Skips damaged entries, and files of a newer format.
Uses load_uses(const Store& store);

// Whether `text` is a valid file for amygdala/uses/.
bool is_valid_uses_file(std::string_view text);

// Moves local/uses into this device's file, and returns any problem with that file. If it has a newer format,
// both files are left unchanged.
std::optional<Problem> save_noted_uses(const WriteAccess& access);

}  // namespace om
