// All that was forgotten, on any device. Readers and writers ask it about each record, so a tombstone holds
// from the moment that it is in the journal, whether or not the lines that it covers are gone yet.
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

// Notes the tombstones that every export has been cleared of. Without it, the next dream clears them again.
inline Path purge_note(const Store& store) { return store.local() / "exports/purged"; }

// A tombstone that this device has just written. With it a dream mends its caches, where any other tombstone
// has them built anew.
struct OwnForgetting {
  std::uint64_t before = 0;  // The fingerprints of the tombstones without it, and with it.
  std::uint64_t after = 0;
  std::vector<std::string> memories;
  // Files of hippocampus/ that hold nothing which it covers, with the digests of their stamps.
  std::map<std::string, std::uint64_t> untouched;
};

// Those in the journal, corrected. Passes over damaged lines, which a dream reports.
std::vector<Tombstone> read_tombstones(const Store& store);

// Its const members may be called from several threads.
class Tombstones {
 public:
  // As the journal has them now. Takes no lock, and passes over damaged lines, which a dream reports.
  explicit Tombstones(Store store);

  // Costs one stat() for each file of the journal if nothing has changed.
  void refresh();
  // Saves the next reader the search through the journal.
  void cache(const WriteAccess& access);
  // A tombstone from a clock that ran ahead would cover all that is said until then. This journals a
  // correction, by which it reaches no further than the newest record that it took.
  void correct_dates(const WriteAccess& access);
  // As if it were in the journal: for working out what it would do.
  void suppose(const Tombstone& tombstone);

  bool empty() const { return marks_.empty(); }
  // Depends on what is forgotten alone; 0 for nothing.
  std::uint64_t fingerprint() const;

  // Whether the record is forgotten. It must have its id.
  bool covers(const Turn& turn) const;
  bool covers(const Memory& memory) const;
  bool covers(const Edit& edit) const;
  bool covers(const Evidence& evidence) const;
  bool has_facts() const;
  // Reads the journal, if there are any.
  std::vector<Gist> facts() const;
  // When the memory was last forgotten.
  std::optional<Time> forgot(std::string_view memory) const;
  // When the store was last told to redact what has that secrets_key().
  std::optional<Time> redacted(std::uint64_t secrets) const { return latest(secrets); }

  // Takes out what a record quotes of forgotten turns. Returns whether there was any.
  bool strip(Memory& memory) const;
  bool strip(Edit& edit) const;

  // Those of the turns just before `turn` that no forgotten one parts from it.
  std::span<const Turn> unbroken(std::span<const Turn> earlier, const Turn& turn) const;
  // Whether the conversation of `turn` was forgotten, whole or in part. Losing only its first turns leaves no
  // trace.
  bool took_from_conversation_of(const Turn& turn) const;
  // Whether a forgotten turn had made the conversation of `turn` a role-play.
  bool opened_role_play(const Turn& turn) const;

 private:
  struct Mark {
    std::uint64_t key;
    Time time;
    auto operator<=>(const Mark&) const = default;
  };

  bool read_cache(std::uint64_t journal);
  void add(const Tombstone& tombstone);
  void sort();
  // The latest time, up to `until`, that `key` has.
  std::optional<Time> latest(std::uint64_t key, Time until = Time::max()) const;
  bool covers_project(std::string_view profile, std::string_view project, Time time) const;

  Store store_;
  std::vector<Mark> marks_;    // Sorted.
  std::uint64_t journal_ = 0;  // A digest of the stamps of the files that the marks are true of.
  bool cached_ = true;
};

}  // namespace om
