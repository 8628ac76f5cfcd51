// Claude Code's task list. Unlike TodoWrite, which writes the whole plan, TaskCreate and TaskUpdate each
// change one step, and a new step's id is only in the call's result.
#pragma once

#include <map>
#include <string>

#include "tools/om-parse/conversation.h"
#include "tools/om-parse/text.h"

namespace om::parse::claude_code {

class TaskList {
 public:
  explicit TaskList(Conversation& conversation) : conversation_(conversation) {}

  static bool is_changed_by(json::Value call) {
    return is_one_of(call["name"].str(), {"TaskCreate", "TaskUpdate"});
  }

  void note_call(json::Value call) {
    Step step = read_step(call["input"]);
    step.text = trim(call["input"]["subject"].str());  // A task's description is not its text.
    calls_[std::string(call["id"].str())] = std::move(step);
  }

  // `details` is the entry's "toolUseResult".
  void note_result(json::Value result, json::Value details) {
    if (calls_.empty()) return;
    auto call = calls_.extract(std::string(result["tool_use_id"].str()));
    if (!call || result["is_error"].is_true() || details["success"].is_false()) return;
    Step& step = call.mapped();
    if (step.id.empty()) step.id = read_step(details["task"]).id;
    if (step.id.empty()) step.id = between(text_of(result["content"]), "Task #", " ").value_or("");
    conversation_.plan("", {.steps = {std::move(step)}, .is_partial = true});
    is_in_use_ = true;
  }

  // Call it before each prompt. Returns whether tasks are still open, so that the turn cannot be read without
  // the earlier ones. Otherwise a new list starts, as it does in the client.
  bool carry_over() {
    calls_.clear();
    is_in_use_ = is_in_use_ && conversation_.has_open_steps();
    if (!is_in_use_) conversation_.start_new_plan();
    return is_in_use_;
  }

 private:
  Conversation& conversation_;
  std::map<std::string, Step> calls_;  // Those that have no result yet.
  bool is_in_use_ = false;
};

}  // namespace om::parse::claude_code
