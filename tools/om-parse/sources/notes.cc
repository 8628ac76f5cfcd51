// A list of memories that someone wrote, in plain text or Markdown. Any text looks like such a list, so it is
// read only when asked for by name.
#include <algorithm>

#include "common/base/util/utf8.h"
#include "tools/om-parse/imports.h"
#include "tools/om-parse/reading.h"

namespace om::parse::notes {
namespace {

void read(Input& input, Reading& reading) {
  const std::string_view text = input.rest();
  // Invalid UTF-8 is refused, because a memory with a garbled name would be kept for years.
  if (!is_valid_utf8(text)) throw Error("the text is neither UTF-8 nor UTF-16", "save it as UTF-8");
  std::string lines;
  for (std::string_view rest = text; !rest.empty();) {
    const char32_t character = take_character(rest);
    append_character(lines, character == U'\u00A0' ? U' ' : character);  // As pasted from a web page.
  }
  if (lines.find('\n') == std::string::npos) std::ranges::replace(lines, '\r', '\n');
  add_statements(reading.memories, lines, {});
}

}  // namespace

extern constexpr Source kSource{.name = "notes", .text = {.read = read}};

}  // namespace om::parse::notes
