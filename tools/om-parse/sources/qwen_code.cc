// Qwen Code: a log of JSON lines for each session. Before version 0.4 it wrote one document, as Gemini CLI
// did.
#include "common/wire/injected.h"
#include "tools/om-parse/messages.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/tool_calls.h"

namespace om::parse::qwen_code {
namespace {

// <project>/chats/, and the archive below it.
bool is_below_chats(std::string_view path) {
  const std::vector<std::string_view> parts = split(path, '/');
  return parts.size() < 3 ? path.ends_with('/') : parts[1] == "chats";
}

bool is_log(std::string_view path) {
  // Other logs of a session are named <id>.<purpose>.jsonl.
  const std::string_view name = name_in(path);
  return is_below_chats(path) && (name.empty() || text_after(name, ".") == "jsonl");
}

std::vector<Place> places(const Store& /*store*/) {
  const Path home = folder_from(environment("QWEN_RUNTIME_DIR") ? "QWEN_RUNTIME_DIR" : "QWEN_HOME", ".qwen");
  return {{home / "projects", is_log}, {.path = home / "tmp", .wants = is_below_chats, .shared = true}};
}

bool is_old_reply(json::Value message) { return message["type"].str() == "qwen"; }

bool recognises(json::Value entry) {
  return entry["sessionId"] && (entry["message"]["parts"].is_array() || entry["systemPayload"] ||
                                std::ranges::any_of(entry["messages"].items(), is_old_reply));
}

std::string typed_in(json::Value parts) {
  std::string typed;
  for (const json::Value part : parts.items()) {
    std::string_view text = trim(part["text"].str());
    if (text.starts_with(wire::gemini_cli_signs::kFiles)) break;
    while (take_element(text, {"qwen:user-prompt-submit-context", "system-reminder"})) continue;
    consume(text, "[User message received during tool execution]:");
    add_paragraph(typed, text);
  }
  return typed;
}

class Session {
 public:
  explicit Session(Reading& reading) : reading_(reading), conversation_(reading) {}

  void read(Entries& entries) {
    while (const json::Value entry = entries.next_outline()) {
      const std::string_view type = entry["type"].str();
      if (entry["isSidechain"].is_true() || entry["agentId"]) {
        reading_.understood();
      } else if (type == "user") {
        read_prompt(entries.whole());
      } else if (type == "assistant") {
        read_reply(entries.whole());
      } else if (type == "tool_result") {
        read_results(entries.whole());
      } else if (type == "system") {
        read_system(entry["subtype"].str() == "slash_command" ? entries.whole() : entry);
      } else if (entry["messages"]) {
        read_document(entries.whole());
      } else {
        reading_.note_unknown_entry();
      }
    }
    conversation_.finish();
  }

 private:
  void read_prompt(json::Value entry) {
    const std::string command = std::exchange(command_, {});
    const std::string_view subtype = entry["subtype"].str();
    if (subtype == "cron") return conversation_.dismiss();
    if (entry["provenance"].str("real_user") != "real_user" ||
        !is_one_of(subtype, {"", "mid_turn_user_message"}))
      return reading_.understood();
    conversation_.id = entry["sessionId"].str();
    conversation_.folder = entry["cwd"].str();
    conversation_.branch = entry["gitBranch"].str();
    const std::string typed = typed_in(entry["message"]["parts"]);
    const std::string_view text =
        entry["systemPayload"]["displayText"].str(command.empty() ? typed : command);
    note_input(conversation_, entry["uuid"].str(), time_of(entry["timestamp"]), text);
  }

  // A command that expands to a prompt is logged just before that prompt.
  void read_system(json::Value entry) {
    const json::Value payload = entry["systemPayload"];
    conversation_.alias(payload["uiEvent"]["subagent_name"] ? "" : payload["uiEvent"]["response_id"].str());
    if (payload["phase"].str() == "invocation")
      command_ = payload["sentToModel"].is_true() ? payload["rawCommand"].str() : "";
  }

  void read_reply(json::Value entry) {
    conversation_.switch_branch(entry["gitBranch"].str());
    conversation_.model(entry["model"].str());
    wire::Reply reply;
    for (const json::Value part : entry["message"]["parts"].items()) {
      if (!part["thought"].is_true()) reply.append(part["text"].str());
    }
    conversation_.reply(reply.text());
    for (const json::Value part : entry["message"]["parts"].items()) {
      const json::Value call = part["functionCall"];
      if (call["name"].str() == "ask_user_question") options_.offer(call["args"]);
      note_tool_call(conversation_, call["id"].str(), call["name"].str(), call["args"]);
    }
  }

  void read_results(json::Value entry) {
    std::string typed;
    for (const json::Value part : entry["message"]["parts"].items()) {
      const json::Value result = part["functionResponse"];
      const std::string_view output = result["response"]["output"].str();
      const std::string_view code = output.substr(std::min(output.rfind("\nExit Code: "), output.size()));
      conversation_.outcome(result["id"].str(),
                            result["response"]["error"] ||
                                (!code.empty() && !starts_with_any(text_after(code, ":"), {"0", "(none)"})),
                            result["response"]["error"].str(output));
      // Each answer is "**header**: answer".
      for (std::string_view rest = result["name"].str() == "ask_user_question" ? output : "";
           !(rest = text_after(rest, "**: ")).empty();) {
        add_paragraph(typed, options_.typed(text_before(rest, "\n**")));
      }
    }
    if (!typed.empty()) conversation_.interject(entry["uuid"].str(), time_of(entry["timestamp"]), typed);
  }

  void read_document(json::Value session) {
    conversation_.id = session["sessionId"].str();
    for (const json::Value message : session["messages"].items()) {
      if (message["type"].str() == "user")
        note_input(conversation_, message["id"].str(), time_of(message["timestamp"]),
                   message["content"].str());
      if (!is_old_reply(message)) continue;
      conversation_.model(message["model"].str());
      conversation_.reply(message["content"].str());
    }
  }

  Reading& reading_;
  Conversation conversation_;
  Options options_;
  std::string command_;
};

}  // namespace

extern constexpr Source kSource{
    .name = "qwen_code", .places = places, .json = {recognises, [](Entries& entries, Reading& reading) {
                                                      Session(reading).read(entries);
                                                    }}};

}  // namespace om::parse::qwen_code
