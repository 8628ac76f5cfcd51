// What om-parse remembers about a file between runs. It is saved in the file's checkpoint, and holds neither
// text from a chat nor a hash of unredacted text.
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
// digests show what is new. If they do not match, all of it is sent again, and om-score drops the duplicates.
struct Sent {
  std::uint32_t count = 0;
  std::uint32_t earlier = 0;  // A digest of all but the last.
  std::uint32_t last = 0;
  std::uint32_t version =
      0;  // For a database: changes when the rows do, and is cheaper to get than they are.
};

struct FileState {
  std::string source;
  std::string parser;
  std::string stamp;  // The file's stamp when it was read. Empty if the file must be tried again.
  std::string error;
  std::map<std::string, Sent> sent;  // By a hash of the conversation's id.
  std::string hook_folder;           // The folder that a hook reported, if the transcript names none.
  std::uint64_t by_others = 0;       // How many chats were skipped because other people committed them.

  // For a log that is only appended to:
  Position resume;          // The start of its last turn, which may still grow.
  std::string state;        // The source's own state at that position, as JSON.
  std::uint64_t end = 0;    // How far it was read.
  std::string fingerprint;  // See fingerprint_of().
  // The folder in which the session began. If this is missing, the file is read from its start.
  std::optional<std::string> first_folder;
};

FileState read_file_state(json::Value checkpoint);
Checkpoint to_checkpoint(const FileState& state, const std::string& path);

// Returns a hash that changes when the first `end` bytes of the file are replaced. It reads only samples: at
// both ends, and around `resume`.
std::string fingerprint_of(const File& file, std::uint64_t resume, std::uint64_t end);

}  // namespace om::parse
