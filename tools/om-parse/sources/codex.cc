// Codex: a "rollout" for each thread, in four shapes.
//
// The oldest is one document of items, the next a log of bare items; in both, the context that the client
// injects looks like a prompt and has to be filtered out. The two newer logs wrap each line in an envelope
// and hold every message twice, as an item and as an event. There we read the events, which are never
// context.
#include <map>
#include <utility>

#include "common/wire/injected.h"
#include "tools/om-parse/answers.h"
#include "tools/om-parse/sources/codex_script.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/tool_calls.h"
#include "tools/om-parse/tool_output.h"

namespace om::parse::codex {
namespace {

namespace signs = wire::codex_signs;

bool wants(std::string_view path) { return path.ends_with('/') || contains(name_in(path), ".json"); }

std::vector<Place> places(const Store& /*store*/) {
  const Path home = folder_from("CODEX_HOME", ".codex");
  return {{home / "sessions", wants}, {home / "archived_sessions", wants}};
}

bool is_bare_header(json::Value entry) {
  return !entry["type"] && entry["id"] && entry["timestamp"] &&
         (entry["instructions"].exists() || entry["git"]);
}

bool recognises(json::Value entry) {
  if (entry["payload"].is_object()) {
    return is_one_of(entry["type"].str(), {"session_meta", "response_item", "event_msg", "turn_context"});
  }
  return (entry["session"].is_object() && entry["items"].is_array()) || is_bare_header(entry) ||
         entry["record_type"].str() == "state";
}

bool is_context(std::string_view part) {
  return part.starts_with(signs::kInstructions) || starts_with_element(part, signs::kContext);
}

bool closes_turn(std::string_view part) { return starts_with_element(part, signs::kEndings); }

// The state that is needed to resume reading at a prompt.
struct State {
  std::string thread;
  std::string branch;                  // Tells the files of a reverted thread apart.
  std::vector<std::string> ancestors;  // Threads that a fork copied its first turns from.
  std::optional<Time> began;
  std::string folder;
  std::string repo;
  // Where the file names the git branch. A checkpoint is never redacted, so it must not hold the name.
  std::uint64_t git_branch_at = 0;
  std::size_t git_branch_size = 0;
  std::string model;
  std::string task;  // The client's id for the turn that is about to start.
  std::int64_t prompts = 0;
  bool unattended = false;
  bool is_copy = false;  // The turns are another agent's, which /import has copied in.

  explicit State(std::string_view text) {
    const json::Document document(text);
    const json::Value saved = document.root();
    thread = saved["thread"].str();
    branch = saved["branch"].str();
    for (const json::Value ancestor : saved["ancestors"].items()) ancestors.emplace_back(ancestor.str());
    began = time_of(saved["began"]);
    folder = saved["folder"].str();
    repo = saved["repo"].str();
    git_branch_at = static_cast<std::uint64_t>(saved["git_branch_at"].integer().value_or(0));
    git_branch_size =
        std::min(static_cast<std::size_t>(saved["git_branch_size"].integer().value_or(0)), 4 * kKiB);
    model = saved["model"].str();
    task = saved["task"].str();
    prompts = saved["prompts"].integer().value_or(0);
    unattended = saved["unattended"].is_true();
    is_copy = saved["copy"].is_true();
  }

  std::string save() const {
    json::Writer out;
    out.begin_object().field("thread", thread).optional_field("branch", branch);
    write_texts(out, "ancestors", ancestors);
    write_time(out, "began", began);
    out.optional_field("folder", folder).optional_field("repo", repo).optional_field("model", model);
    out.field("git_branch_at", git_branch_at).field("git_branch_size", git_branch_size);
    out.optional_field("task", task).field("prompts", prompts).field("unattended", unattended);
    if (is_copy) out.field("copy", true);
    return out.end_object().take();
  }
};

class Reader {
 public:
  Reader(Entries& entries, Reading& reading)
      : entries_(entries), reading_(reading), conversation_(reading), state_(reading.resumed_state()) {
    if (state_.git_branch_size != 0)
      git_branch_ =
          File::open_to_read(reading.file().path).read_at(state_.git_branch_at, state_.git_branch_size);
  }

