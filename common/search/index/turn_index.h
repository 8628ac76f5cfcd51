// The index of hippocampus/. Each line is a document. If a turn has several versions, all but the fullest are
// hidden. Lines that a tombstone covers are skipped.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/search/index/refresh_mode.h"
#include "common/search/index/table.h"
#include "common/store/files/read_positions.h"
#include "common/store/files/store.h"
#include "common/store/files/tombstones.h"
#include "common/store/records/record.h"

namespace om::index {

struct Version {
  Doc doc;
  Turn turn;
};

// The term shared by all turns of a conversation. It holds a hash of the id, because an id can be any string.
std::string conversation_term(std::string_view conversation);

// Returns the strings in the turn's unknown fields. Searches do not find them, but their terms are indexed
// under Facet::kUnknownField.
std::string unknown_text(const Turn& turn);

// Versions of a turn share this key if they have the same source, id and prompt.
std::uint64_t prompt_key(const Turn& turn);

// The documents of the versions that om-parse has corrected or withdrawn have this key.
std::uint64_t corrected_key();

// Not thread-safe. Any call may throw Unusable. Damaged lines are reported when they are first read.
class TurnIndex {
 public:
  // With `access`, updates to the index are saved to disk; without it, they stay in memory.
  TurnIndex(const Store& store, const WriteAccess* access, RefreshMode mode, Diagnostics& diagnostics);

  const Table& table() const { return table_; }

  const Tombstones& tombstones() const { return tombstones_; }

  // Reads the turn from its file. Throws Unusable if the line has changed since it was indexed, or the turn
  // has been forgotten.
  Turn load(Doc doc) const;
  // Closes the file that load() keeps open, and reloads the tombstones. Call this before reusing the index,
  // because another process may have replaced the file or written a tombstone.
  void close_file();

  // Returns all stored versions of the turn with these identity_keys(), including versions that are linked
  // only through the keys of other versions.
  std::vector<Version> versions(std::vector<std::uint64_t> keys) const;
  // Returns only the visible versions. There is at most one, unless the keys link turns that were separate so
  // far. The cost does not depend on the number of versions.
  std::vector<Version> fullest(const std::vector<std::uint64_t>& keys) const;

  // Return the visible turns of a conversation, or those with a given id, sorted by time.
  std::vector<Doc> conversation(std::string_view conversation) const;
  std::vector<Doc> with_id(std::string_view id) const;
  // Returns the turns whose ids may begin with `start`, unsorted. Only the first few bytes are compared.
  std::vector<Doc> with_possible_id_prefix(std::string_view start) const;
  void sort_by_time(std::vector<Doc>& docs) const;

  // A writer calls these in order: to index what other processes added to a day, to index what it has
  // appended itself, and to save the index.
  void catch_up(const std::string& day);
  void take_appended(const std::string& name);
  void commit();

  // Returns the files that are fully indexed and have no line with any of `keys` or in any of
  // `conversations`, each with the digest of its stamp.
  std::map<std::string, std::uint64_t> files_without(const std::vector<std::uint64_t>& keys,
                                                     const std::set<std::string>& conversations) const;
  // Call this after turns were deleted from the files with all their versions. Erases their documents,
  // indexes any new lines and saves the index. Other documents keep their numbers.
  void erase_lost_lines();

 private:
  ReadPositions& progress();
  void read_all(const std::vector<std::string>& names, const std::string& prefix);
  [[nodiscard]] bool read(const std::string& name, ReadPositions::Change change);
  void realign(const std::string& name, const std::vector<Doc>& docs, Erasure& erasure);
  Doc visible_version(Doc doc) const;
  Turn parse(std::string_view name, std::string_view line) const;
  void add(const std::string& name, const Line& line, const Turn& turn);

  Store store_;
  Diagnostics* diagnostics_;
  Tombstones tombstones_;
  Table table_;
  std::optional<ReadPositions> progress_;           // Parsed on first use, because searches do not need it.
  mutable std::unordered_map<Doc, Doc> shortcuts_;  // Maps a hidden version to a fuller one.
  mutable json::Document document_;
  mutable std::optional<File> open_file_;
  mutable std::string open_name_;
};

}  // namespace om::index
