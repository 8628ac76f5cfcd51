// Claude Code: a log of JSON lines for each session.
#include "common/wire/injected.h"
#include "tools/om-parse/answers.h"
#include "tools/om-parse/sources/claude_queue.h"
#include "tools/om-parse/sources/claude_tasks.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/tool_calls.h"
#include "tools/om-parse/tool_output.h"

namespace om::parse::claude_code {
namespace {

namespace signs = wire::claude_code_signs;

constexpr std::string_view kStayInPlanMode = "User chose to stay in plan mode";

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

// What is left of a message in the user's role after the client's known elements are removed.
struct Words {
  std::string text;
  std::string arguments;    // Of a slash command.
  bool is_command = false;  // Also true for an interruption and for another agent's message.

  explicit Words(json::Value content) {
    for (const std::string_view part : texts_of(content)) add(part);
  }

  void add(std::string_view part) {
    part = trim(part);
    while (take_element(part, signs::kContext)) continue;
    if (starts_with_element(part, signs::kCommands) || is_one_of(part, signs::kInterruptions)) {
      is_command = true;
      if (part.starts_with("<command-"))
        arguments = if_prose(between(part, "<command-args>", "</command-args>").value_or(""));
    } else if (!starts_with_element(part, signs::kNotices) && !part.starts_with(signs::kSummary)) {
      add_paragraph(text, part);
    }
  }
};

// For a message that no earlier parser stored, so that both steps of cleaning can be done at once.
std::string typed_in(json::Value content) {
  const std::string text = signs::typed_text(Words(content).text).text;
  return is_slash_command(text) ? std::string(command_arguments(text))
                                : wire::without_client_blocks(text).text;
}

// Removes from the reason for a refusal the text that some buttons send, and the passages of a plan that the
// editor extension quotes before each comment: [Re: "passage"] comment
std::string typed_in_reason(std::string_view reason) {
  constexpr std::string_view kComments = "Comments on the plan:\n";
  constexpr std::string_view kQuote = "[Re: \"";
  const bool is_from_button = starts_with_any(reason, {"The user wants to clarify these questions",
                                                       "The user has indicated they have", kStayInPlanMode});
  std::string typed(is_from_button ? "" : reason);
  if (!text_after(reason, kComments).starts_with(kQuote)) return typed;
  typed = std::string(trim(text_before(typed, kComments)));
  while (!(reason = text_after(text_after(reason, kQuote), "\"]")).empty())
    add_paragraph(typed, text_before(reason, kQuote));
  return typed;
}

// Returns what the person typed into the dialog of a tool call: a reason for refusing it, a note on accepting
// it, or answers to its questions.
std::string typed_in_dialog(json::Value entry) {
  const json::Value content = entry["message"]["content"];
  std::string typed(entry["userFeedback"].str());
  for (const json::Value block : content.items()) {
    if (!typed.empty() || !block["is_error"].is_true()) continue;
    const std::string error = text_of(block["content"]);
    typed = error.starts_with(kStayInPlanMode) ? error : refusal_reason(error);
  }
  typed = typed_in_reason(typed);
  const json::Value result = entry["toolUseResult"];
  for (const json::Value question : result["questions"].items()) {
    const std::string_view asked = question["question"].str();
    add_paragraph(typed, typed_answer(result["answers"][asked], question));
    add_paragraph(typed, result["annotations"][asked]["notes"].str());
  }
  if (result["questions"]) add_paragraph(typed, result["response"].str());
  if (const std::string note = typed_in(content); note != "Tool loaded." && note != typed)
    add_paragraph(typed, note);
  return typed;
}

// The claude-mem plugin runs its own sessions through Claude Code, and repeats the person's prompts in them.
bool starts_observer_session(json::Value entry, std::string_view text) {
  return contains(entry["cwd"].str(), "/.claude-mem/observer-sessions") ||
         (entry["entrypoint"].str("sdk").starts_with("sdk") &&
          contains(text, "</observed_from_primary_session>"));
}

class Reader {
 public:
  Reader(Entries& entries, Reading& reading) : entries_(entries), reading_(reading), conversation_(reading) {
    if (reading.resumed_state().empty()) return;
    const json::Document state(reading.resumed_state());
    place_ = state.root()["place"].str();
    is_observer_ = state.root()["observer"].is_true();
  }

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
        read_queued_attachment(entries_.whole());
      } else if (type == "queue-operation") {
        read_queue_operation(entries_.whole());
      } else if (!is_bookkeeping(type)) {
        reading_.note_unknown_entry();
      }
    }
    add_removed_prompts(true);
    name_unanswered_prompt();
    conversation_.finish();
  }

 private:
  void read_user(json::Value entry) {
    if (has_block(entry["message"]["content"], "tool_result")) {
      read_tool_results(entry);
    } else if (entry["isMeta"].is_true() || entry["isCompactSummary"].is_true() || entry["toolUseResult"]) {
      reading_.understood();
    } else {
      entry = entries_.whole();
      queue_.note_message(text_of(entry["message"]["content"]));
      read_prompt(entry, entry["message"]["content"], entry["origin"]);
    }
  }

  void read_tool_results(json::Value entry) {
    const auto has_failed = [](json::Value block) { return block["is_error"].is_true(); };
    const json::Value outline = entry["message"]["content"];
    const bool may_have_words = entry["toolUseResult"]["questions"] || has_block(outline, "text") ||
                                std::ranges::any_of(outline.items(), has_failed);
    if (may_have_words) entry = entries_.whole();
    const json::Value content = entry["message"]["content"];
    note_branch(entry);
    for (const json::Value block : content.items()) {
      const std::string_view call = block["tool_use_id"].str("?");
      const std::string_view output = block["content"].str(block["content"][0]["text"].str());
      conversation_.outcome(call, has_failed(block), output);
      conversation_.switch_branch(branch_after(conversation_.command_of(call), output));
      tasks_.note_result(block, entry["toolUseResult"]);
    }
    if (!may_have_words || entry["isMeta"].is_true()) return;
    const bool is_interrupted = Words(content).is_command;
    // Calls that ran side by side are all refused with the same words.
    if (std::string typed = typed_in_dialog(entry); !typed.empty() && typed != last_dialog_text_) {
      note_session(entry);
      conversation_.interject(entry["uuid"].str(), time_of(entry["timestamp"]), typed);
      last_dialog_text_ = std::move(typed);
    }
    if (is_interrupted) conversation_.dismiss();
  }

  void read_queue_operation(json::Value entry) {
    const std::string_view operation = entry["operation"].str();
    std::string content = text_of(entry["content"]);
    if (operation != "enqueue") return queue_.apply(operation, content, entry["reason"].str());
    const std::string_view time = entry["timestamp"].str();
    const std::string size = std::to_string(content.size());
    queue_.enqueue({.id = "queued-" + make_id({entry["sessionId"].str(), time, size}),
                    .time = parse_time(time),
                    .content = std::move(content),
                    .typed = typed_in(entry["content"])});
  }

  void read_queued_attachment(json::Value entry) {
    const json::Value queued = entry["attachment"];
    const std::string id_in_queue = queue_.note_attachment(text_of(queued["prompt"]));
    if (queued["commandMode"].str("prompt") != "prompt" || queued["isMeta"].is_true()) return;
    if (read_prompt(entry, queued["prompt"], queued["origin"], true)) conversation_.alias(id_in_queue);
  }

  // Makes turns of the prompts that only the queue has logged. At the end of the file, an attachment that is
  // expected may still be on its way.
  void add_removed_prompts(bool at_end = false) {
    for (const PromptQueue::Prompt& prompt : queue_.take_removed()) {
      if (prompt.typed.empty() || (at_end && prompt.expects_attachment)) continue;
      conversation_.interject(prompt.id, prompt.time, prompt.typed);
    }
  }

  // The client may go on reporting a branch for a while after the agent has left it.
  void note_branch(json::Value entry) {
    const std::string_view branch = entry["gitBranch"].str();
    if (branch == reported_branch_) return;
    reported_branch_ = branch;
    conversation_.switch_branch(branch);
  }

  void note_session(json::Value entry) {
    conversation_.id = entry["sessionId"].str();
    conversation_.folder = entry["cwd"].str();
    // Editors also use the SDK, but have entry points of their own.
    conversation_.unattended = entry["entrypoint"].str(entry["promptSource"].str()).starts_with("sdk");
  }

  // Returns whether a turn began.
  bool read_prompt(json::Value entry, json::Value content, json::Value origin, bool is_attachment = false) {
    if (!is_attachment) add_removed_prompts();
    conversation_.note_folder(entry["cwd"].str());
    conversation_.branch = reported_branch_ = entry["gitBranch"].str();
    note_session(entry);
    Words words(content);
    const bool is_plan = entry["planContent"].exists();
    const bool is_human = origin["kind"].str("human") == "human" && entry["promptSource"].str() != "system";
    if (words.text.empty()) words.text = words.arguments;
    if (words.is_command && words.text.empty()) {
      name_unanswered_prompt();
      conversation_.dismiss();
      return false;
    }
    const bool has_words =
        !words.text.empty() || has_block(content, "image") || has_block(content, "document");
    if (!has_words || !(is_human || is_plan)) {
      is_human&& texts_of(content).empty() ? reading_.note_unknown_entry() : reading_.understood();
      return false;
    }

    name_unanswered_prompt();
    is_observer_ = is_observer_ || (place_.empty() && starts_observer_session(entry, words.text));
    mark_turn();
    conversation_.verbatim = entry["promptSource"].str() == "typed" && !is_plan;
    conversation_.prompt(entry["uuid"].str(), time_of(entry["timestamp"]), words.text);
    if (is_observer_) {
      conversation_.correct({.is_automatic = true});
    } else if (!conversation_.verbatim) {
      conversation_.correct(signs::typed_text(words.text, is_plan));
    }
    prompt_ = std::move(words.text);
    digest_.reset();
    place_ = make_id({place_.empty() ? conversation_.folder : place_});
    may_be_copied_ = entry["version"].str("2") < "2";
    return true;
  }

  void mark_turn() {
    // Open tasks and a waiting prompt are logged before this entry, so the next run must read from the start
    // to see them. A checkpoint may not hold their text.
    if (tasks_.carry_over() || queue_.has_waiting_prompt()) return reading_.unmark_turn();
    json::Writer state;
    state.begin_object().field("place", place_).field("observer", is_observer_).end_object();
    reading_.mark_turn(entries_, state.take());
  }

  // Version 1 resumes a session by copying it with new uuids and times. A copied turn is recognised by the id
  // of its reply. One without a reply is recognised by its words and its place after the previous reply.
  void name_unanswered_prompt() {
    if (std::exchange(may_be_copied_, false))
      conversation_.alias("claude_code:" + make_id({place_, prompt_digest()}));
  }

  void read_reply(json::Value entry) {
    const auto matters = [](json::Value block) {
      return block["type"].str() == "text" || is_noted_tool(block["name"].str()) ||
             TaskList::is_changed_by(block);
    };
    const json::Value outline = entry["message"]["content"];
    if (outline.is_string() || std::ranges::any_of(outline.items(), matters)) entry = entries_.whole();
    add_removed_prompts();
    last_dialog_text_.clear();

    const json::Value message = entry["message"];
    const std::string_view id = message["id"].str();
    if (!id.empty())
      conversation_.alias(is_unique_id(id) ? id : wire::claude_code_alias(id, prompt_digest()));
    if (message["model"].str() == "<synthetic>" || entry["isApiErrorMessage"].is_true()) return;

    if (!id.empty()) place_ = id;
    may_be_copied_ = false;
    note_branch(entry);
    conversation_.model(message["model"].str());
    conversation_.reply(text_of(message["content"]));
    for (const json::Value block : message["content"].items()) {
      if (TaskList::is_changed_by(block)) {
        tasks_.note_call(block);
      } else if (block["type"].str() == "tool_use") {
        note_tool_call(conversation_, block["id"].str(), block["name"].str(), block["input"]);
      }
    }
  }

  // Computed only when needed, because it redacts the prompt.
  const std::string& prompt_digest() {
    if (!digest_) digest_ = digest_of(prompt_);
    return *digest_;
  }

  Entries& entries_;
  Reading& reading_;
  Conversation conversation_;
  TaskList tasks_{conversation_};
  PromptQueue queue_;
  std::string prompt_;
  std::string reported_branch_;
  std::optional<std::string> digest_;
  std::string last_dialog_text_;  // Since the last reply.
  std::string place_;             // The id of the last reply, hashed once for each prompt since.
  bool may_be_copied_ = false;    // The open turn is of version 1 and has no reply yet.
  bool is_observer_ = false;
};

}  // namespace

extern constexpr Source kSource{
    .name = "claude_code", .places = places, .json = {recognises, [](Entries& entries, Reading& reading) {
                                                        Reader(entries, reading).run();
                                                      }}};

}  // namespace om::parse::claude_code