  void run() {
    for (json::Value entry; !is_subagent_ && (entry = entries_.next_outline());) {
      time_ = time_of(entry["timestamp"]);
      if (entry["payload"]) {
        read_envelope(entry);
      } else if (entry["items"].is_array()) {
        read_document(entries_.whole());
      } else if (is_bare_header(entry)) {
        read_header(entry);
      } else if (!entry["record_type"]) {
        read_bare_item(entries_.whole());
      }
    }
    conversation_.finish();
  }

 private:
  void read_document(json::Value document) {
    is_document_ = true;
    read_header(document["session"]);
    for (const json::Value item : document["items"].items()) read_bare_item(item);
  }

  void read_header(json::Value header) {
    // A later header belongs to the thread that this one was forked from.
    if (!state_.thread.empty()) {
      if (state_.ancestors.size() < 16) state_.ancestors.emplace_back(header["id"].str());
      return;
    }
    state_.thread = header["id"].str();
    state_.branch = header["history_base"]["end_ordinal_exclusive"].numeral();
    state_.began = time_ ? time_ : time_of(header["timestamp"]);
    state_.folder = header["cwd"].str();
    conversation_.note_folder(state_.folder);
    state_.repo = normalise_remote(header["git"]["repository_url"].str());
    note_git_branch(header["git"]["branch"].str());
    state_.unattended = header["source"].str() == "exec" || header["originator"].str() == "codex_exec";
    is_subagent_ = header["source"]["subagent"].exists() || header["thread_source"].str() == "subagent";
    if (is_subagent_) reading_.understood();
  }

  void note_git_branch(std::string_view name) {
    git_branch_ = name;
    const std::size_t at = entries_.text().find(name);
    const bool is_verbatim = at != std::string_view::npos;
    state_.git_branch_at = is_verbatim ? entries_.position().offset + at : 0;
    state_.git_branch_size = is_verbatim ? name.size() : 0;
  }

  void read_envelope(json::Value entry) {
    const std::string_view type = entry["type"].str();
    const json::Value payload = entry["payload"];
    if (type == "session_meta") {
      read_header(payload);
    } else if (type == "turn_context") {
      read_turn_context(payload);
    } else if (type == "event_msg") {
      read_event(payload);
    } else if (type == "response_item") {
      read_logged_item(payload);
    } else if (type == "item") {
      read_bare_item(entries_.whole()["payload"]["item"]);
    } else if (!is_one_of(type, {"compacted", "world_state", "token_usage_record"})) {
      reading_.note_unknown_entry();
    }
  }

  // Some versions write it before the prompt, some after.
  void read_turn_context(json::Value context) {
    state_.folder = context["cwd"].str(state_.folder);
    state_.model = context["model"].str(state_.model);
    if (const std::string_view task = context["turn_id"].str(); task != open_task_) {
      const bool follows_prompt = conversation_.awaits_reply() && open_task_.empty() && state_.task.empty();
      start_task(task);
      if (follows_prompt) name_task();
    }
  }

  void start_task(std::string_view task) {
    state_.task = task;
    state_.is_copy = task.starts_with("external-import-turn-");
  }

  void read_event(json::Value event) {
    const std::string_view type = event["type"].str();
    if (type == "task_started") {
      start_task(event["turn_id"].str());
    } else if (type == "user_message") {
      event = entries_.whole()["payload"];
      read_prompt(event["message"], event["images"].size() + event["local_images"].size() > 0);
    } else if (type == "agent_message") {
      reply(entries_.whole()["payload"]["message"]);
    } else if (type == "item_completed") {
      read_completed_item(event["item"]);
    } else if (type == "exec_command_end" || type == "patch_apply_end") {
      const bool failed = event["exit_code"].integer().value_or(0) != 0 || event["success"].is_false();
      if (failed) event = entries_.whole()["payload"];
      note_outcome(event["call_id"].str(), failed, event["aggregated_output"].str(event["stderr"].str()));
    } else if (type == "turn_aborted" || type == "entered_review_mode") {
      conversation_.dismiss();
    }
  }

