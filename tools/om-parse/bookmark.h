// What om-parse remembers of a file from one run to the next: its own part of a checkpoint. None of it is
// text from a chat, or a hash of text that was not redacted.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "common/base/os/file.h"
#include "common/store/records/checkpoint.h"
#include "tools/om-parse/entries.h"

namespace om::parse {

// Which records of one conversation have been sent. A conversation nearly always changes at its end, so two
// digests tell what is new; when they do not match, all of it is sent again and the store sorts it out.
struct Sent {
  std::uint32_t count = 0;
  std::uint32_t earlier = 0;  // A digest of all but the last.
  std::uint32_t last = 0;
  std::uint32_t version = 0;  // Where a database can tell without reading them whether they have changed.
};

struct Bookmark {
  std::string source;
  std::string parser;
  std::string stamp;  // Of the file when it was read; empty if it must be tried again.
  std::string error;
  std::map<std::string, Sent> sent;  // By a hash of the conversation's id.
  std::string hook_folder;           // Where a hook said that the session was, if its transcript does not.

  // For a log that is only appended to:
  Position resume;          // The start of its last turn, which may still grow.
  std::string state;        // JSON: what its reader knew at that point.
  std::uint64_t end = 0;    // How far it was read.
  std::string fingerprint;  // Of the file up to `end`.
  std::optional<std::string>
      first_folder;  // Of its session. Unless that is known, it is read from its start.
};

Bookmark read_bookmark(json::Value checkpoint);
Checkpoint to_checkpoint(const Bookmark& bookmark, const std::string& path);

// Changes when the first `end` bytes are replaced. It samples them: both ends, and around `resume`.
std::string fingerprint_of(const File& file, std::uint64_t resume, std::uint64_t end);

}  // namespace om::parse
