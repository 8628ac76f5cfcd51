// When each memory was last recalled, which keeps it from fading.
//
// Readers append to local/uses, without lock or sync. A dream moves that into amygdala/uses/<device>.json,
// which travels with the store.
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

// Best effort: it never waits and never fails.
void note_uses(const Store& store, std::span<const std::string> ids, Time time);

// Of all devices. A damaged entry is passed over, as is a file of a newer format.
Uses load_uses(const Store& store);

// Whether `text`, that of a file in amygdala/uses/, can be read whole.
bool are_sound_uses(std::string_view text);

// Returns what was wrong with this device's file. One of a newer format is left alone, and the notes wait.
std::optional<Problem> save_noted_uses(const WriteAccess& access);

}  // namespace om
