// The position in the turn index that the last dream reached. It is saved in the claim index, but can be read
// without linking the extraction rules.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "common/base/json/document.h"
#include "common/base/json/writer.h"
#include "common/base/util/strings.h"
#include "common/search/index/table.h"
#include "common/store/files/store.h"

namespace om::memory {

struct DreamCursor {
  std::uint64_t epoch = 0;  // 0 before the first dream.
  index::Doc docs = 0;
  std::uint64_t hidden = 0;
  // Checksum of the last processed document. It detects an index that a power cut has rolled back.
  std::uint32_t last_check = 0;
  bool operator==(const DreamCursor&) const = default;
};

// Reads and writes the cursor within the claim index's saved state.
inline DreamCursor read_dream_cursor(json::Value state) {
  const auto number = [&](std::size_t at) {
    return parse_integer<std::uint64_t>(state["bookmark"][at].numeral()).value_or(0);
  };
  return {number(0), static_cast<index::Doc>(number(1)), number(2), static_cast<std::uint32_t>(number(3))};
}

inline void write_dream_cursor(json::Writer& state, const DreamCursor& cursor) {
  state.key("bookmark")
      .list(std::array<std::uint64_t, 4>{cursor.epoch, cursor.docs, cursor.hidden, cursor.last_check});
}

// Returns how many documents of `turns` om-dream has processed.
inline index::Doc processed_turn_count(const Store& store, const index::Table& turns) {
  try {
    const json::Document state(index::Table::open(store.index() / "claims").state());
    const DreamCursor cursor = read_dream_cursor(state.root());
    return cursor.epoch == turns.epoch() ? std::min(cursor.docs, turns.size()) : 0;
  } catch (const index::Unusable&) {
    return 0;
  }
}

}  // namespace om::memory
