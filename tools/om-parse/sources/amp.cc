// Amp: one document for each thread, as it was stored until March 2026 and as `amp threads export` prints it.
#include "tools/om-parse/messages.h"
#include "tools/om-parse/places.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/turn_names.h"

namespace om::parse::amp {
namespace {

std::vector<Place> places(const Store& /*store*/) {
  return {{data_directory() / "amp/threads",
           [](std::string_view path) { return path.starts_with("T-") && path.ends_with(".json"); }}};
}

bool recognises(json::Value entry) {
  return entry["id"].str().starts_with("T-") && entry["messages"].is_array();
}

void note_results(json::Value content, Conversation& conversation) {
  for (const json::Value block : content.items()) {
    const json::Value run = block["run"];
    if (is_one_of(run["status"].str(), {"done", "error", "cancelled", "rejected-by-user"})) {
      conversation.outcome(block["toolUseID"].str(),
                           run["status"].str() != "done" || run["result"]["exitCode"].integer() > 0,
                           run["result"]["output"].str(run["error"]["message"].str()));
    }
  }
}

// A handoff starts a thread with a summary that a model wrote in the first person, and then the person's
// goal.
std::string_view typed_in(std::string_view text) {
  text = trim(text);
  if (!text.starts_with("Continuing work from thread T-") ||
      !contains(text_before(text, "\n"), "read_thread"))
    return text;
  const std::size_t blank_line = text.rfind("\n\n");
  const std::string_view last = blank_line == std::string_view::npos ? "" : trim(text.substr(blank_line));
  return contains(last, "\n- ") || last.starts_with("- ") ? "" : last;
}

void read_thread(json::Value thread, Reading& reading) {
  Conversation conversation(reading, thread["id"].str());
  const json::Value tree = thread["env"]["initial"]["trees"][0];
  conversation.folder = path_in_uri(tree["uri"].str());
  conversation.repo = normalise_remote(tree["repository"]["url"].str());
  if (std::string_view ref = tree["repository"]["ref"].str(); consume(ref, "refs/heads/"))
    conversation.branch = ref;
  conversation.unattended = contains(thread["env"]["initial"]["platform"]["client"].str(), "Execute Mode");
  TurnNames names;
  Time time = time_of(thread["created"]).value_or(reading.modified());
  for (const json::Value message : thread["messages"].items()) {
    const std::string_view role = message["role"].str();
    const json::Value content = message["content"];
    if (role == "assistant") {
      conversation.model(message["usage"]["model"].str());
      note_reply_blocks(conversation, content);
    } else if (role == "user") {
      note_results(content, conversation);
      const std::string text = text_of(content);
      if (text.empty() && !has_block(content, "image")) continue;
      // A fork keeps the time at which each message was sent.
      const json::Value sent = message["meta"]["sentAt"];
      time = time_of(sent).value_or(time + std::chrono::milliseconds(1));
      note_input(conversation, names.next(sent.is_number() ? sent.numeral() : conversation.id, text), time,
                 typed_in(text));
    } else if (role != "info") {
      reading.note_unknown_entry();
    }
  }
  conversation.finish();
}

void read(Entries& entries, Reading& reading) {
  while (const json::Value thread = entries.next()) {
    if (!thread["mainThreadID"]) read_thread(thread, reading);  // Only a subagent's thread has one.
  }
}

}  // namespace

extern constexpr Source kSource{.name = "amp", .places = places, .json = {recognises, read}};

}  // namespace om::parse::amp
