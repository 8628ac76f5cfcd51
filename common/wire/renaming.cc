#include "common/wire/renaming.h"

#include <algorithm>
#include <array>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/store/redact/redact.h"
#include "common/wire/aliases.h"

namespace om::wire {
namespace {

bool is_wording_alias(std::string_view name) { return name.starts_with("wording:"); }

bool ends_in_digest(std::string_view name) {
  const std::string_view end = name.substr(name.rfind(':') + 1);
  return end.size() == 16 && end.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool depends_on_prompt(std::string_view name) {
  constexpr auto kPrefixes = std::to_array<std::string_view>(
      {"claude_code:", "codex:", "cursor:", "openclaw:", "opencode:", "said:"});
  return ends_in_digest(name) &&
         std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool id_depends_on_prompt(const Turn& turn) {
  constexpr auto kSources = std::to_array<std::string_view>({"codex", "gemini_web", "onememory_python"});
  return depends_on_prompt(turn.id) ||
         (ends_in_digest(turn.id) && std::ranges::count(kSources, turn.source) != 0);
}

// Matches a copy that has a different time, as in a forked chat. A short exchange may recur by chance, so it
// is matched only within its conversation.
std::string copy_alias(const Turn& turn) {
  constexpr std::size_t kLong = 80;
  const bool is_long = turn.user.size() + turn.assistant.size() >= kLong;
  return "copy:" + to_hex(hash_fields({is_long ? turn.project : turn.conversation, turn.profile, turn.user,
                                       turn.assistant}));
}

}  // namespace

void rename_by_redacted_words(Turn& turn, const Turn& given) {
  // om-capture derives the id from the text if the service gives none.
  if (!turn.id.empty() && turn.id == derive_id(given)) turn.id = derive_id(turn);

  const auto wordings = std::ranges::count_if(turn.aliases, is_wording_alias);
  const bool has_others = id_depends_on_prompt(turn) || std::ranges::any_of(turn.aliases, depends_on_prompt);
  const bool renames = has_others && turn.user != given.user && turn.user != mask_for_id(given.user);
  if (renames) {
    if (id_depends_on_prompt(turn))
      turn.id = to_hex(hash_fields({turn.conversation, turn.time ? format_time(*turn.time) : "", turn.user}));
    std::erase_if(turn.aliases, depends_on_prompt);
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
