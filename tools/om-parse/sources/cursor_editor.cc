// Cursor's editor: key-value tables of JSON, one database for all workspaces and one for each.
//
// A chat is a list of "bubbles". The oldest chats are in a workspace's database. Later ones, "composers", are
// in the global one: at first with their bubbles inline, now with a row for each.
#include <fmt/core.h>

#include "common/base/os/files.h"
#include "common/base/text/percent.h"
#include "common/base/util/hash.h"
#include "tools/om-parse/database.h"
#include "tools/om-parse/sources/cursor.h"
#include "tools/om-parse/tool_calls.h"

namespace om::parse::cursor {
namespace {

constexpr std::string_view kValueOfKey = "SELECT value FROM cursorDiskKV WHERE key = ?1";
// Selects the keys that start with ?1 and a colon. A range uses the index; the table can hold gigabytes.
constexpr std::string_view kUnderKey = "FROM cursorDiskKV WHERE key > ?1 || ':' AND key < ?1 || ';'";

json::Document item_of(const Database& database, std::string_view key) {
  if (!database.has_table("ItemTable")) return {};
  Query item = database.query("SELECT value FROM ItemTable WHERE key = ?1");
  return item.with(key).next() ? json::Document(item.text(0)) : json::Document();
}

std::string folder_of_workspace(const Path& workspace) {
  const json::Document document(read_sidecar(workspace / "workspace.json"));
  std::string_view url = document.root()["folder"].str();
  return consume(url, "file://") ? percent_decode(url) : "";
}

// Which folder each composer belongs to, as the workspaces list them.
std::map<std::string, std::string> composer_folders(const Path& workspaces) {
  std::map<std::string, std::string> folders;
  for (const std::string& name : list_directory(workspaces)) {
    try {
      const json::Document list =
          item_of(Database((workspaces / name / "state.vscdb").string()), "composer.composerData");
      const std::string folder = folder_of_workspace(workspaces / name);
      for (const json::Value composer : list.root()["allComposers"].items()) {
        folders.emplace(composer["composerId"].str(), folder);
      }
    } catch (const Error&) {
      continue;  // The error is reported when that database is read.
    }
  }
  return folders;
}

class Chat {
 public:
  Chat(Reading& reading, std::string_view id, std::string folder, std::optional<Time> time,
       std::string_view model)
      : conversation_(reading, id), reading_(reading), time_(time), model_(model) {
    conversation_.folder = std::move(folder);
  }

  // `type` is 1 or "user", 2 or "ai".
  void add(std::string_view id, json::Value type, json::Value bubble) {
    const auto time = time_of(first_of(bubble, {"createdAt", "timestamp"}));
    if (time || time_) time_ = time ? *time : *time_ + std::chrono::milliseconds(1);
    std::string_view text = trim(bubble["text"].str());
    if (text.empty()) text = trim(bubble["rawText"].str());

    if (type.integer() == 1 || type.str() == "user") {
      // The reply to a missing prompt must not be added to the previous turn.
      if (!bubble) return conversation_.dismiss();
      if (text.empty() && bubble["images"].size() == 0) return reading_.note_unknown_entry();
      conversation_.folder = bubble["workspaceProjectDir"].str(conversation_.folder);
      const std::string name = names_.next(conversation_.id, text);
      conversation_.prompt(id.empty() ? name : id, time_, text);
      conversation_.alias(name);
      conversation_.correct(bubble["isSimulatedMsg"].is_true() ? wire::TypedText() : typed_text(text));
    } else if (type.integer() == 2 || type.str() == "ai") {
      conversation_.model(bubble["modelInfo"]["modelName"].str(bubble["modelType"].str(model_)));
      conversation_.reply(text);
      add_tool(id, bubble["toolFormerData"]);
      add_answers(id, bubble["toolFormerData"]);
    } else {
      reading_.note_unknown_entry();
    }
  }

  void finish(std::uint64_t version = 0) { conversation_.finish(version); }

 private:
  void add_tool(std::string_view call, json::Value tool) {
    const std::string_view status = tool["status"].str();
    if (!is_noted_tool(tool["name"].str()) || status == "loading") return;
    const bool has_arguments = tool["rawArgs"].str().size() > 2;
    const json::Document result(tool["result"].str());
    if (std::optional<PlanChange> plan = read_plan(result.root()["finalTodos"]))
      return conversation_.plan("", std::move(*plan));
    note_tool_call(conversation_, call, tool["name"].str(), tool[has_arguments ? "rawArgs" : "params"]);
    const bool failed = first_of(result.root(), {"exitCodeV2", "exitCode"}).integer().value_or(0) != 0;
    conversation_.outcome(call, failed || status == "error" || status == "cancelled",
                          result.root()["output"].str());
  }

  // Options that were picked are listed by their ids, apart from what was typed.
  void add_answers(std::string_view bubble_id, json::Value tool) {
    if (tool["name"].str() != "ask_question") return;
    const json::Document result(tool["result"].str());
    std::string typed;
    for (const json::Value answer : result.root()["answers"].items())
      add_paragraph(typed, answer["freeformText"].str());
    if (!typed.empty()) conversation_.interject(bubble_id, time_, typed);
  }

