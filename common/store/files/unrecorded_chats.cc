#include "common/store/files/unrecorded_chats.h"

#include <fcntl.h>

#include <algorithm>

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/store/files/capture_files.h"
#include "common/store/records/future_dates.h"

namespace om {
namespace {

std::vector<std::uint64_t> turn_keys(const Turn& turn) {
  std::vector<std::uint64_t> keys = identity_keys(turn);
  if (turn.id.empty()) keys.erase(keys.begin());
  return keys;
}

std::uint64_t conversation_key(const Turn& turn) {
  return hash_fields({"conversation", turn.source, turn.conversation});
}

std::uint64_t minute_key(std::string_view source, Time time) {
  return hash_fields({"minute", source, std::to_string(time.time_since_epoch() / std::chrono::minutes(1))});
}

std::uint64_t undated_key(std::string_view source, std::string_view conversation) {
  return hash_fields({"undated", source, conversation});
}

}  // namespace

UnrecordedChats::UnrecordedChats(const Store& store) : path_(capture::unrecorded_chats_path(store)) {
  const std::string lines = read_file_if_exists(path_).value_or("");
  for (const std::string_view line : split(lines, '\n')) {
    if (const auto key = parse_integer<std::uint64_t>(line, 16)) keys_.insert(*key);
  }
}

bool UnrecordedChats::has_turn(const Turn& turn) const {
  return !keys_.empty() &&
         std::ranges::any_of(turn_keys(turn), [this](std::uint64_t key) { return keys_.contains(key); });
}

bool UnrecordedChats::has_conversation_of(const Turn& turn) const {
  return keys_.contains(conversation_key(turn));
}

bool UnrecordedChats::has_time_of(const Turn& turn) const {
  if (keys_.empty()) return false;
  return keys_.contains(turn.time && !is_misdated(turn) ? minute_key(turn.source, *turn.time)
                                                        : undated_key(turn.source, turn.conversation));
}

void UnrecordedChats::add_turn(const Turn& turn) { add(turn_keys(turn)); }

void UnrecordedChats::add_conversation_of(const Turn& turn) {
  add(turn.conversation.empty() ? turn_keys(turn) : std::vector{conversation_key(turn)});
}

void UnrecordedChats::add_times(std::string_view source, std::string_view conversation,
                                const std::vector<Time>& times) {
  std::vector<std::uint64_t> keys;
  if (!conversation.empty()) keys.push_back(undated_key(source, conversation));
  for (const Time time : times) {
    for (const int minutes : {-1, 0, 1})
      keys.push_back(minute_key(source, time + std::chrono::minutes(minutes)));
  }
  add(keys);
}

void UnrecordedChats::add(const std::vector<std::uint64_t>& keys) {
  std::string lines;
  for (const std::uint64_t key : keys) {
    if (keys_.insert(key).second) lines += "\n" + to_hex(key);
  }
  if (lines.empty()) return;
  // The newline comes before each key, so that a key truncated by a crash cannot damage the next.
  make_directories(path_.parent_path());
  File file(path_, O_WRONLY | O_CREAT | O_APPEND);
  if (file.stamp().size == 0) sync_directory(path_.parent_path());
  file.write(lines);
  file.sync();
}

}  // namespace om
