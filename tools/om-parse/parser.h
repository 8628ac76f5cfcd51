// One pass over the histories: find the files, read those that have changed, print what is new.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "common/cli/tool.h"
#include "tools/om-parse/repeats.h"
#include "tools/om-parse/settings.h"
#include "tools/om-parse/walk.h"
#include "tools/om-parse/stored_turns.h"

namespace om::parse {

class Progress;

class Parser {
 public:
  Parser(cli::Tool& tool, Flags flags);

  // A later pass goes on from where this one ended, whether or not anyone saved its checkpoints. No file
  // is open when it returns.
  void pass();

 private:
  struct Known {
    std::string stamp;
    std::string parser;
    std::string checkpoint;  // As JSON: only that of a file which has changed is ever taken apart.
  };
  struct NamedFolder {
    std::string path;
    std::size_t begin = 0, end = 0;  // Its files, among those found.
  };

  void remember(std::string_view line, json::Value checkpoint);
  std::vector<Found> find(const Settings& settings);
  void find_named(Walk& walk);
  void read(const Settings& settings, const std::vector<Found>& files,
            const std::vector<std::size_t>& changed);
  bool is_needed(const Item& item, StoredTurns& stored);
  void print(Batch& batch, StoredTurns& stored, Progress& progress);
  const Known* known(const Found& file) const;

  cli::Tool& tool_;
  Flags flags_;
  bool prints_checkpoints_;
  bool is_first_pass_ = true;
  std::unordered_map<std::string, Known> known_;
  std::vector<NamedFolder> named_folders_;
  Repeats repeats_;
  std::uint64_t since_checkpoint_ = 0;
  std::size_t format_changes_ = 0;
};

}  // namespace om::parse
