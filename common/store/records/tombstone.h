// A tombstone: a journal record that lists, by ids and hashes only, what the user asked to forget. See
// onememory-store(5).
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/store/records/fact_signature.h"

namespace om {

// The position of a forgotten turn in its conversation. A later "forget that" or "sounds good" must not be
// taken to refer to a turn before the gap.
struct Gap {
  std::uint64_t conversation = 0;  // A conversation_key().
  Time time;
  bool role_play = false;  // Whether the forgotten turn started a role-play.
  auto operator<=>(const Gap&) const = default;
};

// Listed turns are forgotten permanently. For a listed memory, conversation or project, only records dated up
// to `time` are forgotten.
struct Tombstone {
  Time time;
  std::vector<std::string> memories;
  std::vector<std::uint64_t> turns;  // The identity_keys() of all their versions.
  std::vector<std::uint64_t> conversations;
  std::vector<std::uint64_t> projects;
  std::vector<Gap> gaps;
  std::vector<std::uint64_t> secrets;   // secrets_key()s to redact in all records, whatever their date.
  std::vector<std::uint64_t> versions;  // version_key()s of journal memories, covered whatever their date.
  std::vector<FactSignature> facts;     // Recognise the forgotten memories in other wordings.
  std::vector<std::string> spares;      // Ids of memories that match `facts` but that the user kept.
  std::optional<Time> newest;           // The time of the newest record that it deleted.
  // If set, this tombstone only corrects others: at `time`, those dated `corrects` were found to be in the
  // future.
  std::optional<Time> corrects;
};

// These hashes are stored, so they must never change. `project` is a path or a git remote.
std::uint64_t conversation_key(std::string_view profile, std::string_view source, std::string_view id);
std::uint64_t project_key(std::string_view profile, std::string_view project);
// Identifies one of the user's patterns, or the built-in rules if `pattern` is empty.
std::uint64_t secrets_key(std::string_view pattern);
std::uint64_t version_key(std::string_view memory, Time created);
// Among a tombstone's turns, this key covers only the versions of a turn that om-parse has not corrected. It
// also shows that the user could see the turn's parts separately, so the parts that it does not name stay.
std::uint64_t uncorrected_key(std::string_view source, std::string_view id);

// Throws Error if a field is missing or invalid.
Tombstone read_tombstone(json::Value object);
void write_json(json::Writer& out, const Tombstone& tombstone);

}  // namespace om
