// Assembles the visible text of a reply from the pieces that a service sends.
#pragma once

#include <string>
#include <string_view>

#include "common/base/json/value.h"

namespace om::wire {

// Adjacent text is concatenated. Pieces that are separated by something else, such as a tool call, are each
// trimmed and then joined with a blank line.
class Reply {
 public:
  void append(std::string_view text) { piece_ += text; }
  void separate();
  // Adds a separate piece, such as a whole message.
  void add(std::string_view text);
  // Adds one of Anthropic's content blocks. Any block other than text acts as a separator.
  void add_block(json::Value block);

  std::string text() const;

 private:
  std::string earlier_;
  std::string piece_;
};

// Appends `piece`, trimmed, after a blank line. A blank piece adds nothing.
void add_paragraph(std::string& text, std::string_view piece);

// Adds one text part of a user's message to `text`, on a line of its own.
void add_part(std::string& text, std::string_view part);

// Whether a message's content is a list with a block of that type.
bool has_block(json::Value content, std::string_view type);

}  // namespace om::wire
