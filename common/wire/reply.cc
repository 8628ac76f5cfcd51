#include "common/wire/reply.h"

#include "common/base/strings.h"

namespace om::wire {
namespace {

void add_paragraph(std::string& text, std::string_view piece) {
  piece = trim(piece);
  if (!text.empty() && !piece.empty()) text += "\n\n";
  text += piece;
}

}  // namespace

void Reply::separate() {
  add_paragraph(earlier_, piece_);
  piece_.clear();
}

void Reply::add(std::string_view text) {
  separate();
  add_paragraph(earlier_, text);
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

}  // namespace om::wire
