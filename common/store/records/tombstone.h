// A tombstone: what the user had forgotten, named by ids and hashes alone. It lives in the journal; see
// onememory-store(5).
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/store/records/gist.h"

namespace om {

// Where a conversation has lost a turn. "Forget that" or "sounds good" after it must not reach across.
struct Gap {
  std::uint64_t conversation = 0;  // Its conversation_key().
  Time time;
  bool role_play = false;  // The lost turn made the conversation one.
  auto operator<=>(const Gap&) const = default;
};

// A turn is gone for ever. Of a memory, a conversation or a project, what dates from after `time` is new, and
// is kept.
struct Tombstone {
  Time time;
  std::vector<std::string> memories;
  std::vector<std::uint64_t> turns;  // The identity_keys() of all their versions.
  std::vector<std::uint64_t> conversations;
  std::vector<std::uint64_t> projects;
  std::vector<Gap> gaps;
  std::vector<std::uint64_t> secrets;   // Kinds that are redacted in every line, whatever its date.
  std::vector<std::uint64_t> versions;  // Of the journal's memories, which it covers whatever their dates.
  std::vector<Gist> facts;              // Of the memories, so that they are known in other words.
  std::vector<std::string> spares;      // Memories that tell one of those facts, and that the user kept.
  std::optional<Time> newest;           // Of all that it took.
  // Alone: the time of tombstones that were found to lie in the future, at `time`.
  std::optional<Time> corrects;
};

// These are stored, so they never change. `project` is a path or a repo.
std::uint64_t conversation_key(std::string_view profile, std::string_view source, std::string_view id);
std::uint64_t project_key(std::string_view profile, std::string_view project);
// Of one of the user's patterns; for an empty one, of the built-in rules.
std::uint64_t secrets_key(std::string_view pattern);
std::uint64_t version_key(std::string_view memory, Time created);
// Among a tombstone's turns, this key covers only the versions of a turn that om-parse has not corrected. It
// also shows that the user could see the turn's parts separately, so the parts that it does not name stay.
std::uint64_t uncorrected_key(std::string_view source, std::string_view id);

// Throws Error, with no place, if a field is missing or wrong.
Tombstone read_tombstone(json::Value object);
void write_json(json::Writer& out, const Tombstone& tombstone);

}  // namespace om
