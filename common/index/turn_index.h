// The index of hippocampus/. Each line is a document, and of a turn's versions all but the fullest are
// hidden. A line that a tombstone covers is passed over.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/base/diagnostics.h"
#include "common/index/effort.h"
#include "common/index/table.h"
#include "common/records/record.h"
#include "common/store/progress.h"
#include "common/store/store.h"
#include "common/store/tombstones.h"

namespace om::index {

struct Version {
  Doc doc;
  Turn turn;
};

// The term of a conversation's turns. An id can be any string, of any length, so the term holds its hash.
std::string conversation_term(std::string_view conversation);

// For one thread. Any call may throw Unusable. Damaged lines are reported as they are first read.
class TurnIndex {
 public:
  // With `access`, what had to be read is saved. Without, it stays in memory and nothing is written.
  TurnIndex(const Store& store, const WriteAccess* access, Effort effort, Diagnostics& diagnostics);

  const Table& table() const { return table_; }

  const Tombstones& tombstones() const { return tombstones_; }

  // What the line says now, which is checked to be what was indexed, and not forgotten since.
  Turn load(Doc doc) const;
  // load() keeps its last file open. Call this after a pause, in which the file may have been replaced or a
  // tombstone written.
  void close_file();

  // The stored lines that are the same turn as one with these identity_keys(), however indirectly.
  std::vector<Version> versions(std::vector<std::uint64_t> keys) const;

  // The visible turns of a conversation, or that have an id, in order of time.
  std::vector<Doc> conversation(std::string_view conversation) const;
  std::vector<Doc> with_id(std::string_view id) const;
  void sort_by_time(std::vector<Doc>& docs) const;

  // For a writer: reads what others have added to a day, then what it has appended itself, then saves.
  void catch_up(const std::string& day);
  void take_appended(const std::string& name) { read(name, Progress::Change::kAppended); }
  void commit();

 private:
  Progress& progress();
  void read_all(const std::vector<std::string>& names, const std::string& prefix);
  void read(const std::string& name, Progress::Change change);
  Turn parse(std::string_view name, std::string_view line) const;
  void add(const std::string& name, const Line& line, const Turn& turn);

  Store store_;
  Diagnostics* diagnostics_;
  Tombstones tombstones_;
  Table table_;
  std::optional<Progress> progress_;  // A search has no use for it, so it is parsed when needed.
  mutable json::Document document_;
  mutable std::optional<File> open_file_;
  mutable std::string open_name_;
};

}  // namespace om::index
