// What Grok's live replies and its history share.
#pragma once

#include <string>
#include <string_view>

namespace om::wire {

// Removes citations and cards, including an incomplete one at the end of the stream.
std::string without_render_elements(std::string_view text);

}  // namespace om::wire
