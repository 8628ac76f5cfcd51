// Looks up whether a record was forgotten, on any device. Readers and writers check every record here, so a
// tombstone takes effect as soon as it is in the journal, even before the lines that it covers are deleted.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "common/store/files/store.h"
#include "common/store/records/edit.h"
#include "common/store/records/tombstone.h"
#include "common/store/records/turn.h"

namespace om {

// This file records which tombstones have been applied to all exports. If it is missing, the next dream
// applies them again.
inline Path purged_exports_file(const Store& store) { return store.local() / "exports/purged"; }

// Describes a tombstone that this device has just written, so that a dream can update its caches in place.
// Any other new tombstone makes a dream rebuild them.
struct LocalTombstone {
  std::uint64_t before = 0;  // Tombstones::fingerprint() before and after adding it.
  std::uint64_t after = 0;
  std::vector<std::string> memories;
  // The files of hippocampus/ that it does not affect, with the digests of their Stamps.
  std::map<std::string, std::uint64_t> untouched;
};

// Returns the journal's tombstones with date corrections applied. Skips damaged lines, which a dream reports.
std::vector<Tombstone> read_tombstones(const Store& store);

// Its const members may be called from several threads.
class Tombstones {
 public:
  // Loads the current tombstones. Takes no lock, and skips damaged lines.
  explicit Tombstones(Store store);

  // Reloads them if the journal has changed. Otherwise costs one stat() for each journal file.
  void refresh();
  // Saves them in local/, so that the next reader need not scan the journal.
  void cache(const WriteAccess& access);
  // A tombstone written by a clock that ran ahead would cover everything said until that future time. This
  // appends a correction to the journal, which limits it to the newest record that it deleted.
  void correct_dates(const WriteAccess& access);
  // Adds a tombstone to this object only, to find out what it would cover.
  void add_unsaved(const Tombstone& tombstone);

  bool empty() const { return entries_.empty(); }
  // A hash that depends only on what is forgotten. It is 0 if nothing is.
  std::uint64_t fingerprint() const;

  // Whether the record is forgotten. Its id must be set.
  bool covers(const Turn& turn) const;
  bool covers(const Memory& memory) const;
  bool covers(const Edit& edit) const;
  bool covers(const Evidence& evidence) const;
  bool has_facts() const;
  // Returns the signatures of all forgotten facts. Reads the journal if has_facts().
  std::vector<FactSignature> facts() const;
  // Returns when the memory was last forgotten.
  std::optional<Time> forgot(std::string_view memory) const;
  // Returns when `om-edit redact` or a dream last requested redaction for that secrets_key().
  std::optional<Time> redacted(std::uint64_t secrets) const { return latest(secrets); }

  // Removes a record's quotes of forgotten turns. Returns whether there were any.
  bool strip(Memory& memory) const;
  bool strip(Edit& edit) const;

  // `earlier` holds the turns just before `turn`. Returns those that come after the last forgotten turn among
  // them.
  std::span<const Turn> turns_since_gap(std::span<const Turn> earlier, const Turn& turn) const;
  // Whether the conversation of `turn` was forgotten, whole or in part. False if only its first
  // turns were forgotten.
  bool covers_part_of_conversation(const Turn& turn) const;
  // Whether a turn that is now forgotten had started a role-play in the conversation of `turn`.
  bool opened_role_play(const Turn& turn) const;

 private:
  struct Entry {
    std::uint64_t key;
    Time time;
    auto operator<=>(const Entry&) const = default;
  };

  bool read_cache(std::uint64_t journal);
  void add(const Tombstone& tombstone);
  void sort();
  // Returns the latest time of an entry with `key` that is not after `until`.
  std::optional<Time> latest(std::uint64_t key, Time until = Time::max()) const;
  bool covers_project(std::string_view profile, std::string_view project, Time time) const;

  Store store_;
  std::vector<Entry> entries_;  // Sorted.
  std::uint64_t journal_ = 0;   // A digest of the journal files' Stamps when entries_ was loaded.
  bool cached_ = true;
};

}  // namespace om
