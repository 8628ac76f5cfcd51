// Cline: a document of messages for each session since version 3 of its command-line client, and tasks before
// that; see cline_tasks.h.
#include "tools/om-parse/messages.h"
#include "tools/om-parse/places.h"
#include "tools/om-parse/sources/cline_tasks.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/turn_names.h"

namespace om::parse::cline {
namespace {

constexpr std::string_view kEnding = ".messages.json";

bool wants(std::string_view path) {
  return path.ends_with(kEnding) || (path.ends_with('/') && std::ranges::count(path, '/') == 1);
}

std::vector<Place> places(const Store& /*store*/) {
  const auto moved = [](const std::string& variable, const Path& otherwise) {
    return environment(variable) ? folder_from(variable, "") : otherwise;
  };
  const Path data = moved("CLINE_DATA_DIR", folder_from("CLINE_DIR", ".cline") / "data");
  std::vector<Place> all = cline_tasks::places("saoudrizwan.claude-dev");
  cline_tasks::add_places(all, data);
  all.push_back({moved("CLINE_SESSION_DATA_DIR", data / "sessions"), wants});
  return all;
}

bool is_session(json::Value entry) { return entry["agent"].is_string() && entry["messages"].is_array(); }

// A slash command is replaced by its template, wherever it was typed. Only /team puts its arguments inside.
std::string without_templates(std::string_view input) {
  if (const auto team = between(input, R"(<user_command slash="team">)", "</user_command>"))
    return std::string(text_after(*team, "task:"));
  std::string typed = without_spans(input, "<user_command", "</user_command>");
  return typed.size() < input.size() && trim(typed).empty() ? "/command" : typed;
}

// Mode notices and attached files lie outside the element that holds the input.
std::string typed_in(std::string_view text) {
  text = trim(text);
  while (take_element(text, {"mode_notice", "file_content", "environment_details"})) continue;
  const bool is_wrapped = starts_with_element(text, {"user_input", "task"});
  text = is_wrapped ? wire::take_any_element(text)->content : text_before(text, "\n<file_content ");
  return without_templates(without_spans(text, "<mode_notice>", "</mode_notice>"));
}

class Session {
 public:
  Session(json::Value session, Reading& reading)
      : reading_(reading), conversation_(reading, session["sessionId"].str()) {
    const std::string& path = reading.origin();
    const json::Document manifest(
        path.ends_with(kEnding) ? read_sidecar(path.substr(0, path.size() - kEnding.size()) + ".json") : "");
    conversation_.folder = first_of(manifest.root(), {"cwd", "workspace_root"}).str();
    is_headless_ = manifest.root()["interactive"].is_false();
  }

  void add(json::Value message) {
    const json::Value metadata = message["metadata"];
    if (metadata["displayRole"] || metadata["kind"].str() == "compaction_summary") return;
    if (message["role"].str() == "assistant") return add_reply(message);
    if (message["role"].str() != "user") return reading_.note_unknown_entry();
    for (const json::Value block : message["content"].items()) {
      if (block["type"].str() == "tool_result") add_result(block, time_of(message["ts"]));
    }
    if (metadata["userRunSpan"].integer() != 0) add_prompt(message);
  }

  void finish() { conversation_.finish(); }

 private:
  void add_prompt(json::Value message) {
    std::string typed;
    for (const std::string_view part : texts_of(message["content"])) add_paragraph(typed, typed_in(part));
    if (typed.empty() || typed.starts_with("The user approved switching to act mode.")) return;
    // Resuming a session needs a terminal, so the manifest describes only the first prompt.
    conversation_.unattended = std::exchange(is_headless_, false);
    const std::string name = names_.next(conversation_.id, typed);
    note_input(conversation_, message["id"].str(name), time_of(message["ts"]), typed);
    conversation_.alias(name);
  }

  void add_reply(json::Value message) {
    conversation_.model(message["modelInfo"]["id"].str());
    note_reply_blocks(conversation_, message["content"]);
    for (const json::Value block : message["content"].items()) {
      const std::string_view tool = block["name"].str();
      const json::Value input = block["input"];
      if (tool == "run_commands") {
        for (const json::Value command : input["commands"].items()) {
          const std::string_view run = command.str(command["command"].str());
          conversation_.command(std::string(block["id"].str()).append(run), run);
        }
      } else if (tool == "ask_question") {
        conversation_.reply(input["question"].str());
        options_.offer(input["options"]);
      } else if (tool == "submit_and_exit") {
        conversation_.reply(input["summary"].str());
      }
    }
  }

  void add_result(json::Value block, std::optional<Time> time) {
    const std::string call(block["tool_use_id"].str());
    const json::Value content = block["content"];
    const bool is_error = block["is_error"].is_true();
    conversation_.outcome(call, is_error || json::Document(content.str()).root()["success"].is_false());
    for (const json::Value result : content.items()) {
      const bool failed = result["success"].is_false();
      conversation_.outcome(
          call + std::string(result["query"].str()), failed,
          failed ? join(std::vector{result["result"].str(), result["error"].str()}, "\n") : "");
    }
    if (block["name"].str() != "ask_question" || is_error) return;
    if (const std::string_view typed = options_.typed(content.str()); !typed.empty())
      conversation_.interject(make_id({conversation_.id, call}), time, typed);
  }

  Reading& reading_;
  Conversation conversation_;
  TurnNames names_;
  Options options_;
  bool is_headless_ = false;
};

void read(Entries& entries, Reading& reading) {
  const json::Value first = entries.next();
  if (!is_session(first)) return cline_tasks::read_from(first, entries, reading);
  if (first["agent"].str() != "lead") return;  // A subagent or a teammate.
  Session session(first, reading);
  for (const json::Value message : first["messages"].items()) session.add(message);
  session.finish();
}

}  // namespace

extern constexpr Source kSource{
    .name = "cline",
    .places = places,
    .json = {[](json::Value entry) { return is_session(entry) || cline_tasks::recognises(entry); }, read},
    .goes_by_wording = true};

}  // namespace om::parse::cline
