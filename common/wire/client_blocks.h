// Removes the blocks of markup that clients, host programs and plugins put before a person's prompt.
#pragma once

#include <string>
#include <string_view>

namespace om::wire {

// The part of a message in the user's role that a person typed.
struct TypedText {
  // Empty if a program wrote all of the message.
  std::string text;
  // A program sent the message for its own purposes, as with a heartbeat, so the reply is not kept either.
  bool is_automatic = false;
};

// Removes leading elements that are laid out as blocks and named after a program's own machinery, such as
// <system_instruction> or <relevant-memories>. It needs no list of exact names, so it also works for programs
// that we have never seen. Markup that people type is kept: HTML, XML data, one-word names such as <task>,
// names of pasted material such as <error_log>, and any element that the rest of the message refers to.
TypedText without_client_blocks(std::string_view message);

}  // namespace om::wire
