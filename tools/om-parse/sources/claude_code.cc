// Claude Code: a log of JSON lines for each session.
#include "common/wire/injected.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/tool_calls.h"

namespace om::parse::claude_code {
namespace {

namespace signs = wire::claude_code_signs;

bool wants(std::string_view path) {
  if (!path.ends_with('/')) return contains(name_in(path), ".jsonl");
  return !path.ends_with("/subagents/") && !path.ends_with("/tool-results/") && !path.ends_with("/memory/");
}

std::vector<Place> places(const Store& /*store*/) {
  std::vector<Place> all{{folder_from("CLAUDE_CONFIG_DIR", ".claude") / "projects", wants}};
  if (!environment("CLAUDE_CONFIG_DIR")) {
    all.push_back({folder_from("XDG_CONFIG_HOME", ".config") / "claude/projects", wants});
  }
  return all;
}

bool is_bookkeeping(std::string_view type) {
  return starts_with_any(type, {"api-request", "file-history", "agent-"}) || type.ends_with("-title") ||
         is_one_of(type,
                   {"attachment", "system", "summary", "progress", "queue-operation", "last-prompt", "mode",
                    "permission-mode", "cost-state", "tools-used", "atis-latch", "tag", "pr-link"});
}

bool recognises(json::Value entry) {
  const std::string_view type = entry["type"].str();
  if (type == "user" || type == "assistant") return entry["message"].is_object();
  return is_bookkeeping(type) && first_of(entry, {"sessionId", "leafUuid", "messageId"});
}

// What is left of a message in the user's role once the client's additions are taken out.
struct Words {
  std::string text;
  bool is_command = false;  // Or an interruption, or another agent's message.

  explicit Words(json::Value content) {
    for (const std::string_view part : texts_of(content)) add(part);
  }

  void add(std::string_view part) {
    part = trim(part);
    while (take_element(part, signs::kContext)) continue;
    if (starts_with_element(part, signs::kCommands) || is_one_of(part, signs::kInterruptions)) {
      is_command = true;
    } else if (!starts_with_element(part, signs::kNotices) && !part.starts_with(signs::kSummary)) {
      add_paragraph(text, part);
    }
  }
};

class Reader {
 public:
  Reader(Entries& entries, Reading& reading) : entries_(entries), reading_(reading), conversation_(reading) {}

  void run() {
    while (const json::Value entry = entries_.next_outline()) {
      const std::string_view type = entry["type"].str();
      if (entry["isSidechain"].is_true()) {
        reading_.understood();
      } else if (type == "assistant") {
        read_reply(entry);
      } else if (type == "user") {
        read_user(entry);
      } else if (type == "attachment" && entry["attachment"]["type"].str() == "queued_command") {
        read_queued(entries_.whole());
      } else if (!is_bookkeeping(type)) {
        reading_.puzzled();
      }
    }
    conversation_.finish();
  }

 private:
  void read_user(json::Value entry) {
    const json::Value content = entry["message"]["content"];
    if (has_block(content, "tool_result")) {
      for (const json::Value block : content.items()) {
        conversation_.outcome(block["tool_use_id"].str("?"), block["is_error"].is_true());
      }
      if (Words(content).is_command) conversation_.dismiss();
    } else if (entry["isMeta"].is_true() || entry["isCompactSummary"].is_true() || entry["toolUseResult"]) {
      reading_.understood();
    } else {
      entry = entries_.whole();
      read_prompt(entry, entry["message"]["content"], entry["origin"]);
    }
  }

  // A prompt that was typed while a tool ran has no line in the user's role.
  void read_queued(json::Value entry) {
    const json::Value queued = entry["attachment"];
    if (queued["commandMode"].str("prompt") == "prompt" && !queued["isMeta"].is_true()) {
      read_prompt(entry, queued["prompt"], queued["origin"]);
    }
  }

  void read_prompt(json::Value entry, json::Value content, json::Value origin) {
    conversation_.note_folder(entry["cwd"].str());
    Words words(content);
    const bool is_human = origin["kind"].str("human") == "human" && entry["promptSource"].str() != "system";
    if (words.is_command && words.text.empty()) return conversation_.dismiss();
    if (!is_human) return reading_.understood();
    if (words.text.empty() && !has_block(content, "image") && !has_block(content, "document")) {
      return texts_of(content).empty() ? reading_.puzzled() : reading_.understood();
    }
    reading_.mark_turn(entries_);
    conversation_.id = entry["sessionId"].str();
    conversation_.folder = entry["cwd"].str();
    // Editors drive the client through its SDK too, but name themselves.
    conversation_.unattended = entry["entrypoint"].str(entry["promptSource"].str()).starts_with("sdk");
    conversation_.prompt(entry["uuid"].str(), time_of(entry["timestamp"]), words.text);
    prompt_ = std::move(words.text);
    digest_.reset();
  }

  void read_reply(json::Value entry) {
    const auto matters = [](json::Value block) {
      return block["type"].str() == "text" || is_noted_tool(block["name"].str());
    };
    const json::Value outline = entry["message"]["content"];
    if (outline.is_string() || std::ranges::any_of(outline.items(), matters)) entry = entries_.whole();

    // Old versions resume a session by copying it under new uuids. Only the reply's id survives that.
    const json::Value message = entry["message"];
    if (const std::string_view id = message["id"].str(); !id.empty()) {
      conversation_.alias(is_unique_id(id) ? id : wire::claude_code_alias(id, prompt_digest()));
    }
    if (message["model"].str() == "<synthetic>" || entry["isApiErrorMessage"].is_true()) return;

    conversation_.model(message["model"].str());
    conversation_.reply(text_of(message["content"]));
    for (const json::Value block : message["content"].items()) {
      if (block["type"].str() == "tool_use") {
        note_tool_call(conversation_, block["id"].str(), block["name"].str(), block["input"]);
      }
    }
  }

  // Made once, and only if needed: it takes a redaction.
  const std::string& prompt_digest() {
    if (!digest_) digest_ = digest_of(prompt_);
    return *digest_;
  }

  Entries& entries_;
  Reading& reading_;
  Conversation conversation_;
  std::string prompt_;
  std::optional<std::string> digest_;
};

}  // namespace

extern constexpr Source kSource{
    .name = "claude_code", .places = places, .json = {recognises, [](Entries& entries, Reading& reading) {
                                                        Reader(entries, reading).run();
                                                      }}};

}  // namespace om::parse::claude_code
