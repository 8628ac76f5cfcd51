// GitHub Copilot CLI: a log of events for each session.
#include "tools/om-parse/messages.h"
#include "tools/om-parse/places.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/tool_calls.h"
#include "tools/om-parse/turn_names.h"

namespace om::parse::copilot_cli {
namespace {

std::vector<Place> places(const Store& /*store*/) {
  const Path sessions = folder_from("COPILOT_HOME", ".copilot") / "session-state";
  // Early versions had no folder for each session. They wrote <id>.jsonl, and before that one document.
  std::vector<Place> all{{sessions, [](std::string_view path) { return path.ends_with(".jsonl"); }},
                         {sessions.parent_path() / "history-session-state",
                          [](std::string_view path) { return path.ends_with(".json"); }}};
  add_in_each(all, sessions, "events.jsonl");
  return all;
}

bool is_document(json::Value entry) { return entry["sessionId"] && entry["timeline"].is_array(); }

bool recognises(json::Value event) {
  if (is_document(event)) return true;
  return is_one_of(event["type"].str(), {"session.start", "user.message", "assistant.message"}) &&
         event["data"].is_object();
}

// Early versions record an exit code only in the last line of the output.
bool has_failed(json::Value result) {
  if (result["success"].is_false()) return true;
  if (const auto code = result["shellExecution"]["exitCode"].integer()) return *code != 0;
  const std::string_view output = trim(result["result"]["content"].str());
  const std::string_view last_line = output.substr(output.rfind('\n') + 1);
  return last_line.starts_with('<') && between(last_line, " with exit code ", ">").value_or("0") != "0";
}

// Feedback on a plan is quoted, and followed by instructions to the model.
std::string without_quote_marks(std::string_view feedback) {
  if (!feedback.starts_with("> ")) return std::string(feedback);
  std::string text;
  for (std::string_view line : split(text_before(feedback, "\n\n"), '\n')) {
    if (consume(line, ">")) consume(line, " ");
    wire::add_part(text, line);
  }
  return text;
}

// Returns the person's reason for refusing a call or a plan, or their typed answer to a question.
std::string typed_in(json::Value result, bool is_question) {
  std::string_view text = trim(result["error"]["message"].str(result["result"]["content"].str()));
  if (is_question && consume(text, "User responded:")) return std::string(trim(text));
  if ((is_question || result["error"]) && starts_with_any(text, {"The user rejected ", "Plan not approved."}))
    return without_quote_marks(text_after(text, "User feedback:"));
  return {};
}

class Session {
 public:
  Session(Entries& entries, Reading& reading)
      : entries_(entries), reading_(reading), conversation_(reading) {}

  void read() {
    while (const json::Value outline = entries_.next_outline()) {
      const std::string type(outline["type"].str());
      if (outline["agentId"] || outline["data"]["parentToolCallId"]) continue;  // A subagent's event.
      if (type == "system.message") {
        conversation_.unattended =
            contains(entries_.whole()["data"]["content"].str().substr(0, 400), "non-interactive mode");
        continue;
      }
      open_pending_turn();
      if (type == "user.message") {
        pending_.parse(entries_.whole().dump());
      } else if (type == "assistant.message") {
        read_reply(entries_.whole()["data"]);
      } else if (type == "tool.execution_complete") {
        read_result(outline);
      } else if (is_one_of(type, {"session.start", "session.resume", "session.context_changed"})) {
        read_context(entries_.whole()["data"]);
      } else if (type == "session.model_change") {
        model_ = outline["data"]["newModel"].str();
      } else if (type == "session.task_complete") {
        conversation_.reply(entries_.whole()["data"]["summary"].str());
      } else if (is_document(outline)) {
        read_document(entries_.whole());
      } else if (!contains(type, ".") && type != "abort") {
        reading_.note_unknown_entry();
      }
    }
    open_pending_turn();
    conversation_.finish();
  }

 private:
  void read_document(json::Value session) {
    conversation_.id = session["sessionId"].str();
    for (const json::Value item : session["timeline"].items()) {
      const std::string_view type = item["type"].str();
      const std::string_view text = item["text"].str();
      if (type == "user") {
        const std::string name = names_.next(conversation_.id, text);
        note_input(conversation_, name, time_of(item["timestamp"]), text);
        conversation_.alias(name);  // Resuming the session converts it to a log.
      } else if (type == "copilot") {
        conversation_.reply(text);
      } else {
        note_tool_call(conversation_, item["callId"].str(), item["name"].str(), item["arguments"]);
      }
    }
  }

  void read_context(json::Value data) {
    conversation_.id = data["sessionId"].str(conversation_.id);
    conversation_.folder = data["context"]["cwd"].str(data["cwd"].str(conversation_.folder));
    if (const json::Value context = data["context"] ? data["context"] : data; context["cwd"]) {
      conversation_.branch = context["branch"].str();
      // A session may be resumed on another branch, long after its last turn.
      if (!data["context"]) conversation_.switch_branch(context["branch"].str());
    }
    conversation_.note_folder(conversation_.folder);
    model_ = data["selectedModel"].str(model_);
    is_background_ = is_background_ || data["detachedFromSpawningParentSessionId"];
  }

  // A prompt waits for the next event, because the system message that tells how it was sent comes after it.
  void open_pending_turn() {
    const json::Document pending = std::exchange(pending_, {});
    const json::Value event = pending.root();
    const json::Value data = event["data"];
    if (!event) return;
    if (is_background_ || data["isAutopilotContinuation"].is_true() || data["source"].str("user") != "user")
      return reading_.understood();
    if (!data["content"].is_string()) return reading_.note_unknown_entry();
    const std::string_view text = data["content"].str();
    note_input(conversation_, event["id"].str(), time_of(event["timestamp"]), text);
    // VS Code also logs its chats in this format, for hooks.
    conversation_.alias(names_.next(conversation_.id, text));
  }

  void read_reply(json::Value data) {
    conversation_.model(data["model"].str(model_));
    conversation_.alias(data["apiCallId"].str());
    conversation_.reply(data["content"].str());
    for (const json::Value call : data["toolRequests"].items()) {
      const std::string_view name = call["name"].str();
      if (name == "ask_user" || name == "exit_plan_mode") questions_.emplace(call["toolCallId"].str());
      note_tool_call(conversation_, call["toolCallId"].str(), name, call["arguments"]);
    }
  }

  void read_result(json::Value outline) {
    const std::string call(outline["data"]["toolCallId"].str());
    const bool is_question = questions_.erase(call) > 0;
    if (!is_question && !outline["data"]["error"] && !conversation_.awaits_outcome(call)) return;
    const json::Value event = entries_.whole();
    conversation_.outcome(call, has_failed(event["data"]),
                          event["data"]["error"]["message"].str(event["data"]["result"]["content"].str()));
    if (const std::string typed = typed_in(event["data"], is_question); !typed.empty())
      conversation_.interject(event["id"].str(), time_of(event["timestamp"]), typed);
  }

  Entries& entries_;
  Reading& reading_;
  Conversation conversation_;
  TurnNames names_;
  json::Document pending_;
  std::set<std::string> questions_;  // The calls that wait for the person.
  std::string model_;
  bool is_background_ = false;
};

}  // namespace

extern constexpr Source kSource{
    .name = "copilot_cli", .places = places, .json = {recognises, [](Entries& entries, Reading& reading) {
                                                        Session(entries, reading).read();
                                                      }}};

}  // namespace om::parse::copilot_cli
