// Recalled text is given to an assistant inside an <onememory> frame. The frame marks the text as data, and
// lets us remove it when it comes back in a transcript.
#pragma once

#include <string>
#include <string_view>

namespace om {

// Wraps `body` in a frame. Tags in `body` are escaped, so it cannot close the frame or open another.
std::string frame(std::string_view body);

// Removes every frame and its contents, also if a client has escaped it for HTML, JSON or Markdown. One of
// our frames that was cut short is removed up to the end of the text. A mere mention of the tag is kept.
void strip_frames(std::string& text);

}  // namespace om
