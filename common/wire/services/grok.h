// What Grok's live replies and its history share.
#pragma once

#include <string>
#include <string_view>

#include "common/store/records/turn.h"

namespace om::wire {

// Removes citations and cards, including an incomplete one at the end of the stream.
std::string without_render_elements(std::string_view text);

// A reply on the socket gets its id only at its end. One that is cut off is matched with the history by its
// conversation, its prompt, and a time in the same slot. The prefix tells renaming.h that it depends on the
// prompt.
constexpr std::chrono::seconds kGrokTimeSlot{4};
std::string grok_prompt_alias(const Turn& turn, Time time);

}  // namespace om::wire
