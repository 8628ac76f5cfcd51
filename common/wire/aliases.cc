#include "common/wire/aliases.h"

#include <algorithm>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/store/redact/redact.h"

namespace om::wire {
namespace {

constexpr std::chrono::seconds kTimeSlot{4};

// Only the end is compared, because capture sees only an agent's last reply. Only letters are compared,
// because a Takeout has HTML where the traffic has Markdown.
std::string last_letters(std::string_view reply) {
  constexpr std::size_t kLetters = 24;
  std::string letters = mask_for_id(reply.substr(reply.rfind('\n') + 1));
  std::erase_if(letters, [](char c) { return is_ascii(c) && !is_alpha(c); });
  return letters.substr(letters.size() - std::min(letters.size(), kLetters));
}

}  // namespace

std::string qualified_id(std::string_view id, std::string_view conversation) {
  return id.empty() || conversation.empty() || id.size() >= 16
             ? std::string(id)
             : std::string(conversation).append(":").append(id);
}

std::string digest_of(std::string_view text) { return to_hex(hash(mask_for_id(trim(text)))); }

std::string claude_code_alias(std::string_view short_reply_id, std::string_view words) {
  return std::string("claude_code:").append(short_reply_id).append(":").append(words);
}

std::string codex_task_alias(std::string_view task, std::string_view words) {
  return "codex:" + to_hex(hash_fields({task, words}));
}

std::string codex_place_alias(std::string_view thread, std::string_view branch, std::int64_t place,
                              std::string_view words) {
  return "codex:" + to_hex(hash_fields({thread, branch, std::to_string(place), words}));
}

std::string wording_alias(const Turn& turn) {
  const std::string time_slot = std::to_string(turn.time->time_since_epoch() / kTimeSlot);
  return "wording:" +
         to_hex(hash_fields({time_slot, digest_of(turn.user), last_letters(trim(turn.assistant))}));
}

std::vector<std::string> nearby_wording_aliases(Turn turn) {
  std::vector<std::string> aliases;
  const Time time = *turn.time;
  for (const Time nearby : {time - kTimeSlot, time, time + kTimeSlot}) {
    turn.time = nearby;
    aliases.push_back(wording_alias(turn));
  }
  return aliases;
}

}  // namespace om::wire
