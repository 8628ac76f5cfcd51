#include "common/wire/renaming.h"

#include <algorithm>
#include <array>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/wire/aliases.h"

namespace om::wire {
namespace {

bool is_wording_alias(std::string_view name) { return name.starts_with("wording:"); }

bool ends_in_digest(std::string_view name) {
  const std::string_view end = name.substr(name.rfind(':') + 1);
  return end.size() == 16 && end.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool is_made_of_prompt(std::string_view name) {
  constexpr auto kMakers = std::to_array<std::string_view>(
      {"claude_code:", "codex:", "cursor:", "openclaw:", "opencode:", "said:"});
  return ends_in_digest(name) &&
         std::ranges::any_of(kMakers, [&](std::string_view maker) { return name.starts_with(maker); });
}

bool has_id_made_of_prompt(const Turn& turn) {
  constexpr auto kSources = std::to_array<std::string_view>({"codex", "gemini_web", "onememory_python"});
  return is_made_of_prompt(turn.id) ||
         (ends_in_digest(turn.id) && std::ranges::count(kSources, turn.source) != 0);
}

// For a copy that has another time, as in a fork. Only a long exchange is sure to be the same in another
// chat.
std::string copy_alias(const Turn& turn) {
  constexpr std::size_t kLong = 80;
  const bool is_long = turn.user.size() + turn.assistant.size() >= kLong;
  return "copy:" + to_hex(hash_fields({is_long ? turn.project : turn.conversation, turn.profile, turn.user,
                                       turn.assistant}));
}

}  // namespace

void rename_by_redacted_words(Turn& turn, const Turn& given) {
  // om-capture gives such an id.
  if (!turn.id.empty() && turn.id == derive_id(given)) turn.id = derive_id(turn);

  const auto wordings = std::ranges::count_if(turn.aliases, is_wording_alias);
  const bool has_others = has_id_made_of_prompt(turn) || std::ranges::any_of(turn.aliases, is_made_of_prompt);
  const bool renames = has_others && turn.user != given.user && turn.user != without_secrets(given.user);
  if (renames) {
    if (has_id_made_of_prompt(turn))
      turn.id = to_hex(hash_fields({turn.conversation, turn.time ? format_time(*turn.time) : "", turn.user}));
    std::erase_if(turn.aliases, is_made_of_prompt);
    if (!turn.assistant.empty()) turn.aliases.push_back(copy_alias(turn));
  }
  if (!turn.time || (!renames && wordings == 0) ||
      (turn.user == given.user && turn.assistant == given.assistant))
    return;
  std::erase_if(turn.aliases, is_wording_alias);
  const auto aliases =
      renames || wordings > 1 ? nearby_wording_aliases(turn) : std::vector{wording_alias(turn)};
  turn.aliases.insert(turn.aliases.end(), aliases.begin(), aliases.end());
}

}  // namespace om::wire
