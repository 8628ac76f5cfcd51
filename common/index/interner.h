// Numbers strings as they are first seen. Every word of every turn is looked up in one, which is why it is
// not a std::unordered_map: a look-up here touches one slot and no other memory.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "common/base/hash.h"

namespace om::index {

// Strings are told apart by their length and 64-bit hash, as the index's keys are.
class Interner {
 public:
  std::size_t size() const { return size_; }

  // The number for `text`; `make()` gives it the first time.
  template <typename Make>
  std::uint32_t number_of(std::string_view text, Make make) {
    Slot& slot = find(hash(text), static_cast<std::uint32_t>(text.size()));
    if (slot.size != kEmpty) return slot.number;
    const std::uint32_t number = make();
    slot = {hash(text), static_cast<std::uint32_t>(text.size()), number};
    if (2 * ++size_ > slots_.size()) grow();
    return number;
  }

 private:
  static constexpr std::uint32_t kEmpty = ~0U;

  struct Slot {
    std::uint64_t hash = 0;
    std::uint32_t size = kEmpty;
    std::uint32_t number = 0;
  };

  Slot& find(std::uint64_t hashed, std::uint32_t size) {
    for (std::size_t at = hashed;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.size == kEmpty || (slot.hash == hashed && slot.size == size)) return slot;
    }
  }

  void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.size != kEmpty) find(slot.hash, slot.size) = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(256);
  std::size_t size_ = 0;
};

}  // namespace om::index
