// The settings of a run, from the flags and config.json.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "common/store/config/config.h"
#include "common/store/files/unrecorded_chats.h"
#include "common/store/project/exclusions.h"
#include "common/store/project/profiles.h"
#include "common/store/redact/redact.h"
#include "tools/om-parse/source.h"

namespace om::parse {

// Raise this when a change would read some file differently. All transcripts are then read again, and the
// turns that Conversation::correct() has changed replace their stored versions.
constexpr int kParserRevision = 3;

struct Flags {
  std::vector<std::string> paths;      // If empty, each source's usual places are read.
  std::vector<const Source*> sources;  // If empty, all sources are read.
  std::string profile;
  std::string hook_folder;  // Used if the transcript names no folder.
  bool all = false;
  bool recent = false;
  bool follow = false;
  bool hook = false;
};

struct Settings {
  struct OfSource {
    bool enabled = true;
    std::optional<std::vector<std::string>> paths;  // In place of the usual ones.
    std::size_t min_messages = 0;
  };

  // Throws Error for a value of the wrong type, and for an invalid privacy setting.
  Settings(const Config& config, std::string profile_flag);

  std::map<const Source*, OfSource> sources;
  Exclusions exclusions;
  std::string profile;  // From the flag.
  Profiles profiles;
  Redactor redactor;  // For text that must be cut before om-score sees it.
  bool temporary_chats = false;
  UnrecordedChats unrecorded;
  std::string hook_folder;  // From the flags.

  // Identifies the program's version and the settings that filter turns. A file whose checkpoint has another
  // value is read from its start, so that turns which were misread or filtered out are sent again.
  std::string parser;
};

}  // namespace om::parse
