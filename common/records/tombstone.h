// A tombstone: what the user had forgotten, named by ids and hashes alone. It lives in the journal; see
// onememory-store(5).
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/records/fields.h"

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
  std::vector<std::uint64_t> secrets;  // Kinds that are redacted in every line, whatever its date.
};

// These are stored, so they never change. `project` is a path or a repo.
std::uint64_t conversation_key(std::string_view profile, std::string_view source, std::string_view id);
std::uint64_t project_key(std::string_view profile, std::string_view project);
// Of one of the user's patterns; for an empty one, of the built-in rules.
std::uint64_t secrets_key(std::string_view pattern);

// Throws Error, with no place, if a field is missing or wrong.
Tombstone read_tombstone(json::Value object);
void write_json(json::Writer& out, const Tombstone& tombstone);

}  // namespace om
