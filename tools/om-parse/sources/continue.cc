// Continue, in an editor or on the command line: one document for each session. Messages have no time, and
// most have no id.
#include <fmt/core.h>

#include "tools/om-parse/messages.h"
#include "tools/om-parse/places.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/tool_calls.h"
#include "tools/om-parse/turn_names.h"

namespace om::parse::continue_dev {
namespace {

constexpr std::string_view kIndex = "sessions.json";

std::vector<Place> places(const Store& /*store*/) {
  return {{folder_from("CONTINUE_GLOBAL_DIR", ".continue") / "sessions",
           [](std::string_view path) { return path.ends_with(".json") && path != kIndex; }}};
}

bool recognises(json::Value entry) { return entry["sessionId"] && entry["history"].is_array(); }

// The index lists thousands of sessions, so it is searched rather than parsed for each of them.
Time start_of(std::string_view session, const Reading& reading) {
  const std::string index = read_sidecar(Path(reading.origin()).replace_filename(kIndex));
  const std::string_view value = text_after(text_after(index, session), "\"dateCreated\":");
  const std::string_view created = between(value, "\"", "\"").value_or("");
  const auto number = parse_double(created);
  return (number ? from_unix_time(*number) : parse_time(created)).value_or(reading.modified());
}

void add_editor_text(json::Value node, std::string& text) {
  const std::string_view type = node["type"].str();
  if (type == "codeBlock") return;  // Code that was selected in the editor.
  if (type == "hardBreak") text += '\n';
  if (type == "mention") text.append("@").append(node["attrs"]["label"].str());
  text += node["text"].str();
  for (const json::Value child : node["content"].items()) add_editor_text(child, text);
  if (type == "paragraph") text += '\n';
}

// The message also has attached code and expanded commands. The state of the input box has neither.
std::string typed_in(json::Value item) {
  const json::Value input = item["editorState"];
  std::string typed(input.str());
  add_editor_text(input, typed);
  return input ? typed : text_of(item["message"]["content"]);
}

class Session {
 public:
  Session(json::Value session, Reading& reading)
      : reading_(reading),
        conversation_(reading, session["sessionId"].str()),
        chat_(conversation_.id),
        time_(start_of(chat_, reading)) {
    const std::string_view folder = session["workspaceDirectory"].str();
    conversation_.folder = folder.starts_with('/') ? std::string(folder) : path_in_uri(folder);
  }

  void add(json::Value item) {
    const json::Value message = item["message"];
    const std::string_view role = message["role"].str();
    if (role == "user") {
      end_turn();
      const std::string typed = typed_in(item);
      words_ = digest_of(typed);
      note_input(conversation_, names_.next(chat_, typed), next_time(), typed);
    } else if (item["conversationSummary"] && words_.empty()) {
      // The summary has replaced the earlier turns, so repeated prompts are counted from here.
      chat_ += std::to_string(item["conversationSummary"].str().size());
      reading_.understood();
    } else if (role == "assistant") {
      add_reply(item);
    } else if (!is_one_of(role, {"system", "tool", "thinking"})) {
      reading_.note_unknown_entry();
    }
    const std::string text = text_of(message["content"]);
    outline_ =
        make_id({outline_, message["id"].str(), message["toolCalls"][0]["id"].str(), message["usage"].dump(),
                 fmt::format("{} {}", text.size(), std::ranges::count(text, ' '))});
  }

  void finish() {
    end_turn();
    conversation_.finish();
  }

 private:
  void add_reply(json::Value item) {
    conversation_.model(item["message"]["usage"]["model"].str(
        item["promptLogs"][0]["completionOptions"]["model"].str(item["promptLogs"][0]["modelTitle"].str())));
    conversation_.reply(without_thinking(text_of(item["message"]["content"])));
    if (item["toolCallState"]) add_call(item["toolCallState"]);
    for (const json::Value state : item["toolCallStates"].items()) add_call(state);
  }

  void add_call(json::Value state) {
    const std::string_view call = state["toolCallId"].str();
    const std::string_view status = state["status"].str();
    std::string_view tool = state["toolCall"]["function"]["name"].str();
    consume(tool, "builtin_");
    if (!is_one_of(status, {"done", "errored", "canceled"})) return;
    const json::Value output = state["output"][0];
    note_tool_call(conversation_, call, tool, state["parsedArgs"]);
    conversation_.outcome(call, status != "done" || output["status"].str().starts_with("Command failed"),
                          output["content"].str());

    std::string_view answer = tool == "AskQuestion" ? output["content"].str() : "";
    if (consume(answer, "User provided custom answer: \"") || consume(answer, "User answered: \"")) {
      answer = answer.substr(0, answer.rfind('"'));
      conversation_.interject(names_.next(call, answer), next_time(), answer);
    }
  }

  // A fork copies the history under a new session id. Its turns are recognised by all that led up to them.
  void end_turn() {
    if (!conversation_.awaits_reply())
      conversation_.alias("said:" + make_id({conversation_.folder, outline_, words_}));
  }

  Time next_time() { return time_ += std::chrono::milliseconds(1); }

  Reading& reading_;
  Conversation conversation_;
  TurnNames names_;
  std::string chat_;
  Time time_;
  std::string words_;    // The digest of the last prompt.
  std::string outline_;  // A hash of the ids and sizes of the messages so far.
};

void read(Entries& entries, Reading& reading) {
  while (const json::Value document = entries.next()) {
    Session session(document, reading);
    for (const json::Value item : document["history"].items()) session.add(item);
    session.finish();
  }
}

}  // namespace

extern constexpr Source kSource{.name = "continue", .places = places, .json = {recognises, read}};

}  // namespace om::parse::continue_dev