  void read_completed_item(json::Value item) {
    if (!is_one_of(item["type"].str(),
                   {"UserMessage", "AgentMessage", "Plan", "CommandExecution", "FileChange"}))
      return;
    item = entries_.whole()["payload"]["item"];
    const std::string_view type = item["type"].str();
    const std::string_view id = item["id"].str();
    if (type == "UserMessage") {
      if (read_prompt(item["content"], item["content"].size() > 0)) conversation_.alias(id);
    } else if (type == "AgentMessage") {
      reply(item["content"]);
      conversation_.alias(id);
    } else if (type == "Plan") {
      reply(item["text"]);
    } else if (item["source"].str() == "user_shell") {
      conversation_.dismiss();
    } else {
      if (type == "CommandExecution") note_tool_call(conversation_, id, "shell", item);
      for (const json::Member change : item["changes"].members()) conversation_.edit(id, change.name);
      const bool failed = item["exit_code"].integer().value_or(0) != 0 ||
                          is_one_of(item["status"].str(), {"failed", "declined"});
      note_outcome(id, failed, item["aggregated_output"].str());
    }
  }

  void note_outcome(std::string_view call, bool failed, std::string_view output) {
    conversation_.outcome(call, failed, output);
    // Only the header names a branch.
    if (const std::string_view branch = branch_after(conversation_.command_of(call), output);
        !branch.empty()) {
      note_git_branch(branch);
      conversation_.switch_branch(branch);
    }
  }

  // Reads an item of the two newer shapes, whose text is also logged as an event.
  void read_logged_item(json::Value item) {
    const std::string_view role = item["role"].str();
    if (role == "assistant") {
      reading_
          .note_unknown_entry();  // Unless some prompt is understood, the events have changed their shape.
    } else if (role == "user") {
      for (const json::Value part : entries_.whole()["payload"]["content"].items()) {
        if (closes_turn(trim(part["text"].str()))) conversation_.dismiss();
      }
    } else if (item["name"].str() == "request_user_input") {
      question_call_ = item["call_id"].str();
      questions_ = entries_.whole()["payload"]["arguments"].str();
    } else if (!question_call_.empty() && item["call_id"].str() == question_call_) {
      read_answers(entries_.whole()["payload"]["output"]);
    } else if (is_noted_tool(item["name"].str()) || item["action"] || item["name"].str() == "write_stdin" ||
               conversation_.awaits_outcome(command_call(item["call_id"].str()))) {
      read_tool_item(entries_.whole()["payload"]);
    }
  }

  void read_answers(json::Value output) {
    const json::Document questions(questions_);
    const json::Document result(output.str(output[0]["text"].str()));
    std::string typed;
    for (const json::Value question : questions.root()["questions"].items()) {
      if (first_of(question, {"isSecret", "is_secret"}).is_true()) continue;
      add_paragraph(typed, typed_answer(result.root()["answers"][question["id"].str()]["answers"], question));
    }
    const std::string call = std::exchange(question_call_, {});
    if (!typed.empty()) conversation_.interject(call, time_, typed);
  }

  void read_bare_item(json::Value item) {
    const std::string_view role = item["role"].str();
    if (role == "user") {
      const auto is_image = [](json::Value part) { return part["type"].str() == "input_image"; };
      read_prompt(item["content"], std::ranges::any_of(item["content"].items(), is_image));
    } else if (role == "assistant") {
      reply(item["content"]);
      conversation_.alias(item["id"].str());
    } else if (item["type"]) {
      read_tool_item(item);
    } else {
      reading_.note_unknown_entry();
    }
  }

  void read_tool_item(json::Value item) {
    const std::string_view call = item["call_id"].str();
    if (item["type"].str().ends_with("_output")) {
      read_output(command_call(call), item["output"].str(item["output"][0]["text"].str()));
    } else if (item["name"].str() == "write_stdin") {
      const json::Document arguments(item["arguments"].str());
      const auto process = running_.find(std::string(arguments.root()["session_id"].numeral()));
      if (process != running_.end()) running_[std::string(call)] = process->second;
    } else if (item["type"].str() == "local_shell_call") {
      note_tool_call(conversation_, call, "shell", item["action"]);
    } else {
      note_tool_call(conversation_, call, item["name"].str(), first_of(item, {"arguments", "input"}));
      for (const std::string& plan :
           arguments_of_calls(item["name"].str() == "exec" ? item["input"].str() : "", "tools.update_plan"))
        note_tool_call(conversation_, "", "update_plan", json::Document(plan).root());
    }
  }

  // A slow command returns before it has ended, and its exit code is in the output of a later write_stdin.
  void read_output(const std::string& call, std::string_view output) {
    if (const auto process = between(output.substr(0, 400), "\nProcess running with session ID ", "\n"))
      running_[std::string(*process)] = call;
    note_outcome(call, reports_failure(output), output);
  }

