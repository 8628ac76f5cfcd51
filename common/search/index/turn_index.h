// The index of hippocampus/. Each line is a document, and of a turn's versions all but the fullest are
// hidden. A line that a tombstone covers is passed over.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/search/index/refresh_mode.h"
#include "common/search/index/table.h"
#include "common/store/files/progress.h"
#include "common/store/files/store.h"
#include "common/store/files/tombstones.h"
#include "common/store/records/record.h"

namespace om::index {

struct Version {
  Doc doc;
  Turn turn;
};

// The term of a conversation's turns. An id can be any string, of any length, so the term holds its hash.
std::string conversation_term(std::string_view conversation);

// The strings in the turn's unknown fields. No search finds them, but their terms are values of
// Facet::kUnknownField.
std::string unknown_text(const Turn& turn);

// Versions of a turn share this key if they have the same source, id and prompt.
std::uint64_t prompt_key(const Turn& turn);

// The documents of the versions that om-parse has corrected or withdrawn have this key.
std::uint64_t corrected_key();

// For one thread. Any call may throw Unusable. Damaged lines are reported as they are first read.
class TurnIndex {
 public:
  // With `access`, what had to be read is saved. Without, it stays in memory and nothing is written.
  TurnIndex(const Store& store, const WriteAccess* access, RefreshMode effort, Diagnostics& diagnostics);

  const Table& table() const { return table_; }

  const Tombstones& tombstones() const { return tombstones_; }

  // What the line says now, which is checked to be what was indexed, and not forgotten since.
  Turn load(Doc doc) const;
  // load() keeps its last file open. Call this after a pause, in which the file may have been replaced or a
  // tombstone written.
  void close_file();

  // The stored lines that are the same turn as one with these identity_keys(), however indirectly.
  std::vector<Version> versions(std::vector<std::uint64_t> keys) const;
  // The visible ones among them: one, unless the keys join turns that were apart. It costs the same however
  // many versions there are.
  std::vector<Version> fullest(const std::vector<std::uint64_t>& keys) const;

  // The visible turns of a conversation, or that have an id, in order of time.
  std::vector<Doc> conversation(std::string_view conversation) const;
  std::vector<Doc> with_id(std::string_view id) const;
  // In no order, and with some whose ids only start much the same.
  std::vector<Doc> with_id_like(std::string_view start) const;
  void sort_by_time(std::vector<Doc>& docs) const;

  // For a writer: reads what others have added to a day, then what it has appended itself, then saves.
  void catch_up(const std::string& day);
  void take_appended(const std::string& name);
  void commit();

  // The files that hold nothing but indexed turns without any of these keys, with the digests of their
  // stamps.
  std::map<std::string, std::uint64_t> files_without(const std::vector<std::uint64_t>& keys) const;
  // After a sweep has taken turns out with all their versions: erases their documents, and saves. The other
  // documents keep their numbers.
  void erase_lost_lines();

 private:
  Progress& progress();
  void read_all(const std::vector<std::string>& names, const std::string& prefix);
  [[nodiscard]] bool read(const std::string& name, Progress::Change change);
  void realign(const std::string& name, const std::vector<Doc>& docs, Erasure& erasure);
  Doc shown_for(Doc doc) const;
  Turn parse(std::string_view name, std::string_view line) const;
  void add(const std::string& name, const Line& line, const Turn& turn);

  Store store_;
  Diagnostics* diagnostics_;
  Tombstones tombstones_;
  Table table_;
  std::optional<Progress> progress_;  // A search has no use for it, so it is parsed when needed.
  mutable std::unordered_map<Doc, Doc> shortcuts_;  // From a hidden version to a fuller one.
  mutable json::Document document_;
  mutable std::optional<File> open_file_;
  mutable std::string open_name_;
};

}  // namespace om::index
