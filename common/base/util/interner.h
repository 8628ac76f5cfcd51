// A hash table from strings to numbers. Every word of every turn is looked up in one, so unlike
// std::unordered_map it stores no strings, and a look-up usually touches a single slot.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "common/base/util/hash.h"

namespace om {

class Interner {
 public:
  // Strings are identified by their length and 64-bit hash, like the keys of the index.
  struct Key {
    explicit Key(std::string_view text) : hashed(hash(text)), size(static_cast<std::uint32_t>(text.size())) {}

    std::uint64_t hashed;
    std::uint32_t size;
  };

  std::size_t size() const { return size_; }

  // Look-ups in a large table miss the cache. Prefetching several keys ahead overlaps those misses.
  void prefetch(Key key) const { __builtin_prefetch(&slots_[key.hashed & (slots_.size() - 1)]); }

  std::optional<std::uint32_t> find(Key key) const {
    const Slot& slot = slots_[slot_index(key.hashed, key.size)];
    return slot.size == kEmpty ? std::nullopt : std::optional(slot.number);
  }

  // Returns the key's number. For a new key, calls `make()` to get one.
  template <typename Make>
  std::uint32_t number_of(Key key, Make make) {
    Slot& slot = slots_[slot_index(key.hashed, key.size)];
    if (slot.size != kEmpty) return slot.number;
    const std::uint32_t number = make();
    slot = {key.hashed, key.size, number};
    if (2 * ++size_ > slots_.size()) grow();
    return number;
  }

 private:
  static constexpr std::uint32_t kEmpty = ~0U;

  struct Slot {
    std::uint64_t hashed = 0;
    std::uint32_t size = kEmpty;
    std::uint32_t number = 0;
  };

  std::size_t slot_index(std::uint64_t hashed, std::uint32_t size) const {
    for (std::size_t at = hashed;; ++at) {
      const std::size_t index = at & (slots_.size() - 1);
      const Slot& slot = slots_[index];
      if (slot.size == kEmpty || (slot.hashed == hashed && slot.size == size)) return index;
    }
  }

  void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.size != kEmpty) slots_[slot_index(slot.hashed, slot.size)] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  std::size_t size_ = 0;
};

}  // namespace om
