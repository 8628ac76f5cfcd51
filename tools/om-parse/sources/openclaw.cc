// OpenClaw: a log of entries for each session, in a file of JSON lines or, since August 2026, in the rows of
// each agent's database.
#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "common/base/compression/decompressor.h"
#include "common/wire/injected.h"
#include "tools/om-parse/database.h"
#include "tools/om-parse/decode.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/tool_calls.h"

namespace om::parse::openclaw {
namespace {

namespace signs = wire::openclaw_signs;

// Deleted sessions are not read. Trajectories and checkpoints only repeat a session's log.
bool is_skipped_file(std::string_view name) {
  return contains(name, ".jsonl.deleted.") || contains(name, ".trajectory.") ||
         contains(name, ".checkpoint.");
}

// <agent>/agent/*.sqlite, and the logs below <agent>/sessions/ or in an archive beside it.
bool wants(std::string_view path) {
  const std::vector<std::string_view> parts = split(path, '/');
  if (parts.size() < 3) return path.ends_with('/');
  if (parts[1] == "agent" && parts.size() == 3)
    return parts[2].empty() || parts[2] == "openclaw-agent.sqlite";
  const bool holds_logs = is_one_of(parts[1], {"sessions", "cold", "session-sqlite-import-archive"}) ||
                          (parts[1] == "agent" && parts[2] == "cold");
  return holds_logs && (path.ends_with('/') || (contains(parts.back(), ".jsonl") &&
                                                !path.ends_with(".lock") && !is_skipped_file(parts.back())));
}

std::vector<Place> places(const Store& /*store*/) {
  if (environment("OPENCLAW_STATE_DIR")) return {{folder_from("OPENCLAW_STATE_DIR", "") / "agents", wants}};
  const Path home = folder_from("OPENCLAW_HOME", "");
  const std::string profile = environment("OPENCLAW_PROFILE").value_or("default");
  if (profile != "default") return {{home / (".openclaw-" + profile) / "agents", wants}};
  return {{home / ".openclaw/agents", wants},
          {home / ".clawdbot/agents", wants},
          {home / ".moltbot/agents", wants}};
}

// Sessions that a schedule, a web hook or another agent started have no human in them.
bool is_machine_session(std::string_view key) {
  if (consume(key, "agent:")) key.remove_prefix(key.find(':') + 1);
  return starts_with_any(key, {"cron:", "hook:", "subagent:"});
}

std::string words_in(std::string_view part) {
  const std::string kept = signs::without_internal_context(part);
  std::string_view text = trim(kept);
  while (signs::take_preamble(text)) continue;
  return text.starts_with(signs::kContextMark) ? "" : std::string(text);
}

std::string visible_in(std::string_view part) {
  const std::string text =
      without_spans(without_spans(part, "[[reply_to_current", "]]"), "[[reply_to:", "]]");
  return is_one_of(trim(text), {"NO_REPLY", "HEARTBEAT_OK"}) ? "" : text;
}

bool has_failed(json::Value result) {
  return result["isError"].is_true() || result["details"]["exitCode"].integer().value_or(0) != 0;
}

class Session {
 public:
  // `log` is given if reading may be resumed there.
  Session(Reading& reading, std::string_view id, const Entries* log)
      : reading_(reading), conversation_(reading, id), log_(log) {
    if (!reading.resumed_state().empty()) read_header(json::Document(reading.resumed_state()).root());
  }

  void read(json::Value entry) {
    const std::string_view type = entry["type"].str();
    const json::Value message = entry["message"];
    const std::string_view role = type == "message" ? message["role"].str() : "";
    if (type == "session") {
      read_header(entry);
    } else if (role == "user") {
      read_prompt(entry, message);
    } else if (role == "assistant") {
      read_reply(message);
    } else if (role == "toolResult") {
      const bool failed = has_failed(message);
      conversation_.outcome(message["toolCallId"].str(), failed, failed ? text_of(message["content"]) : "");
    } else if (role == "bashExecution") {
      conversation_.dismiss();
    } else if (!is_one_of(type, {"model_change", "thinking_level_change", "custom", "custom_message",
                                 "compaction", "reset", "branch_summary", "label", "session_info"})) {
      reading_.note_unknown_entry();
    }
  }

