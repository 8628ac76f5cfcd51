// The chats that om-capture was told not to record, so that they are known when they come back in a site's
// history, a HAR file or an export. It keeps hashes of their ids, and no text.
#pragma once

#include <cstdint>
#include <unordered_set>
#include <vector>

#include "common/store/files/store.h"
#include "common/store/records/turn.h"

namespace om {

class UnrecordedChats {
 public:
  // Empty, and only for asking.
  UnrecordedChats() = default;
  // As the store has them now.
  explicit UnrecordedChats(const Store& store);

  bool has_turn(const Turn& turn) const;
  bool has_conversation_of(const Turn& turn) const;

  // On disk on return. Without an id for the conversation, the turn alone is noted.
  void add_turn(const Turn& turn);
  void add_conversation_of(const Turn& turn);

 private:
  void add(const std::vector<std::uint64_t>& keys);

  Path path_;
  std::unordered_set<std::uint64_t> keys_;
};

}  // namespace om
