// Remembers the chats that om-capture was told not to record, so that they are also skipped when they appear
// in a site's history, a HAR file or an export. Only hashes of their ids or times are stored.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "common/store/files/store.h"
#include "common/store/records/turn.h"

namespace om {

class UnrecordedChats {
 public:
  // Makes an empty set that cannot be added to.
  UnrecordedChats() = default;
  // Loads the store's set.
  explicit UnrecordedChats(const Store& store);

  bool has_turn(const Turn& turn) const;
  bool has_conversation_of(const Turn& turn) const;
  bool has_time_of(const Turn& turn) const;

  // All sync the file before returning. If the turn has no conversation id, only the turn is added.
  void add_turn(const Turn& turn);
  void add_conversation_of(const Turn& turn);
  // For turns whose ids are not known. Each time takes in its minute and the two beside it, since a site
  // dates a turn by its own clock. The turns of `conversation` that have no date count too.
  void add_times(std::string_view source, std::string_view conversation, const std::vector<Time>& times);

 private:
  void add(const std::vector<std::uint64_t>& keys);

  Path path_;
  std::unordered_set<std::uint64_t> keys_;
};

}  // namespace om
