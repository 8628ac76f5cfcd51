// The visible text of a reply, put together from what a service sends.
#pragma once

#include <string>
#include <string_view>

#include "common/base/json/value.h"

namespace om::wire {

// Adjacent text is joined with nothing. Pieces that something else separates, such as a tool call, are
// trimmed one by one and joined with a blank line.
class Reply {
 public:
  void append(std::string_view text) { piece_ += text; }
  void separate();
  // A piece of its own, such as a whole message.
  void add(std::string_view text);
  // One of Anthropic's content blocks, of which all but text separate.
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
