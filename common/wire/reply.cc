#include "common/wire/reply.h"

#include <algorithm>

#include "common/base/util/strings.h"

namespace om::wire {

void add_paragraph(std::string& text, std::string_view piece) {
  piece = trim(piece);
  if (!text.empty() && !piece.empty()) text += "\n\n";
  text += piece;
}

void Reply::separate() {
  add_paragraph(earlier_, piece_);
  piece_.clear();
}

void Reply::add(std::string_view text) {
  separate();
  add_paragraph(earlier_, text);
}

void Reply::add_block(json::Value block) {
  if (block["type"].str() == "text") {
    append(block["text"].str());
  } else {
    separate();
  }
}

std::string Reply::text() const {
  std::string text = earlier_;
  add_paragraph(text, piece_);
  return text;
}

void add_part(std::string& text, std::string_view part) {
  if (trim(part).empty()) return;
  if (!text.empty()) text += '\n';
  text += part;
}

bool has_block(json::Value content, std::string_view type) {
  return std::ranges::any_of(content.items(), [&](json::Value block) { return block["type"].str() == type; });
}

}  // namespace om::wire