  Conversation conversation_;
  Reading& reading_;
  TurnNames names_{kNamePrefix};
  std::optional<Time> time_;
  std::string model_;
};

void read_tabs(const Database& database, Reading& reading) {
  const json::Document data = item_of(database, "workbench.panel.aichat.view.aichat.chatdata");
  for (const json::Value tab : data.root()["tabs"].items()) {
    Chat chat(reading, tab["tabId"].str(), folder_of_workspace(Path(reading.origin()).parent_path()),
              time_of(tab["lastSendTime"]), "");
    // A tab that was never used holds one blank bubble.
    for (const json::Value bubble : tab["bubbles"].items()) {
      if (tab["bubbles"].size() > 1 || !bubble["text"].str().empty())
        chat.add(bubble["id"].str(), bubble["type"], bubble);
    }
    chat.finish();
  }
}

class Composers {
 public:
  Composers(const Database& database, Reading& reading)
      : database_(database),
        reading_(reading),
        workspaces_(Path(reading.origin()).parent_path().parent_path() / "workspaceStorage"),
        values_(database.query(kValueOfKey)),
        bubble_rows_(database.query(fmt::format("SELECT count(*), total(rowid) {}", kUnderKey))) {
    if (database.has_table("composerHeaders")) {
      headers_ = database.query(fmt::format("SELECT {}, {} FROM composerHeaders WHERE composerId = ?1",
                                            database.column_or_null("composerHeaders", "isSubagent"),
                                            database.column_or_null("composerHeaders", "workspaceId")));
    }
  }

  void read() {
    Query rows = database_.query(fmt::format("SELECT key, value {}", kUnderKey));
    json::Document composer;
    bool has_composers = false;
    for (rows.with("composerData"); rows.next(); has_composers = true) {
      if (rows.text(1).empty()) continue;
      const std::string_view id = rows.text(0).substr(rows.text(0).find(':') + 1);
      read_composer(id, reading_.parse_row(composer, rows.text(1), "cursorDiskKV"), hash(rows.text(1)));
    }
    Query content = database_.query(has_composers ? fmt::format("SELECT 1 {}", kUnderKey)
                                                  : "SELECT ?1 FROM cursorDiskKV");
    if (content.with("bubbleId").next()) reading_.note_unknown_entry();
  }

 private:
  void read_composer(std::string_view id, json::Value composer, std::uint64_t version) {
    const bool has_header = headers_ && headers_->with(id).next();
    if ((has_header && headers_->integer(0) != 0) || composer["subagentInfo"] ||
        composer["isSubagent"].is_true()) {
      return reading_.understood();
    }
    const json::Value listed = composer["fullConversationHeadersOnly"];
    const json::Value inline_bubbles = composer["conversation"];
    if (!listed.exists() && !inline_bubbles.exists()) reading_.note_unknown_entry();
    if (listed.size() + inline_bubbles.size() == 0) return;

    // A row that is replaced gets a new rowid; the last bubble may also grow where it is.
    version += bubble_rows_.with(fmt::format("bubbleId:{}", id)).hash_rows();
    version += hash(bubble_text(id, listed[listed.size() - 1]));
    if (reading_.is_unchanged(id, version)) return;

    Chat chat(reading_, id, folder_of(id, has_header ? headers_->text(1) : ""),
              time_of(composer["createdAt"]), composer["modelConfig"]["modelName"].str());
    if (listed.size() == 0) {
      for (const json::Value bubble : inline_bubbles.items())
        chat.add(bubble["bubbleId"].str(), bubble["type"], bubble);
    }
    json::Document row;
    for (const json::Value header : listed.items()) {
      const std::string_view text = bubble_text(id, header);
      const json::Value bubble = text.empty() ? json::Value() : reading_.parse_row(row, text, "cursorDiskKV");
      chat.add(header["bubbleId"].str(), header["type"] ? header["type"] : bubble["type"], bubble);
    }
    chat.finish(version);
  }

  std::string_view bubble_text(std::string_view composer, json::Value header) {
    return values_.with(fmt::format("bubbleId:{}:{}", composer, header["bubbleId"].str())).next()
               ? values_.text(0)
               : "";
  }

  std::string folder_of(std::string_view composer, std::string_view workspace) {
    std::string folder = workspace.empty() ? "" : folder_of_workspace(workspaces_ / name_in(workspace));
    if (!folder.empty()) return folder;
    if (!folders_) folders_ = composer_folders(workspaces_);
    return (*folders_)[std::string(composer)];
  }

  const Database& database_;
  Reading& reading_;
  Path workspaces_;
  Query values_;
  Query bubble_rows_;
  std::optional<Query> headers_;
  std::optional<std::map<std::string, std::string>> folders_;
};

}  // namespace

bool is_editor_database(const Database& database) {
  return database.has_table("cursorDiskKV") || database.has_table("ItemTable");
}

void read_editor_database(const Database& database, Reading& reading) {
  read_tabs(database, reading);
  if (database.has_table("cursorDiskKV")) Composers(database, reading).read();
}

bool editor_has(const Reading& reading, std::string_view chat) {
  return std::ranges::any_of(reading.run().files, [&](const Found& file) {
    if (!file.path.ends_with("globalStorage/state.vscdb")) return false;
    try {
      const Database database(file.path);
      Query value = database.query(kValueOfKey);
      if (!value.with(fmt::format("composerData:{}", chat)).next()) return false;
      return json::Document(value.text(0)).root()["conversation"].size() > 0 ||
             database.query(fmt::format("SELECT 1 {}", kUnderKey))
                 .with(fmt::format("bubbleId:{}", chat))
                 .next();
    } catch (const Error&) {
      return false;
    }
  });
}

}  // namespace om::parse::cursor
