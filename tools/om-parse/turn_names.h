// Names for turns that have no id, or whose id is missing from another tool's copy of the chat.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "tools/om-parse/text.h"

namespace om::parse {

// A name is made from the chat's id, the prompt, and how often that prompt came earlier in the chat. It stays
// the same when the file grows, moves or loses other turns. Names are stored, so they must never change.
class TurnNames {
 public:
  // wire::rename_by_redacted_words() must know the prefix.
  explicit TurnNames(std::string_view prefix = "said:") : prefix_(prefix) {}

  std::string next(std::string_view chat, std::string_view words) {
    const std::string digest = digest_of(words);
    return prefix_ + make_id({chat, digest, std::to_string(counts_[digest + std::string(chat)]++)});
  }

 private:
  std::string prefix_;
  std::map<std::string, int> counts_;
};

}  // namespace om::parse
