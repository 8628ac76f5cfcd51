// Factory Droid: a log of JSON lines for each session, with a file of settings beside it.
#include "tools/om-parse/messages.h"
#include "tools/om-parse/text.h"

namespace om::parse::droid {
namespace {

std::vector<Place> places(const Store& /*store*/) {
  return {{folder_from("FACTORY_HOME_OVERRIDE", "") / ".factory/sessions",
           [](std::string_view path) { return path.ends_with('/') || path.ends_with(".jsonl"); }}};
}

bool recognises(json::Value entry) { return entry["type"].str() == "session_start" && entry["id"]; }

std::string typed_in(json::Value content) {
  std::string typed;
  for (std::string_view part : texts_of(content)) {
    part = trim(part);
    while (take_element(part, {"system-reminder", "system-notification"})) continue;
    const bool is_file = part.starts_with("Contents of /") && contains(text_before(part, "\n"), "(lines ");
    if (!is_file && !is_one_of(part, {"Request interrupted by user", "Request cancelled by user"}))
      add_paragraph(typed, part);
  }
  return typed;
}

class Session {
 public:
  explicit Session(Reading& reading) : reading_(reading), conversation_(reading) {
    const json::Document settings(read_sidecar(Path(reading.origin()).replace_extension(".settings.json")));
    model_ = settings.root()["model"].str();
    conversation_.unattended = std::ranges::any_of(settings.root()["tags"].items(), [](json::Value tag) {
      return is_one_of(tag["name"].str(), {"exec", "automation"});
    });
  }

  void read(Entries& entries) {
    while (const json::Value entry = entries.next()) {
      const json::Value message = entry["message"];
      if (recognises(entry)) {
        if (entry["callingSessionId"]) return;  // A subagent's session.
        conversation_.id = entry["id"].str();
        conversation_.folder = entry["cwd"].str();
      } else if (entry["type"].str() != "message" ||
                 is_one_of(message["visibility"].str(), {"llm_only", "user_only"})) {
        continue;
      } else if (message["role"].str() == "user") {
        read_user(entry);
      } else if (message["role"].str() == "assistant") {
        read_reply(message);
      } else {
        reading_.note_unknown_entry();
      }
    }
    conversation_.finish();
  }

 private:
  void read_user(json::Value entry) {
    const json::Value content = entry["message"]["content"];
    std::string answers;
    for (const json::Value block : content.items()) {
      const std::string call(block["tool_use_id"].str());
      const bool failed = block["is_error"].is_true();
      if (!call.empty()) conversation_.outcome(call, failed, failed ? text_of(block["content"]) : "");
      if (questions_.erase(call) > 0) add_answers(text_of(block["content"]), answers);
    }
    const std::string typed = typed_in(content);
    if (!typed.empty() || has_block(content, "image")) {
      add_paragraph(answers, typed);
      note_input(conversation_, entry["id"].str(), time_of(entry["timestamp"]), answers);
    } else if (!answers.empty()) {
      conversation_.interject(entry["id"].str(), time_of(entry["timestamp"]), answers);
    }
  }

  // The result is a comment on a plan, or pairs of lines: "1. [question] ..." and "[answer] ...".
  void add_answers(std::string_view result, std::string& answers) const {
    add_paragraph(answers, json::Document(result).root()["userComment"].str());
    while (!(result = text_after(result, "\n[answer]")).empty()) {
      const std::size_t next = result.find(". [question] ");
      add_paragraph(answers, options_.typed(result.substr(
                                 0, next == std::string_view::npos ? next : result.rfind('\n', next))));
    }
  }

  void read_reply(json::Value message) {
    conversation_.model(message["modelId"].str(model_));
    conversation_.alias(message["openaiMessageId"].str());
    note_reply_blocks(conversation_, message["content"]);
    for (const json::Value block : message["content"].items()) {
      if (!is_one_of(block["name"].str(), {"AskUser", "ExitSpecMode"})) continue;
      questions_.emplace(block["id"].str());
      for (const std::string_view line : split(block["input"]["questionnaire"].str(), '\n'))
        options_.offer(text_after(line, "[option]"));
    }
  }

  Reading& reading_;
  Conversation conversation_;
  std::set<std::string> questions_;  // The calls that wait for the person.
  Options options_;
  std::string model_;
};

}  // namespace

extern constexpr Source kSource{
    .name = "droid",
    .places = places,
    .json = {recognises, [](Entries& entries, Reading& reading) { Session(reading).read(entries); }},
    .goes_by_wording = true};

}  // namespace om::parse::droid
