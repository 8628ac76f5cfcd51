// pi: a log of JSON lines for each session. OpenClaw is built on pi, and writes the same format.
#include "tools/om-parse/messages.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/tool_calls.h"

namespace om::parse::pi {
namespace {

// <project>/<time>_<id>.jsonl. Extensions keep their subagents' logs in deeper folders.
bool wants(std::string_view path) {
  return path.ends_with(".jsonl") || (path.ends_with('/') && std::ranges::count(path, '/') == 1);
}

std::vector<Place> places(const Store& /*store*/) {
  if (const auto chosen = environment("PI_CODING_AGENT_SESSION_DIR")) return {{expand_home(*chosen), wants}};
  return {{folder_from("PI_CODING_AGENT_DIR", ".pi/agent") / "sessions", wants}};
}

bool recognises(json::Value entry) { return entry["type"].str() == "session" && entry["id"] && entry["cwd"]; }

bool claims(std::string_view path, std::string_view head) {
  const auto shows_openclaw = [](std::string_view text) {
    return contains_any(text, {"openclaw", "clawd", "moltbot", "(untrusted", "HEARTBEAT"});
  };
  return contains(path, "/.pi/") || (!shows_openclaw(path) && !shows_openclaw(head));
}

void read_prompt(json::Value entry, Conversation& conversation) {
  const json::Value message = entry["message"];
  const std::string sent = text_of(message["content"]);
  std::string_view text = sent;
  while (starts_with_any(text, {"<file name=", "<skill name="}) && take_element(text, {"file", "skill"}))
    continue;
  // An entry's own id has only eight digits. A fork keeps it, and the time too.
  const std::string id =
      make_id({entry["timestamp"].str(), message["timestamp"].numeral(), entry["id"].str()});
  note_input(conversation, id, time_of(entry["timestamp"]), text);
}

void read_reply(json::Value message, Conversation& conversation) {
  conversation.model(message["model"].str());
  conversation.alias(message["responseId"].str());
  conversation.reply(text_of(message["content"]));
  for (const json::Value block : message["content"].items())
    note_tool_call(conversation, block["id"].str(), block["name"].str(), block["arguments"]);
}

void read(Entries& entries, Reading& reading) {
  Conversation conversation(reading);
  while (const json::Value entry = entries.next_outline()) {
    const json::Value message = entry["message"];
    const std::string_view role = entry["type"].str() == "message" ? message["role"].str() : "";
    if (recognises(entry)) {
      const json::Value header = entries.whole();
      conversation.id = header["id"].str();
      conversation.folder = header["cwd"].str();
    } else if (role == "user") {
      read_prompt(entries.whole(), conversation);
    } else if (role == "assistant") {
      read_reply(entries.whole()["message"], conversation);
    } else if (role == "toolResult") {
      const bool failed = message["isError"].is_true();
      const json::Value result = failed ? entries.whole()["message"] : message;
      conversation.outcome(result["toolCallId"].str(), failed, result["content"][0]["text"].str());
    } else if (role == "bashExecution") {
      conversation.dismiss();
    } else if (!entry["type"] || (entry["type"].str() == "message" && role.empty())) {
      reading.note_unknown_entry();
    }
  }
  conversation.finish();
}

}  // namespace

extern constexpr Source kSource{
    .name = "pi", .places = places, .json = {recognises, read}, .claims = claims, .goes_by_wording = true};

}  // namespace om::parse::pi
