// Finds what a person typed in the history that an API client sends with every request.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/json/value.h"
#include "common/wire/finding.h"
#include "common/wire/http.h"

namespace om::wire {

// Agents put their own context, notices and orders into messages of role "user". Give it the messages oldest
// first; it keeps the newest that a person wrote.
class PromptFinder {
 public:
  // The parts of a user's message, then end_message().
  void text(std::string_view part);
  void attachment() { has_attachment_ = true; }
  void end_message();
  // A whole message, whose `content` is a string or a list of parts with a "type".
  void message(json::Value content);

  // A reply that called no tool.
  void answered() { answered_ = true; }

  // Whether the history had a prompt at all, or only context and tool results.
  bool found() const { return prompt_.has_value(); }

  // Sets the user's text, or marks the finding as a side request if no person wrote the prompt.
  void fill(Finding& finding) const;

 private:
  std::optional<std::string> prompt_;  // Empty if the client wrote it, or if it is only a picture.
  bool answered_ = false;

  std::string typed_;
  bool has_attachment_ = false;
  bool is_clients_ = false;
  bool expects_expansion_ = false;  // The part after a slash command is its output or its expansion.
  bool rest_is_files_ = false;
};

// What the agents that speak several APIs give away in their headers: the session, and side requests.
void read_agent_headers(const Headers& headers, bool offers_tools, Finding& finding);

// Models served without a parser for their reasoning start the reply with it, in <think>.
std::string without_thinking(std::string reply);

// An API's request has no id, so its turn goes by that of the reply.
void identify_by_reply(Turn& turn, std::string_view reply_id);

}  // namespace om::wire
