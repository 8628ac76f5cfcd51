// What opens a session: the briefing, with the hand-off and the project's usual commands in their place.
#pragma once

#include "common/search/query/briefing.h"
#include "common/search/work/handoff.h"

namespace om::search {

// Like brief(). A session that has worked already gets no hand-off.
Briefing open_session(const SearchContext& context, const SearchRequest& request, std::size_t budget,
                      const Asker& asker, const Told& told = {});

}  // namespace om::search
