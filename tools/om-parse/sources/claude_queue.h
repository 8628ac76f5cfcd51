// Claude Code's queue of prompts that were typed while the agent was working.
//
// Each change to the queue is a "queue-operation" entry. A prompt leaves the queue in one of three ways:
// "dequeue" starts an ordinary turn, "popAll" and "popOne" give it back to the person for editing, and
// "remove" hands it to the model in the middle of a turn. Since about 2.1.101 a removed prompt is also logged
// as an attachment. Before that, the queue's entries are its only record.
#pragma once

#include <algorithm>
#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/base/util/time.h"

namespace om::parse::claude_code {

class PromptQueue {
 public:
  struct Prompt {
    std::string id;
    std::optional<Time> time;
    std::string content;  // As it was queued.
    std::string typed;    // Empty for a notice, and once another entry has logged the prompt.
    bool expects_attachment = false;
  };

  void enqueue(Prompt prompt) {
    if (waiting_.size() == kMostWaiting) waiting_.pop_front();
    waiting_.push_back(std::move(prompt));
  }

  // Applies any other operation. Older versions give neither the prompt's `content` nor a `reason`.
  void apply(std::string_view operation, std::string_view content, std::string_view reason) {
    if (operation == "popAll") {
      std::erase_if(waiting_, [](const Prompt& prompt) { return !prompt.typed.empty(); });
      return;
    }
    if (operation == "dequeue") has_dequeued_ = true;
    const auto found =
        content.empty() ? waiting_.begin() : std::ranges::find(waiting_, content, &Prompt::content);
    if (found == waiting_.end()) return;
    if (operation == "remove" && (reason.empty() || reason.starts_with("absorbed"))) {
      found->expects_attachment = !reason.empty();
      removed_.push_back(std::move(*found));
    }
    waiting_.erase(found);
  }

  // Notes that an attachment has logged a prompt. Returns its id if an earlier run may have printed it.
  std::string note_attachment(std::string_view content) {
    const auto is_meant = [&](const Prompt& prompt) {
      return !prompt.typed.empty() && prompt.content == content;
    };
    if (const auto found = std::ranges::find_if(removed_, is_meant); found != removed_.end()) {
      found->typed.clear();
      return found->expects_attachment ? "" : found->id;
    }
    if (const auto found = std::ranges::find_if(waiting_, is_meant); found != waiting_.end())
      found->typed.clear();
    return {};
  }

  // Notes that a message in the user's role has started a turn.
  void note_message(std::string_view content) {
    const auto is_meant = [&](const Prompt& prompt) { return prompt.content == content; };
    // Without a "dequeue" the client was idle, so what still seems to be waiting was lost when it exited.
    if (std::exchange(has_dequeued_, false)) {
      std::erase_if(waiting_, is_meant);
    } else {
      waiting_.clear();
      std::erase_if(removed_, is_meant);
    }
  }

  bool has_waiting_prompt() const {
    return std::ranges::any_of(waiting_, [](const Prompt& prompt) { return !prompt.typed.empty(); });
  }

  // Returns the prompts that were removed since the last call.
  std::vector<Prompt> take_removed() { return std::exchange(removed_, {}); }

 private:
  static constexpr std::size_t kMostWaiting = 1000;

  std::deque<Prompt> waiting_;
  std::vector<Prompt> removed_;
  bool has_dequeued_ = false;
};

}  // namespace om::parse::claude_code
