// What opens a session: the briefing, with the hand-off and the project's usual commands in their place.
#pragma once

#include "common/search/query/briefing.h"
#include "common/search/work/handoff.h"
#include "common/store/project/pattern.h"

namespace om::search {

struct OpeningSettings {
  std::size_t budget = kDefaultBudget;
  std::vector<PlacePattern> hide_commands_in;
};

// `budget` overrides the configured one.
OpeningSettings opening_settings(const Config& config, std::optional<std::size_t> budget = {});

// Like brief(). A session that has worked already gets no hand-off.
Briefing open_session(const SearchContext& context, const SearchRequest& request,
                      const OpeningSettings& settings, const Asker& asker, const Told& told = {});

// At 10,000 characters Claude Code swaps a hook's text for a preview, and at as many bytes Codex cuts its
// middle out.
constexpr std::size_t kMaxReplyBytes = 9'800;

// The same, as a hook gives it: without inner end tags, and in at most `room` bytes.
Briefing open_session_by_hook(const SearchContext& context, const SearchRequest& request,
                              OpeningSettings settings, const Asker& asker, const Told& told = {},
                              std::size_t room = kMaxReplyBytes);

// Unlike a search in the home folder, a session there must not see any project's memories.
void limit_to_folder(SearchRequest& request);

// Replaces the "<" of end tags inside the frame, so that a memory cannot close the tags in which an agent
// wraps the text. "&lt;" is replaced too, because some agents escape the frame's own tags that way.
std::string without_inner_end_tags(std::string framed);

}  // namespace om::search
