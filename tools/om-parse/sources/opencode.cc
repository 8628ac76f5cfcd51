// OpenCode, in its three stores: a JSON file for each session, message and part; the same objects in the
// tables of version 1; and the tables of version 2, where a message holds its parts.
#include <fmt/core.h>

#include <set>

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/wire/injected.h"
#include "tools/om-parse/answers.h"
#include "tools/om-parse/database.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/tool_calls.h"

namespace om::parse::opencode {
namespace {

bool is_database(std::string_view path) { return path.starts_with("opencode") && path.ends_with(".db"); }
bool is_session_file(std::string_view path) { return path.ends_with('/') || path.ends_with(".json"); }

std::vector<Place> places(const Store& /*store*/) {
  const Path data = folder_from("XDG_DATA_HOME", ".local/share") / "opencode";
  std::vector<Place> all{{data / "storage/session", is_session_file}};
  if (const auto chosen = environment("OPENCODE_DB")) {
    all.push_back({data / expand_home(*chosen)});
  } else {
    all.push_back({data, is_database});
  }
  return all;
}

// One message from any of the three stores. Pass its parts to add() in order.
class Message {
 public:
  Message(Conversation& conversation, std::string_view id, std::string_view role, json::Value info)
      : conversation_(conversation), id_(id), role_(role), created_(info["time"]["created"].numeral()) {
    // On a user's message "summary" is an unrelated object.
    if (role == "assistant" && info["summary"].is_true()) role_.clear();
    if (role_ == "assistant") conversation.model(info["modelID"].str(info["model"]["id"].str()));
    if (role_ == "user") add_words(info["text"].str());
    has_file_ = info["files"].size() > 0;
    for (const json::Value part : info["content"].items()) add(part);
  }

  void add(json::Value part) {
    const std::string_view type = part["type"].str();
    const bool is_said = type == "text" && !part["synthetic"].is_true() && !part["ignored"].is_true();
    if (role_ == "assistant") {
      if (is_said) conversation_.reply(part["text"].str());
      if (type == "tool") add_tool(part);
    } else if (role_ == "user") {
      if (is_said) add_words(part["text"].str());
      if (type == "file") has_file_ = true;
      if (type == "compaction") role_.clear();
      if (type == "subtask" ||
          (!is_said && part["text"].str() == "The following tool was executed by the user")) {
        role_ = "shell";
      }
    }
  }

  void finish(Reading& reading) {
    if (role_ == "shell") return conversation_.dismiss();
    if (role_ != "user" || (words_.empty() && !has_file_)) {
      if (!role_.empty() && !role_.ends_with("-switched") &&
          !is_one_of(role_, {"idle", "synthetic", "system", "user"})) {
        reading.note_unknown_entry();
      }
      return;
    }
    conversation_.prompt(id_, time_of(json::Document(created_).root()), words_);
    conversation_.correct(wire::opencode_signs::typed_text(words_));
    // A fork copies each message under a new id, and keeps its time.
    if (!created_.empty()) conversation_.alias("opencode:" + make_id({created_, digest_of(words_)}));
  }

 private:
  void add_words(std::string_view text) {
    for (text = trim(text); text.starts_with("[Attachment unavailable after migration:"); text = trim(text)) {
      text.remove_prefix(std::min(text.find('\n'), text.size()));
    }
    add_paragraph(words_, text);
  }

  void add_tool(json::Value part) {
    const std::string_view call = first_of(part, {"callID", "id"}).str();
    const json::Value state = part["state"];
    const std::string_view status = state["status"].str();
    if (status == "pending" || status == "streaming") return;  // The call's arguments are still incomplete.
    note_tool_call(conversation_, call, first_of(part, {"tool", "name"}).str(), state["input"]);
    if (status == "running") return;
    const json::Value exit = first_of(state, {"metadata", "structured"})["exit"];
    conversation_.outcome(call, status == "error" || exit.integer().value_or(0) != 0, output_of(state));
    add_dialog(call, state);
  }

