// Numbers strings as they are first seen. Every word of every turn is looked up in one, which is why it is
// not a std::unordered_map: a look-up here touches one slot, which holds a short string itself.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/base/hash.h"

namespace om::index {

class Interner {
 public:
  std::uint32_t size() const { return static_cast<std::uint32_t>(ends_.size() - 1); }

  std::string_view operator[](std::uint32_t id) const {
    return std::string_view(texts_).substr(ends_[id], ends_[id + 1] - ends_[id]);
  }

  // The string's number, and whether it is new.
  std::pair<std::uint32_t, bool> intern(std::string_view text) {
    const std::uint64_t tag = tag_of(text);
    Slot& slot = find(tag, text);
    if (slot.id != kEmpty) return {slot.id, false};
    slot = {tag, size(), static_cast<std::uint32_t>(text.size())};
    texts_ += text;
    ends_.push_back(texts_.size());
    if (2 * ends_.size() > slots_.size()) grow();
    return {size() - 1, true};
  }

 private:
  static constexpr std::uint32_t kEmpty = ~0U;

  struct Slot {
    std::uint64_t tag = 0;  // The text itself if it fits, else its hash.
    std::uint32_t id = kEmpty;
    std::uint32_t size = 0;
  };

  static std::uint64_t tag_of(std::string_view text) {
    if (text.size() > sizeof(std::uint64_t)) return hash(text);
    std::uint64_t tag = 0;
    for (const char c : text) tag = tag << 8 | static_cast<unsigned char>(c);
    return tag;
  }

  Slot& find(std::uint64_t tag, std::string_view text) {
    for (std::size_t at = (tag ^ tag >> 29) * 0x9E3779B97F4A7C15U >> 32;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.id == kEmpty) return slot;
      if (slot.tag == tag && slot.size == text.size() &&
          (text.size() <= sizeof tag || (*this)[slot.id] == text)) {
        return slot;
      }
    }
  }

  void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.id != kEmpty) find(slot.tag, (*this)[slot.id]) = slot;
    }
  }

  std::string texts_;
  std::vector<std::size_t> ends_{0};
  std::vector<Slot> slots_ = std::vector<Slot>(256);
};

}  // namespace om::index