  std::string command_call(std::string_view call) const {
    const auto started = running_.find(std::string(call));
    return started == running_.end() ? std::string(call) : started->second;
  }

  void reply(json::Value content) {
    if (state_.is_copy) return;
    conversation_.model(state_.model);
    conversation_.reply(content.str());
    for (const json::Value part : content.items()) conversation_.reply(part["text"].str());
  }

  // Returns whether a turn began.
  bool read_prompt(json::Value content, bool has_attachment) {
    std::string text;
    bool injected = false;
    const auto add = [&](std::string_view part) {
      part = trim(part);
      if (closes_turn(part)) {
        conversation_.dismiss();
      } else if (is_context(part)) {
        note_folder(part);
      } else {
        signs::take_editor_context(part);
        return add_paragraph(text, part);
      }
      injected = true;
    };
    add(content.str());
    for (const json::Value part : content.items()) add(part["text"].str());
    if (text.empty() && (injected || !has_attachment)) return false;
    open_turn(text);
    return true;
  }

  void note_folder(std::string_view context) {
    if (!context.starts_with("<environment_context>")) return;
    auto folder = between(context, "<cwd>", "</cwd>");
    if (!folder) folder = between(context, "Current working directory: ", "\n");
    if (folder) state_.folder = trim(*folder);
  }

  // Only the newest shape gives messages ids, and a rollout can be migrated to it. So a turn's id is made
  // from its thread, its position in the thread and its words.
  void open_turn(const std::string& text) {
    if (!is_document_) reading_.mark_turn(entries_, state_.save());
    const std::int64_t place = state_.prompts;
    words_ = digest_of(text);
    conversation_.id = state_.thread;
    conversation_.folder = state_.folder;
    conversation_.repo = state_.repo;
    conversation_.branch = git_branch_;
    running_.clear();
    conversation_.unattended = state_.unattended;
    std::optional<Time> time = time_;
    if (!time && state_.began) time = *state_.began + std::chrono::milliseconds(state_.prompts);
    conversation_.prompt(make_id({state_.thread, state_.branch, std::to_string(place), words_}), time, text);
    ++state_.prompts;
    // An imported turn is read from its own agent's files. The copy has lost its id, its date and whether a
    // script sent it, so it would be stored twice, and would come back after it was forgotten.
    const wire::TypedText typed =
        state_.is_copy ? wire::TypedText{.is_automatic = true} : signs::typed_text(text);
    conversation_.correct(typed);
    const std::string captured = wire::without_client_blocks(typed.text).text;
    captured_words_ = captured.empty() || captured == text ? words_ : digest_of(captured);

    for (const std::string& words : {words_, captured_words_})
      conversation_.alias(wire::codex_place_alias(state_.thread, state_.branch, place, words));
    // A fork stamps what it copies with the time of its own header.
    if (time && state_.began && *time - *state_.began < std::chrono::seconds(2)) {
      for (const std::string& ancestor : state_.ancestors) {
        conversation_.alias(wire::codex_place_alias(ancestor, "", place, words_));
      }
    }
    name_task();
  }

  void name_task() {
    open_task_ = std::exchange(state_.task, {});
    if (!is_unique_id(open_task_)) return;
    for (const std::string& words : {words_, captured_words_})
      conversation_.alias(wire::codex_task_alias(open_task_, words));
  }

  Entries& entries_;
  Reading& reading_;
  Conversation conversation_;
  State state_;
  std::string git_branch_;
  std::optional<Time> time_;    // The time of the current entry.
  std::string words_;           // A digest of the open turn's prompt.
  std::string captured_words_;  // A digest of the part of it that om-capture takes for the prompt.
  std::string open_task_;
  std::string question_call_;  // The call of request_user_input that awaits its answers,
  std::string questions_;      // and its arguments.
  // The call that started a command, by the id of its process and by each call that has polled it.
  std::map<std::string, std::string> running_;
  bool is_document_ = false;
  bool is_subagent_ = false;
};

}  // namespace

extern constexpr Source kSource{
    .name = "codex", .places = places, .json = {recognises, [](Entries& entries, Reading& reading) {
                                                  Reader(entries, reading).run();
                                                }}};

}  // namespace om::parse::codex