  static std::string_view output_of(json::Value state) {
    if (const json::Value error = state["error"]) return error.str(error["message"].str());
    return state["output"].str(state["content"][0]["text"].str());
  }

  // A reason for refusing the call, or answers to its questions.
  void add_dialog(std::string_view call, json::Value state) {
    std::string typed(refusal_reason(state["error"].str(state["error"]["message"].str())));
    const json::Value answers = first_of(state, {"metadata", "structured"})["answers"];
    std::size_t at = 0;
    for (const json::Value question : state["input"]["questions"].items())
      add_paragraph(typed, typed_answer(answers[at++], question));
    if (typed.empty()) return;
    // A fork keeps times and the ids of calls, but not the ids of messages.
    const std::optional<Time> time = time_of(state["time"]["end"]);
    conversation_.interject(make_id({created_, call}), time ? time : time_of(json::Document(created_).root()),
                            typed);
  }

  Conversation& conversation_;
  std::string id_;
  std::string role_;  // Empty for a message that is passed over.
  std::string created_;
  std::string words_;
  bool has_file_ = false;
};

struct Tables {
  std::string_view sessions;
  std::string_view version;   // Changes when a row of session ?1 does.
  std::string_view messages;  // id, role, data
  std::string_view parts;     // Of message ?1.
};

constexpr Tables kVersion1{
    "SELECT id, directory, parent_id FROM session ORDER BY time_created, id",
    "SELECT count(*), total(time_updated) FROM message WHERE session_id = ?1 UNION ALL "
    "SELECT count(*), total(time_updated) FROM part WHERE session_id = ?1 UNION ALL "
    "SELECT 0, data FROM part WHERE message_id = "
    "(SELECT id FROM message WHERE session_id = ?1 ORDER BY time_created DESC, id DESC LIMIT 1)",
    "SELECT id, NULL, data FROM message WHERE session_id = ?1 ORDER BY time_created, id",
    "SELECT data FROM part WHERE message_id = ?1 ORDER BY id"};

constexpr Tables kVersion2{
    "SELECT id, directory, parent_id FROM session_v2 ORDER BY time_created, id",
    "SELECT count(*), total(time_updated) FROM session_message WHERE session_id = ?1 UNION ALL "
    "SELECT 0, data FROM (SELECT data FROM session_message WHERE session_id = ?1 ORDER BY seq DESC LIMIT 1)",
    "SELECT id, type, data FROM session_message WHERE session_id = ?1 ORDER BY seq", ""};

void read_tables(const Database& database, Reading& reading, const Tables& tables,
                 std::set<std::string>& seen) {
  Query versions = database.query(tables.version);
  Query messages = database.query(tables.messages);
  std::optional<Query> parts;
  if (!tables.parts.empty()) parts = database.query(tables.parts);
  json::Document document;
  for (Query sessions = database.query(tables.sessions); sessions.next();) {
    const std::string_view id = sessions.text(0);
    if (!sessions.text(2).empty() || seen.contains(std::string(id))) continue;  // A subagent, or migrated.
    const std::uint64_t version = versions.with(id).hash_rows();
    if (!messages.with(id).next()) continue;
    seen.emplace(id);
    if (reading.is_unchanged(id, version)) continue;

    Conversation conversation(reading, id);
    conversation.folder = sessions.text(1);
    do {
      const json::Value info = reading.parse_row(document, messages.text(2), "the messages");
      Message message(conversation, messages.text(0), parts ? info["role"].str("?") : messages.text(1), info);
      if (parts) {
        for (parts->with(messages.text(0)); parts->next();) {
          message.add(reading.parse_row(document, parts->text(0), "the parts"));
        }
      }
      message.finish(reading);
    } while (messages.next());
    conversation.finish(version);
  }
}

bool has_version_1(const Database& database) {
  return database.has_table("session") && database.has_table("message") && database.has_table("part");
}

// Version 1 has an unused session_message too, so that table alone proves nothing.
bool has_version_2(const Database& database) {
  return database.has_table("session_v2") && database.has_table("session_message");
}

void read_database(const Database& database, Reading& reading) {
  std::set<std::string> seen;
  if (has_version_2(database)) read_tables(database, reading, kVersion2, seen);
  if (has_version_1(database)) read_tables(database, reading, kVersion1, seen);
  // Sessions without a single message: the messages have likely moved to another table.
  for (const std::string_view table : {"session", "session_v2"}) {
    if (seen.empty() && database.has_table(table) &&
        database
            .query(fmt::format("SELECT 1 FROM {} WHERE parent_id IS NULL AND time_updated > time_created",
                               table))
            .next()) {
      reading.note_unknown_entry();
    }
  }
}

// From storage/session/<project>/<session>.json.
Path storage_of(const Path& session) { return session.parent_path().parent_path().parent_path(); }

std::vector<Path> json_files_in(const Path& folder) {
  std::vector<Path> files;
  for (const std::string& name : list_directory(folder)) {
    if (name.ends_with(".json")) files.push_back(folder / name);
  }
  return files;
}

json::Document parse_file(const Path& file, Reading& reading) {
  json::Document document(read_file_if_exists(file).value_or("{}"));
  if (!document.ok()) reading.warn({.file = file.string(), .cause = "skipped: " + document.problem().cause});
  return document;
}

void read_session_file(Entries& entries, Reading& reading) {
  const json::Value session = entries.next();
  const std::string_view id = session["id"].str();
  if (!session["parentID"].str().empty() || contains(id, "/")) return;
  const Path storage = storage_of(reading.origin());
  if (!stamp_of(storage / "message") && reading.file().standing == Standing::kNamed) {
    throw Error("this is an OpenCode session without its messages, which are separate files",
                "name the whole storage folder, unpacked");
  }

  std::vector<std::pair<std::string, json::Document>> messages;
  for (const Path& file : json_files_in(storage / "message" / id)) {
    messages.emplace_back(file.stem().string(), parse_file(file, reading));
  }
  std::ranges::stable_sort(
      messages, {}, [](const auto& message) { return message.second.root()["time"]["created"].number(); });

  Conversation conversation(reading, id);
  conversation.folder = session["directory"].str();
  if (conversation.folder.empty()) {
    // Old sessions name only their project. The project "global" has the root as its worktree.
    const std::string project = Path(reading.origin()).parent_path().filename().string();
    const std::string name = fmt::format("{}.json", name_in(session["projectID"].str(project)));
    const json::Document about(read_sidecar(storage / "project" / name));
    if (about.root()["worktree"].str() != "/") conversation.folder = about.root()["worktree"].str();
  }
  for (const auto& [message_id, info] : messages) {
    Message message(conversation, message_id, info.root()["role"].str("?"), info.root());
    for (const Path& file : json_files_in(storage / "part" / message_id))
      message.add(parse_file(file, reading).root());
    message.finish(reading);
  }
  conversation.finish();
}

// A session grows by new messages, and by the parts of its last one.
std::uint64_t companions(const std::string& path) {
  if (!name_in(path).starts_with("ses_") || !path.ends_with(".json")) return 0;
  try {
    const Path storage = storage_of(path);
    const std::vector<std::string> messages = list_directory(storage / "message" / Path(path).stem());
    std::uint64_t digest = messages.size();
    if (messages.empty()) return digest;
    for (const Path& part : json_files_in(storage / "part" / Path(messages.back()).stem())) {
      const Stamp stamp = stamp_of(part).value_or(Stamp());
      digest = hash(fmt::format("{} {}", stamp.size, stamp.modified), digest);
    }
    return digest;
  } catch (const SystemError&) {
    return 0;  // The error is reported when the session is read.
  }
}

}  // namespace

extern constexpr Source kSource{
    .name = "opencode",
    .places = places,
    .json = {[](json::Value entry) {
               return entry["id"].str().starts_with("ses_") && entry["time"].is_object();
             },
             read_session_file},
    .database = {[](const Database& database) { return has_version_1(database) || has_version_2(database); },
                 read_database},
    .companions = companions,
    .goes_by_wording = true};

}  // namespace om::parse::opencode
