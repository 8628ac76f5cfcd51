// Helpers for the kinds of message that many agents have in common.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "tools/om-parse/conversation.h"

namespace om::parse {

// Opens a turn for the text of an input box. Of a slash command only the typed arguments are kept, and one
// without any closes the turn.
void note_input(Conversation& conversation, std::string_view turn_id, std::optional<Time> time,
                std::string_view text);

// Adds the text and the tool calls in a list of content blocks, shaped as in Anthropic's API, to the reply.
void note_reply_blocks(Conversation& conversation, json::Value content);

// The options that a model has offered with its questions. Picking one is not the person's own wording.
class Options {
 public:
  // Adds every string in the arguments of a question.
  void offer(json::Value arguments);
  void offer(std::string_view option) { offered_.emplace(trim(option)); }

  // Returns `answer`, or "" if it is an option or a list of options separated by commas.
  std::string_view typed(std::string_view answer) const;

 private:
  std::set<std::string, std::less<>> offered_;
};

// True for the request that VS Code sends when a button in a chat is pressed, such as "@agent Try Again".
bool is_button_request(std::string_view text);

// Removes the element at the start of a reply in which some models think, even if it was never closed.
std::string_view without_thinking(std::string_view reply);

// Reads a time in this machine's zone. `format` is as for strptime(), and must match all of `text`.
std::optional<Time> local_time(const std::string& text, const char* format);

// Splits a text file into lines of valid UTF-8, without their line ends. They point into `text`.
std::vector<std::string_view> read_lines(Input& input, std::string& text);

}  // namespace om::parse
