// Decides what must not be recorded: temporary chats, and anything said during a pause.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/os/file.h"
#include "common/store/files/store.h"
#include "common/store/files/unrecorded_chats.h"
#include "common/wire/decode_result.h"

namespace om::capture {

struct Pause {
  Time from;
  std::optional<Time> until;  // If empty, the pause lasts until --resume.

  bool covers(Time time) const { return from <= time && (!until || time < *until); }
};

// Includes past pauses, because a site's history may later show what was said during them.
std::vector<Pause> read_pauses(const Store& store);
std::optional<Pause> current_pause(const Store& store);
// Both take effect at once in every proxy and browser that uses the store. resume_recording() returns whether
// there was a pause.
Pause pause_recording(const Store& store, std::optional<std::chrono::seconds> duration);
bool resume_recording(const Store& store);

// Parses "90s", "20m", "1h30m", "2d" and the like. Throws Error for anything else.
std::chrono::seconds parse_duration(std::string_view text);

class Privacy {
 public:
  Privacy(Store store, bool records_temporary);

  // Returns why `result`, seen at `time`, must not be recorded, or nothing if it may be. Call it for every
  // result, since one that is not a turn may be the only sign that a chat is temporary. Throws Error if it
  // cannot decide. `is_paused` tells of a pause that the store does not know, such as that of one tab.
  std::optional<std::string> reason_to_skip(const wire::DecodeResult& result, Time time,
                                            bool is_paused = false);

 private:
  bool is_paused_at(Time time) const;

  Store store_;
  bool records_temporary_;
  std::optional<Stamp> pauses_stamp_;
  std::vector<Pause> pauses_;
  std::optional<Stamp> unrecorded_stamp_;
  UnrecordedChats unrecorded_;
};

}  // namespace om::capture
