// Zed's agent: a table with one JSON document for each thread. Messages have no time.
#include <fmt/core.h>

#include "common/base/compression/decompressor.h"
#include "common/base/util/hash.h"
#include "tools/om-parse/database.h"
#include "tools/om-parse/places.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/tool_calls.h"
#include "tools/om-parse/turn_names.h"

namespace om::parse::zed {
namespace {

std::vector<Place> places(const Store& /*store*/) {
  constexpr std::string_view kFile = "threads/threads.db";
  if (kIsMacOs) return {{application_settings_directory() / "Zed" / kFile}};
  return {{data_directory() / "zed" / kFile}, {home_directory() / ".var/app/dev.zed.Zed/data/zed" / kFile}};
}

bool recognises(const Database& database) {
  return database.column_or_null("threads", "data_type") != "NULL";
}

bool is_thread(json::Value entry) {
  const json::Value first = entry["messages"][0];
  return first["User"]["content"].is_array() || (first["role"] && first["segments"].is_array());
}

class Thread {
 public:
  Thread(Reading& reading, std::string_view id, std::string_view folder, Time start)
      : reading_(reading), conversation_(reading, id), time_(start) {
    conversation_.folder = folder;
  }

  void read(json::Value thread, std::uint64_t version) {
    conversation_.branch =
        thread["initial_project_snapshot"]["worktree_snapshots"][0]["git_state"]["current_branch"].str();
    for (const json::Value message : thread["messages"].items()) {
      if (message["User"]) {
        add_prompt(message["User"]);
      } else if (message["Agent"]) {
        add_reply(message["Agent"]);
      } else if (message["role"]) {
        add_old_message(message);
      } else if (!message.is_string()) {  // "Resume"
        reading_.note_unknown_entry();
      }
      conversation_.model(thread["model"]["model"].str());
    }
    conversation_.finish(version);
  }

 private:
  // Converting an old thread gives its messages new ids, so a turn is named by its words.
  void prompt(std::string_view text) {
    conversation_.prompt(names_.next(conversation_.id, text), time_ += std::chrono::milliseconds(1), text);
  }

  void add_prompt(json::Value message) {
    std::string text;
    for (const json::Value part : message["content"].items()) text += part["Text"].str();
    if (message["content"].size() == 0) return;  // Left over from converting a message of tool results.
    prompt(text);
    conversation_.alias(message["id"].str());
  }

  void add_reply(json::Value message) {
    for (const json::Value part : message["content"].items()) {
      conversation_.reply(part["Text"].str());
      add_call(part["ToolUse"]);
    }
    for (const json::Member result : message["tool_results"].members()) add_result(result.value);
  }

  // Before version 0.3.0 of the format.
  void add_old_message(json::Value message) {
    const std::string text = message["segments"] ? text_of(message["segments"]) : text_of(message["text"]);
    const std::string_view role = message["role"].str();
    if (role == "user" && message["tool_results"].size() == 0 && !message["is_hidden"].is_true())
      prompt(text);
    if (role == "assistant") conversation_.reply(text);
    for (const json::Value call : message["tool_uses"].items()) add_call(call);
    for (const json::Value result : message["tool_results"].items()) add_result(result);
  }

  void add_call(json::Value call) {
    const std::string_view tool = call["name"].str();
    // A path starts with the name of the project's folder.
    std::string_view file = call["input"]["path"].str();
    if (is_noted_tool(tool) && consume(file, std::string(name_in(conversation_.folder)) + '/')) {
      conversation_.edit(call["id"].str(), file);
    } else {
      note_tool_call(conversation_, call["id"].str(), tool, call["input"]);
    }
  }

  void add_result(json::Value result) {
    const json::Value content = result["content"].is_array() ? result["content"][0] : result["content"];
    const std::string_view output = content.str(content["Text"].str());
    const bool has_exited =
        output.starts_with("Command ") && contains(text_before(output, "\n\n"), " failed with exit code ");
    conversation_.outcome(result["tool_use_id"].str(), result["is_error"].is_true() || has_exited, output);
  }

  Reading& reading_;
  Conversation conversation_;
  TurnNames names_;
  Time time_;
};

// What the table says of a thread. Older versions have neither `folder` nor `created`.
struct Row {
  std::string_view id;
  std::string_view folder;
  std::string_view created;
  std::string_view updated;
  std::uint64_t version = 0;
};

void read_thread(json::Value thread, Row row, Reading& reading) {
  if (thread["subagent_context"]) return;
  const json::Value snapshot = thread["initial_project_snapshot"];
  if (row.folder.empty()) row.folder = snapshot["worktree_snapshots"][0]["worktree_path"].str();
  if (row.created.empty()) row.created = snapshot["timestamp"].str(row.updated);
  Thread(reading, row.id, row.folder, parse_time(row.created).value_or(reading.modified()))
      .read(thread, row.version);
}

void read(const Database& database, Reading& reading) {
  const auto optional = [&](std::string_view column) { return database.column_or_null("threads", column); };
  Query rows = database.query(
      fmt::format("SELECT id, updated_at, {}, {}, data_type, data FROM threads WHERE {} IS NULL ORDER BY 2",
                  optional("created_at"), optional("folder_paths"), optional("parent_id")));
  json::Document document;
  while (rows.next()) {
    const std::uint64_t version = hash(rows.text(5));
    if (reading.is_unchanged(rows.text(0), version)) continue;
    std::string text(rows.text(5));
    try {
      if (rows.text(4) == "zstd") text = decompress(Compression::kZstd, text);
    } catch (const Error& error) {
      reading.warn({.cause = fmt::format("skipped a row of threads: {}", error.what())});
      continue;
    }
    read_thread(reading.parse_row(document, text, "threads"),
                {rows.text(0), text_before(rows.text(3), "\n"), rows.text(2), rows.text(1), version},
                reading);
  }
}

// A thread that was taken out of the database has lost its id, so it is named by its beginning.
void read_documents(Entries& entries, Reading& reading) {
  while (const json::Value thread = entries.next()) {
    const std::string id = make_id(
        {thread["initial_project_snapshot"]["timestamp"].str(), digest_of(thread["messages"][0].dump())});
    read_thread(thread, {.id = id, .updated = thread["updated_at"].str()}, reading);
  }
}

}  // namespace

extern constexpr Source kSource{
    .name = "zed", .places = places, .json = {is_thread, read_documents}, .database = {recognises, read}};

}  // namespace om::parse::zed