  void read_all(Entries& entries) {
    while (const json::Value entry = entries.next_outline()) {
      const json::Value message = entry["message"];
      read(message["role"].str() == "toolResult" && !has_failed(message) ? entry : entries.whole());
    }
  }

  void finish(std::uint64_t version = 0) { conversation_.finish(version); }

 private:
  void read_header(json::Value header) {
    conversation_.id = header["id"].str(conversation_.id);
    // The assistant's own workspace is no project: what is said there holds everywhere.
    const std::string_view folder = header["cwd"].str();
    const bool is_workspace = contains(folder, "/.openclaw") || name_in(folder) == "clawd";
    conversation_.folder = is_workspace ? "" : folder;
  }

  void read_prompt(json::Value entry, json::Value message) {
    std::string text;
    for (const std::string_view part : texts_of(message["content"])) add_paragraph(text, words_in(part));
    const bool is_command = is_slash_command(text);
    if (is_command) text = std::string(command_arguments(text));
    if (message["provenance"]["kind"].str("external_user") != "external_user" ||
        message["__openclaw"]["senderIsOwner"].is_false() || starts_with_any(text, signs::kOwnPrompts) ||
        (is_command && text.empty())) {
      return conversation_.dismiss();
    }
    if (text.empty() && !has_block(message["content"], "image")) {
      return texts_of(message["content"]).empty() ? reading_.note_unknown_entry() : reading_.understood();
    }
    if (log_ != nullptr) {
      json::Writer state;
      state.begin_object().field("id", conversation_.id).field("cwd", conversation_.folder).end_object();
      reading_.mark_turn(*log_, state.take());
    }
    conversation_.prompt(entry["id"].str(), time_of(entry["timestamp"]), text);
    wire::TypedText typed = signs::typed_text(text);
    if (is_slash_command(typed.text)) {
      const std::string arguments(command_arguments(typed.text));
      typed = {arguments, arguments.empty()};
    }
    conversation_.correct(typed);
    // A session that branches off copies entries under its own id.
    conversation_.alias("openclaw:" +
                        make_id({entry["id"].str(), entry["timestamp"].str(), digest_of(text)}));
  }

  void read_reply(json::Value message) {
    if (is_one_of(message["model"].str(), {"delivery-mirror", "gateway-injected"})) return;
    conversation_.model(message["model"].str());
    conversation_.alias(message["responseId"].str());
    for (const std::string_view part : texts_of(message["content"])) conversation_.reply(visible_in(part));
    for (const json::Value block : message["content"].items()) {
      if (block["type"].str() == "toolCall") {
        note_tool_call(conversation_, block["id"].str(), block["name"].str(), block["arguments"]);
      }
    }
  }

