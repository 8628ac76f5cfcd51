// What must not be recorded: temporary chats, and whatever is said during a pause.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/os/file.h"
#include "common/store/files/store.h"
#include "common/store/files/unrecorded_chats.h"
#include "common/wire/finding.h"

namespace om::capture {

struct Pause {
  Time from;
  std::optional<Time> until;  // Nothing: until --resume.

  bool covers(Time time) const { return from <= time && (!until || time < *until); }
};

// Past pauses are kept, since a site's history shows later what was said in them.
std::vector<Pause> read_pauses(const Store& store);
std::optional<Pause> current_pause(const Store& store);
// Both act at once on every proxy of the store, running or not. resume_recording() says if there was a pause.
Pause pause_recording(const Store& store, std::optional<std::chrono::seconds> duration);
bool resume_recording(const Store& store);

// "90s", "20m", "1h30m", "2d". Throws Error for anything else.
std::chrono::seconds parse_duration(std::string_view text);

class Privacy {
 public:
  Privacy(Store store, bool records_temporary);

  // Why `finding`, made at `time`, is withheld; or nothing if it is not. Give it every finding, since one
  // that is no turn may be the only sign that a chat is temporary. Throws Error if it cannot tell.
  std::optional<std::string> withholds(const wire::Finding& finding, Time time);

 private:
  bool is_paused_at(Time time) const;

  Store store_;
  bool records_temporary_;
  std::optional<Stamp> pauses_stamp_;
  std::vector<Pause> pauses_;
  UnrecordedChats withheld_;
};

}  // namespace om::capture
