// The <onememory> frame, in which recalled text goes to an assistant and by which its echo is known.
#pragma once

#include <string>
#include <string_view>

namespace om {

// `body` inside a frame that calls it data. Nothing in `body` can close the frame or open another.
std::string frame(std::string_view body);

// Removes every frame with its contents. One of ours that was cut short goes to the end of the text; a lone
// mention of the tag stays.
void strip_frames(std::string& text);

}  // namespace om
