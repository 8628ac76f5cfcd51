#include "tools/om-parse/sources/cline_tasks.h"

#include "tools/om-parse/messages.h"
#include "tools/om-parse/places.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/turn_names.h"

namespace om::parse::cline_tasks {
namespace {

constexpr std::string_view kMessagesFile = "ui_messages.json";

struct Message {
  std::string kind;
  bool is_ask = false;  // The agent waited for the person to answer this message.
  Time time;
  std::string text;
  std::string model;
};

// Each request to the model ends with a description of the environment.
std::string_view environment_in(std::string_view request) {
  return request.substr(std::min(request.rfind("<environment_details>"), request.size()));
}

std::string_view folder_in(std::string_view environment) {
  return between(environment, "# Current Working Directory (", ") Files")
      .value_or(between(environment, "# Current Workspace Directory (", ") Files").value_or(""));
}

// A request starts with the result of the call before it.
bool tells_of_failure(std::string_view request) {
  const std::string_view result = request.substr(0, request.find("\nOutput:"));
  const std::string_view code = text_after(result, "Exit code: ");
  return (!code.empty() && is_digit(code.front()) && code.front() != '0') ||
         starts_with_any(text_after(result, "] Result:"),
                         {"The user denied this operation", R"({"status":"denied")",
                          "The tool execution failed", "Command failed with exit code"});
}

class Task {
 public:
  explicit Task(Reading& reading)
      : reading_(reading), path_(Path(reading.origin()).parent_path()), conversation_(reading) {}

  // A call's outcome, the folder and the model are only found in later messages, so all are collected first.
  void add(json::Value entry) {
    if (!recognises(entry)) return reading_.note_unknown_entry();
    const std::string_view kind = entry[entry["type"].str()].str();
    if (entry["partial"].is_true() || is_one_of(kind, {"reasoning", "command_output"})) return;
    Message message{std::string(kind), entry["type"].str() == "ask", time_of(entry["ts"]).value_or(Time()),
                    std::string(entry["text"].str()), std::string(entry["modelInfo"]["modelId"].str())};
    if (!messages_.empty())
      message.time = std::max(message.time, messages_.back().time + std::chrono::milliseconds(1));
    if (kind == "api_req_started") {
      const json::Document details(std::exchange(message.text, {}));
      const std::string_view request = details.root()["request"].str();
      if (conversation_.folder.empty()) conversation_.folder = folder_in(environment_in(request));
      message.model = between(environment_in(request), "<model>", "</model>").value_or(message.model);
      if (tells_of_failure(request)) {
        message.kind = "failed_request";
        message.text = text_before(text_after(request, "\nOutput:"), "<environment_details>");
      }
    } else if (kind == "tool") {
      const json::Document call(std::exchange(message.text, {}));
      const std::string_view tool = call.root()["tool"].str();
      is_subtask_ = is_subtask_ || tool == "finishTask";
      if (is_one_of(tool, {"editedExistingFile", "newFileCreated", "fileDeleted", "appliedDiff",
                           "insertContent", "searchAndReplace"})) {
        message.text = call.root()["path"].str();
      } else if (tool == "updateTodoList") {
        message.kind = "todos";
        message.text = call.root()["todos"].dump();
      }
    }
    messages_.push_back(std::move(message));
  }

  void finish() {
    if (messages_.empty()) return;
    const bool is_in_place = name_in(reading_.origin()) == kMessagesFile;
    conversation_.id = is_in_place ? path_.filename().string() : format_time(messages_.front().time);
    if (is_in_place) read_sidecars();
    for (std::size_t at = 0; at < messages_.size(); ++at) tell(std::span(messages_).subspan(at));
    conversation_.finish();
  }

 private:
  void read_sidecars() {
    std::string& folder = conversation_.folder;
    const json::Document item(read_sidecar(path_ / "history_item.json"));
    is_subtask_ = is_subtask_ || item.root()["parentTaskId"];
    folder = item.root()["workspace"].str(folder);
    if (!folder.empty()) return;
    const json::Document history(read_sidecar(path_.parent_path().parent_path() / "state/taskHistory.json"));
    for (const json::Value task : history.root().items()) {
      if (task["id"].str() == conversation_.id) folder = task["cwdOnTaskInitialization"].str();
    }
    if (!folder.empty()) return;
    const json::Document requests(read_sidecar(path_ / "api_conversation_history.json"));
    folder = folder_in(environment_in(text_of(requests.root()[0]["content"])));
  }

