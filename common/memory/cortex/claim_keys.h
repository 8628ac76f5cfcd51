// The keys under which ClaimIndex stores its documents. Only claim_index*.cc use this header.
#pragma once

#include <cstdint>
#include <string_view>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/extract/claims/claim.h"
#include "common/search/index/table.h"

namespace om::memory {

// Tells claims apart from edits and verdicts, whose length is 0.
constexpr index::DocStats kClaimStats{.length = 1};

// One key for all edits that set a status, and one for all "forget that" claims.
inline std::uint64_t status_key() { return hash("status"); }

inline std::uint64_t forget_requests_key() { return hash("forgetting"); }

// Identifies a journal line by its hash, which is never 0.
inline index::Place place_of(std::string_view line) { return {.offset = hash(trim(line)) | 1}; }

inline std::uint64_t id_key(std::string_view id) { return hash_fields({"id", id}); }

inline std::uint64_t edit_key(std::string_view id) { return hash_fields({"edit", id}); }

inline std::uint64_t undoing_key(std::string_view id, Time edited) {
  return hash_fields({"undoes", id, format_time(edited)});
}

inline std::uint64_t turn_key(index::Doc turn) { return hash_fields({"turn", index::bytes_of(turn)}); }

inline std::uint64_t citing_key(std::string_view source, std::string_view turn) {
  return hash_fields({"cites", source, turn});
}

inline std::uint64_t verdict_key(const Evidence& about) {
  return hash_fields({"verdict", about.source, about.turn});
}

inline std::uint64_t anchor_key(std::string_view source, std::string_view turn) {
  return hash_fields({"anchor", source, turn});
}

// Claims affect each other only within one profile and project. A link to a turn ignores the project, and a
// link to a memory ignores both.
inline std::uint64_t link_key(std::string_view side, const extract::Claim& claim, const extract::Link& link) {
  if (link.key.starts_with("memory ")) return hash_fields({side, link.key});
  const Memory& memory = claim.memory;
  const bool direct = link.key.starts_with("turn ");
  const std::string_view project = memory.repo.empty() ? memory.project : memory.repo;
  return hash_fields({side, memory.profile, direct ? "" : project, link.key});
}

}  // namespace om::memory
