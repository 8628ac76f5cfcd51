// A user who works in several folders.
#pragma once

#include "common/base/json/document.h"
#include "common/base/json/writer.h"
#include "tests/support/user.h"

namespace om::test {

class Worker : public User {
 public:
  Worker() { environment["ONEMEMORY_HOOKS_WAIT"] = "100"; }

  void configure(std::string_view json) const { write(".onememory/config.json", json); }

  // Creates a folder with a git repository, and returns its path.
  std::string project(const Path& folder) const {
    return write(folder / ".git/config", "").parent_path().parent_path();
  }

  // Writes a Claude Code transcript with one prompt, `said`, which is also its turn id and session id.
  void chat(const std::string& folder, const std::string& said) const {
    json::Writer line;
    line.begin_object()
        .field("type", "user")
        .field("uuid", said)
        .field("sessionId", said)
        .field("cwd", folder);
    line.key("message").begin_object().field("content", said).end_object().end_object();
    write(".claude/projects/p/" + said + ".jsonl", line.take() + '\n');
  }

  // Returns what om-grep --hook gives a new session in `folder`: at its start, or for `prompt` if that is
  // set.
  std::string told(const std::string& folder, const std::string& prompt = "") {
    json::Writer event;
    event.begin_object().field("hook_event_name", prompt.empty() ? "SessionStart" : "UserPromptSubmit");
    event.field("session_id", std::to_string(++sessions_)).field("cwd", folder).field("prompt", prompt);
    const json::Document reply(shell("om-grep --hook", event.end_object().take()).out);
    return std::string(reply.root()["hookSpecificOutput"]["additionalContext"].str());
  }

  // Runs om-parse and om-score as the schedule does, and returns the contents of hippocampus/.
  std::string stored() const {
    return shell("om-parse | om-score --quiet; cat .onememory/hippocampus/*/*").out;
  }

 private:
  int sessions_ = 0;
};

}  // namespace om::test
