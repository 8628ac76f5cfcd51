// Goose: a database since version 1.10, and before that a log of JSON lines for each session. Upgrading
// copies the logs into the database and leaves them in place.
#include <fmt/core.h>

#include "tools/om-parse/database.h"
#include "tools/om-parse/messages.h"
#include "tools/om-parse/places.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/tool_calls.h"
#include "tools/om-parse/turn_names.h"

namespace om::parse::goose {
namespace {

std::vector<Place> places(const Store& /*store*/) {
  const Path data = environment("GOOSE_PATH_ROOT") ? folder_from("GOOSE_PATH_ROOT", "") / "data"
                                                   : data_directory() / "goose";
  return {{data / "sessions",
           [](std::string_view path) { return path == "sessions.db" || path.ends_with(".jsonl"); }}};
}

bool is_header(json::Value entry) {
  return entry["description"].is_string() && entry["message_count"].is_number();
}
// As `goose session export --format json` prints it.
bool is_export(json::Value entry) { return entry["working_dir"] && entry["conversation"].is_array(); }
bool is_message(json::Value entry) {
  return entry["role"] && entry["created"].is_number() && entry["content"].is_array();
}

// Early versions name a block's type by its only member.
std::string visible_text(json::Value block) {
  const json::Value audience = block["annotations"]["audience"];
  if (audience.size() == 1 && audience[0].str() == "assistant") return {};
  return std::string(block["type"].str() == "text" ? block["text"].str() : block["Text"]["text"].str());
}

class Session {
 public:
  Session(Reading& reading, std::string_view id) : conversation(reading, id), reading_(reading) {}

  Conversation conversation;
  std::string model;

  void add(std::string_view id, std::string_view role, std::int64_t created, json::Value content,
           json::Value metadata) {
    if (metadata["userVisible"].is_false()) return;
    // A reply that was streamed may be stored as several messages with one id.
    if (role != "assistant" || id.empty() || id != reply_id_) end_reply();
    if (role == "assistant") {
      reply_id_ = id;
      conversation.alias(id);
      conversation.model(model);
      for (const json::Value block : content.items()) {
        reply_ += visible_text(block);
        const json::Value call = block["toolCall"]["value"];
        std::string_view tool = call["name"].str();
        consume(tool, "developer__");
        note_tool_call(conversation, block["id"].str(), tool, call["arguments"]);
      }
    } else if (role == "user") {
      add_user(created, content);
    } else {
      reading_.note_unknown_entry();
    }
  }

  void add(json::Value message) {
    add(message["id"].str(), message["role"].str(), message["created"].integer().value_or(0),
        message["content"], message["metadata"]);
  }

  void describe(json::Value session) {
    conversation.folder = session["working_dir"].str();
    conversation.unattended = session["schedule_id"].is_string();
  }

  void finish(std::uint64_t version = 0) {
    end_reply();
    conversation.finish(version);
  }

 private:
  void add_user(std::int64_t created, json::Value content) {
    std::string text;
    for (const json::Value block : content.items()) {
      add_paragraph(text, visible_text(block));
      if (const json::Value result = block["toolResult"]) {
        const bool failed = result["status"].str() == "error" || result["value"]["isError"].is_true();
        conversation.outcome(block["id"].str(), failed,
                             result["error"].str(result["value"]["content"][0]["text"].str()));
      }
    }
    if (text.empty()) return;
    // Upgrading and forking keep a message's time, but not its id or its session's.
    const std::string name = names_.next(created > 0 ? std::to_string(created) : conversation.id, text);
    const auto time = created > 0 ? from_unix_time(static_cast<double>(created)) : reading_.modified();
    note_input(conversation, name, time, text);
  }

  void end_reply() { conversation.reply(std::exchange(reply_, {})); }

  Reading& reading_;
  TurnNames names_;
  std::string reply_;
  std::string reply_id_;
};

void read_export(json::Value exported, Reading& reading) {
  Session session(reading, exported["id"].str());
  session.describe(exported);
  session.model = exported["model_config"]["model_name"].str();
  for (const json::Value message : exported["conversation"].items()) session.add(message);
  session.finish();
}

void read_log(Entries& entries, Reading& reading) {
  Session session(reading, Path(reading.origin()).stem().string());
  while (const json::Value entry = entries.next()) {
    if (is_export(entry)) {
      read_export(entry, reading);
    } else if (is_header(entry)) {
      session.describe(entry);
    } else {
      session.add(entry);
    }
  }
  session.finish();
}

void read_database(const Database& database, Reading& reading) {
  Query sessions = database.query(fmt::format(
      "SELECT id, working_dir, {}, {}, {} FROM sessions ORDER BY rowid",
      database.column_or_null("sessions", "session_type"), database.column_or_null("sessions", "schedule_id"),
      database.column_or_null("sessions", "model_config_json")));
  Query versions = database.query(
      "SELECT count(*), max(rowid), total(length(content_json)) FROM messages WHERE session_id = ?1");
  Query messages =
      database.query(fmt::format("SELECT {}, role, created_timestamp, content_json, {} FROM messages WHERE "
                                 "session_id = ?1 ORDER BY rowid",
                                 database.column_or_null("messages", "message_id"),
                                 database.column_or_null("messages", "metadata_json")));
  json::Document content;
  while (sessions.next()) {
    const std::string_view id = sessions.text(0);
    if (is_one_of(sessions.text(2), {"sub_agent", "subagent"})) continue;
    const std::uint64_t version = versions.with(id).hash_rows();
    if (reading.is_unchanged(id, version)) continue;
    Session session(reading, id);
    session.conversation.folder = sessions.text(1);
    session.conversation.unattended =
        is_one_of(sessions.text(2), {"scheduled", "hidden"}) || !sessions.text(3).empty();
    session.model = json::Document(sessions.text(4)).root()["model_name"].str();
    for (messages.with(id); messages.next();) {
      session.add(messages.text(0), messages.text(1), messages.integer(2),
                  reading.parse_row(content, messages.text(3), "messages"),
                  json::Document(messages.text(4)).root());
    }
    session.finish(version);
  }
}

}  // namespace

extern constexpr Source kSource{
    .name = "goose",
    .places = places,
    .json = {[](json::Value entry) { return is_header(entry) || is_export(entry) || is_message(entry); },
             read_log},
    .database = {[](const Database& database) {
                   return database.column_or_null("messages", "content_json") != "NULL" &&
                          database.column_or_null("sessions", "working_dir") != "NULL";
                 },
                 read_database},
    .goes_by_wording = true};

}  // namespace om::parse::goose
