#include "tools/om-parse/repeats.h"

#include <utility>

namespace om::parse {

bool Repeats::is_repeat(const Item& item) {
  bool repeat = false;
  for (const Generation* generation : {&recent_, &older_}) {
    for (const std::uint64_t key : item.keys) {
      const auto found = generation->find(key ^ item.words);
      if (found == generation->end()) continue;
      // As in the store, the fuller version wins, and a tie goes to the earlier one.
      const Best& best = found->second;
      repeat = repeat || best.fullness > item.fullness ||
               (best.fullness == item.fullness && best.time <= item.time);
    }
  }
  if (repeat) return !item.is_update;

  constexpr std::size_t kKeysInGeneration = 250'000;
  if (recent_.size() >= kKeysInGeneration) older_ = std::exchange(recent_, {});
  for (const std::uint64_t key : item.keys) recent_[key ^ item.words] = {item.fullness, item.time};
  return false;
}

}  // namespace om::parse
