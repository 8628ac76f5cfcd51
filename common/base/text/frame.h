// The <onememory> frame, in which recalled text goes to an assistant and by which its echo is known.
#pragma once

#include <string>
#include <string_view>

namespace om {

// `body` inside a frame that calls it data. Nothing in `body` can close the frame or open another.
std::string frame(std::string_view body);

// Removes every frame and its contents, also if a client has escaped it for HTML, JSON or Markdown. One of
// our frames that was cut short is removed up to the end of the text. A mere mention of the tag is kept.
void strip_frames(std::string& text);

}  // namespace om
