// Finds what a person typed in the history that an API client sends with every request.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/json/value.h"
#include "common/wire/decode_result.h"

namespace om::wire {

// Agents put their own context, notices and instructions into messages with the role "user". Pass it the
// messages oldest first, and it keeps the newest that a person wrote.
class PromptFinder {
 public:
  // Pass each part of a user's message, then call end_message().
  void text(std::string_view part);
  void attachment() { has_attachment_ = true; }
  void end_message(std::string_view id = "");
  // Takes a whole message, whose `content` is a string or a list of parts with a "type".
  void message(json::Value content, std::string_view id = "");

  void reply(bool calls_tool) { (calls_tool ? has_steps_ : answered_) = true; }
  // Takes a system prompt, as a string or a list of parts.
  void instructions(json::Value content);

  // False if the history had only context and tool results.
  bool found() const { return prompt_.has_value(); }

  // Whether tools were called since the prompt.
  bool has_steps() const { return has_steps_; }
  std::size_t size() const { return prompt_ ? prompt_->size() : 0; }
  const std::string& id() const { return id_; }
  std::int64_t earlier_prompts() const { return prompts_ - 1; }
  // The working directory, if the context names one.
  const std::string& folder() const { return folder_; }

  // Sets the user's text, or marks `decoded` as a background request if no person wrote the prompt.
  void fill(DecodeResult& decoded) const;

 private:
  void read_context(std::string_view text);

  std::optional<std::string> prompt_;  // Empty if the client wrote it, or if it is only a picture.
  std::string id_;
  std::string folder_;
  std::int64_t prompts_ = 0;
  bool answered_ = false;
  bool has_steps_ = false;

  std::string typed_;
  bool has_attachment_ = false;
  bool is_clients_ = false;
  bool expects_expansion_ = false;  // The part after a slash command is its output or its expansion.
  bool rest_is_files_ = false;
};

}  // namespace om::wire
