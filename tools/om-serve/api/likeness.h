// Groups suggestions that are so alike that the user can settle them together.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/store/records/fact_signature.h"

namespace om::serve {

struct Wording {
  static Wording of(const Memory& memory);

  FactSignature fact;
  // Sorted hashes of each run of three words, together with the turn that it was said in.
  std::vector<std::uint64_t> phrases;
};

// Returns groups of places in `wordings`, each in the order given and led by the one that the others are
// like. Two are alike if they are mostly about the same things, or are parallel sentences of one prompt. A
// ban is never like a wish.
std::vector<std::vector<std::size_t>> group_alike(std::span<const Wording* const> wordings);

}  // namespace om::serve