  // Handles the first of `messages`.
  void tell(std::span<const Message> messages) {
    const auto& [kind, is_ask, time, text, model] = messages.front();
    const std::string id = make_id({format_time(messages_.front().time), format_time(time)});
    if (kind == "task" || (kind == "text" && !has_begun_)) {
      // Another task's model writes the first message of a subtask.
      is_subtask_ ? conversation_.dismiss() : prompt(id, time, text);
    } else if (kind == "user_feedback") {
      if (!options_.typed(text).empty()) prompt(id, time, text);
      options_ = {};
    } else if (kind == "text" || kind == "completion_result") {
      conversation_.reply(text.substr(0, text.rfind("HAS_CHANGES")));
    } else if (is_one_of(kind, {"followup", "plan_mode_respond", "plan_mode_response", "act_mode_respond"})) {
      ask(text);
    } else if (kind == "command") {
      conversation_.command(id, text.substr(0, text.rfind("REQ_APP")));
      const std::optional<std::string_view> failure = failure_of(messages);
      conversation_.outcome(id, failure.has_value(), failure.value_or(""));
    } else if (kind == "task_progress" || (kind == "todos" && !failure_of(messages))) {
      auto plan = kind == "todos" ? read_plan(json::Document(text).root()) : read_checklist(text);
      if (plan) conversation_.plan("", std::move(*plan));
    } else if (kind == "tool" && !failure_of(messages)) {
      conversation_.edit(id, text);
      conversation_.outcome(id, false);
    }
    has_begun_ = has_begun_ || is_one_of(kind, {"task", "text", "api_req_started"});
    conversation_.model(model);
  }

  void prompt(const std::string& id, Time time, std::string_view text) {
    note_input(conversation_, id, time, text);
    conversation_.alias("task:" + id);  // A file that was moved may be taken for another fork's.
    conversation_.alias(names_.next(conversation_.id, text));  // Cline can convert a task to a session.
  }

  // Early versions have plain text, and later ones JSON with options.
  void ask(std::string_view text) {
    const json::Document question(text);
    const json::Value root = question.root();
    conversation_.reply(root.is_object() ? first_of(root, {"question", "response"}).str() : text);
    options_.offer(first_of(root, {"options", "suggest"}));
  }

  // Returns the call's output if it failed. Typing in place of pressing the button that approves a call
  // refuses it.
  static std::optional<std::string_view> failure_of(std::span<const Message> from_call) {
    if (from_call.size() > 1 && from_call[0].is_ask && from_call[1].kind == "user_feedback") return "";
    for (const Message& later : from_call.subspan(1)) {
      if (is_one_of(later.kind, {"failed_request", "diff_error"})) return later.text;
      if (is_one_of(later.kind, {"api_req_started", "command", "tool", "todos"})) break;
    }
    return std::nullopt;
  }

  Reading& reading_;
  Path path_;
  Conversation conversation_;
  std::vector<Message> messages_;
  TurnNames names_;
  Options options_;
  bool is_subtask_ = false;
  bool has_begun_ = false;
};

}  // namespace

std::vector<Place> places(std::string_view extension) {
  std::vector<Place> all;
  for (const Path& user : vscode_folders()) add_places(all, user / "globalStorage" / extension);
  return all;
}

void add_places(std::vector<Place>& places, const Path& folder) {
  add_in_each(places, folder / "tasks", kMessagesFile);
}

bool recognises(json::Value message) {
  const std::string_view type = message["type"].str();
  return (type == "say" || type == "ask") && message[type].is_string() && message["ts"].is_number();
}

void read(Entries& entries, Reading& reading) { read_from(entries.next(), entries, reading); }

void read_from(json::Value first, Entries& entries, Reading& reading) {
  Task task(reading);
  for (json::Value entry = first; entry; entry = entries.next()) task.add(entry);
  task.finish();
}

}  // namespace om::parse::cline_tasks
