// Finds the transcripts, reads those that have changed, and prints what is new.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/cli/tool.h"
#include "tools/om-parse/recent.h"
#include "tools/om-parse/repeats.h"
#include "tools/om-parse/settings.h"
#include "tools/om-parse/stored_turns.h"
#include "tools/om-parse/walk.h"

namespace om::parse {

class Copies;
class ProgressMeter;

class Parser {
 public:
  Parser(cli::Tool& tool, Flags flags);

  // Reads everything once. The next call continues where this one ended, whether or not its checkpoints were
  // saved. No file is left open.
  void pass();

 private:
  struct Known {
    std::string stamp;
    std::string parser;
    std::string checkpoint;  // As JSON. It is parsed only if the file has changed.
  };
  struct NamedFolder {
    std::string path;
    std::size_t begin = 0, end = 0;  // The range of its files in the list of all that were found.
  };

  void remember(std::string_view line, json::Value checkpoint);
  std::vector<Found> find(const Settings& settings);
  void find_named(Walk& walk);
  void read(const Settings& settings, const std::vector<Found>& files,
            const std::vector<std::size_t>& changed);
  bool is_needed(const Item& item, StoredTurns& stored);
  void print(Batch& batch, StoredTurns& stored, Copies& copies, ProgressMeter& progress);
  const Known* known(const Found& file) const;

  cli::Tool& tool_;
  Flags flags_;
  bool prints_checkpoints_;
  bool is_first_pass_ = true;
  std::unordered_map<std::string, Known> known_;
  SourceNames sources_in_use_;  // For --recent: those that have a checkpoint or have run a hook.
  std::vector<NamedFolder> named_folders_;
  Repeats repeats_;
  std::uint64_t since_checkpoint_ = 0;
  std::map<std::string, std::size_t> affected_files_;  // By the remedy for their problem.
};

}  // namespace om::parse