  Reading& reading_;
  Conversation conversation_;
  const Entries* log_;
};

bool recognises_entry(json::Value entry) {
  if (entry["type"].str() == "session") return entry["version"].is_number() && entry["id"];
  return entry["type"].str() == "message" && entry["parentId"].exists() && entry["message"]["role"];
}

// sessions.json says who started each session. It can list thousands, so it is parsed once and cached.
bool is_indexed_as_machine(const Path& log) {
  thread_local std::pair<Path, std::filesystem::file_time_type> known;
  thread_local std::vector<std::string> machines;
  const Path path = log.parent_path() / "sessions.json";
  std::error_code missing;
  if (std::pair now(path, std::filesystem::last_write_time(path, missing)); now != known) {
    known = std::move(now);
    machines.clear();
    const json::Document index(read_sidecar(path));
    for (const auto [key, session] : index.root().members()) {
      const std::string_view id = session["sessionId"].str();
      if (!id.empty() && (is_machine_session(key) || session["spawnedBy"])) machines.emplace_back(id);
    }
  }
  return std::ranges::any_of(
      machines, [name = log.filename().string()](const std::string& id) { return name.starts_with(id); });
}

void read_log(Entries& entries, Reading& reading) {
  const bool named = reading.file().standing == Standing::kNamed;
  if ((!named && is_skipped_file(name_in(reading.origin()))) || is_indexed_as_machine(reading.origin()))
    return;
  Session session(reading, "", &entries);
  session.read_all(entries);
  session.finish();
}

void read_rows(const Database& database, Reading& reading, std::string_view id) {
  const std::uint64_t version =
      database.query("SELECT count(*), max(seq), max(rowid) FROM transcript_events WHERE session_id = ?1")
          .with(id)
          .hash_rows();
  if (reading.is_unchanged(id, version)) return;
  Session session(reading, id, nullptr);
  json::Document entry;
  Query rows = database.query(
      fmt::format("SELECT event_json, {} FROM transcript_events WHERE session_id = ?1 ORDER BY seq",
                  database.column_or_null("transcript_events", "event_zstd")));
  for (rows.with(id); rows.next();) {
    try {
      const std::string unpacked = rows.text(1).empty() ? "" : decompress(Compression::kZstd, rows.text(1));
      session.read(reading.parse_row(entry, unpacked.empty() ? rows.text(0) : unpacked, "transcript_events"));
    } catch (const Error& error) {
      reading.warn({.cause = fmt::format("skipped a row of transcript_events: {}", error.what())});
    }
  }
  session.finish(version);
}

// Reads a table that holds a whole log in each row.
void read_archives(const Database& database, Reading& reading, std::string_view table,
                   std::string_view condition, const std::set<std::string, std::less<>>& skipped) {
  if (database.column_or_null(table, "archive_blob") == "NULL") return;
  Query archives = database.query(
      fmt::format("SELECT session_id, archive_name, archive_blob FROM {} WHERE {}", table, condition));
  while (archives.next()) {
    if (skipped.contains(archives.text(0)) || reading.is_unchanged(archives.text(1), 1)) continue;
    Input packed(stream_of(archives.text(2)));
    const Stream decoded = decode(packed);
    Input unpacked(decoded);
    Entries entries(decoded ? unpacked : packed, [&](Damage, const Problem& problem) {
      reading.warn({.cause = fmt::format("in {}: {}", table, problem.cause)});
    });
    Session session(reading, archives.text(1), nullptr);
    session.read_all(entries);
    session.finish(1);
  }
}

void read_database(const Database& database, Reading& reading) {
  std::set<std::string, std::less<>> skipped;
  if (database.has_table("session_windows")) {
    Query windows = database.query(fmt::format("SELECT session_id, {}, {} FROM session_windows",
                                               database.column_or_null("session_windows", "session_key"),
                                               database.column_or_null("session_windows", "spawned_by")));
    while (windows.next()) {
      if (is_machine_session(windows.text(1)) || !windows.text(2).empty()) skipped.emplace(windows.text(0));
    }
  }
  Query sessions =
      database.query("SELECT session_id FROM transcript_events GROUP BY session_id ORDER BY min(rowid)");
  while (sessions.next()) {
    if (!skipped.contains(sessions.text(0))) read_rows(database, reading, sessions.text(0));
  }
  read_archives(database, reading, "session_transcript_archives", "reason = 'reset'", skipped);
  read_archives(database, reading, "session_transcript_cold_archives", "storage = 'sqlite'", skipped);
}

}  // namespace

extern constexpr Source kSource{
    .name = "openclaw",
    .places = places,
    .json = {recognises_entry, read_log},
    .database = {[](const Database& database) { return database.has_table("transcript_events"); },
                 read_database}};

}  // namespace om::parse::openclaw
