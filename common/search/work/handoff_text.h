// Writes hand-offs as text and as JSON, within a fixed size. To fit, the quotes are shortened first. Open
// steps are shortened only after that, and ids never.
#pragma once

#include <string>
#include <vector>

#include "common/search/work/handoff.h"

namespace om::search {

constexpr std::size_t kLongestHandoff = 2400;

// All of these return "" if there is no hand-off.

// The whole, in the <onememory> frame. With a line break added, it has at most kLongestHandoff characters.
std::string handoff_text(const std::vector<Handoff>& handoffs, Time today);

// The same as one record, within the same size.
std::string handoff_json(const std::vector<Handoff>& handoffs);

// The short form for a briefing, without a frame.
std::string short_handoff_text(const std::vector<Handoff>& handoffs, Time today);

}  // namespace om::search
