// GitHub Copilot in VS Code: for each chat one document, or a log of changes to that document.
#include "common/wire/tree.h"
#include "tools/om-parse/messages.h"
#include "tools/om-parse/places.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/turn_names.h"

namespace om::parse::copilot_vscode {
namespace {

bool is_chat(std::string_view path) { return path.ends_with(".json") || path.ends_with(".jsonl"); }

std::vector<Place> places(const Store& /*store*/) {
  constexpr std::string_view kWithoutFolder = "globalStorage/emptyWindowChatSessions";
  std::vector<Place> all;
  for (const Path& user : vscode_folders()) {
    add_in_each(all, user / "workspaceStorage", "chatSessions", is_chat);
    add_in_each(all, user / "profiles", kWithoutFolder, is_chat);
    all.push_back({user / kWithoutFolder, is_chat});
  }
  return all;
}

// The "kind" of an entry in the log.
enum Change : std::uint8_t { kDocument, kSet, kAppend, kDelete };

bool recognises(json::Value entry) {
  const json::Value chat = entry["kind"].integer() == kDocument ? entry["v"] : entry;
  return chat["requests"].is_array() && first_of(chat, {"sessionId", "responderUsername"});
}

void apply(json::Value change, wire::Tree& chat) {
  const json::Value path = change["k"];
  // A request's result repeats the whole context that the model was sent, and is not needed.
  if (path[0].str() != "requests" || path[2].str() == "result") return;
  std::string pointer;
  for (const json::Value step : path.items()) pointer.append("/").append(step.str(step.numeral()));
  const auto kind = change["kind"].integer();
  if (kind == kSet) chat.apply("replace", pointer, change["v"]);
  if (kind == kDelete) chat.apply("remove", pointer, {});
  if (kind == kAppend) chat.apply("truncate", pointer, change["i"]);
  if (kind == kAppend && change["v"]) chat.apply("append", pointer, change["v"]);
}

// A workspace with several folders counts as the folder of its .code-workspace file.
std::string folder_of(const Path& chat) {
  const json::Document document(read_sidecar(chat.parent_path().parent_path() / "workspace.json"));
  const Path workspace = path_in_uri(document.root()["workspace"].str());
  return workspace.extension() == ".code-workspace" ? workspace.parent_path().string()
                                                    : path_in_uri(document.root()["folder"].str());
}

// Joins the parts of one response. A sentence may be split over several parts.
class Response {
 public:
  explicit Response(Conversation& conversation) : conversation_(conversation) {}

  void read(json::Value request) {
    request_ = request;
    note_model();
    for (const json::Value part : request["response"].items()) {
      if (!part["subAgentInvocationId"]) add(part);
    }
    end_paragraph();
  }

 private:
  void add(json::Value part) {
    const std::string_view kind = part["kind"].str();
    if (is_one_of(kind, {"", "markdownContent", "markdownVuln"})) {
      add_text(part["value"].str(part["content"]["value"].str()));
    } else if (kind == "inlineReference") {
      const json::Value target = part["inlineReference"];
      const std::string_view file = name_in((target["uri"] ? target["uri"] : target)["path"].str());
      text_.append("`").append(part["name"].str(target["name"].str(file))).append("`");
    } else if (is_one_of(kind, {"textEditGroup", "notebookEditGroup", "externalEdit"})) {
      add_edit(part["uri"]["path"].str());
    } else if (kind == "toolInvocationSerialized") {
      end_paragraph();
      add_command(part);
      if (std::optional<PlanChange> plan = read_plan(part["toolSpecificData"]["todoList"]))
        conversation_.plan("", std::move(*plan));
    } else if (kind == "questionCarousel" && !part["terminalId"]) {  // A terminal may ask for a password.
      add_answers(part);
    } else if (kind == "planReview") {
      add_typed(part["data"]["feedback"].str());
    }
  }

  // An edit is shown inside an empty code block. Returns whether `line` is one of its fences.
  static bool is_fence(std::string_view line) { return line.starts_with("```"); }

  void add_text(std::string_view text) {
    const std::string_view first_line = text_before(trim(text), "\n");
    if (!first_line.empty() && std::exchange(in_edit_, false) && is_fence(first_line))
      text = text_after(text, first_line);
    text_ += text;
  }

  static std::string_view last_line_of(std::string_view text) {
    text = trim(text);
    return text.substr(text.rfind('\n') + 1);
  }

  std::string_view before(std::string_view line) const { return {text_.data(), line.data()}; }

  // The block is closed either before the edit or after it.
  void add_edit(std::string_view file) {
    if (const std::string_view last = last_line_of(text_); is_fence(last)) {
      in_edit_ = std::ranges::count_if(split(trim(text_), '\n'), is_fence) % 2 == 1;
      const std::string_view opening = in_edit_ ? last : last_line_of(before(last));
      if (is_fence(opening)) text_.resize(before(opening).size());
    }
    end_paragraph();
    conversation_.edit("", file);
    conversation_.outcome("", false);
  }

  void add_command(json::Value part) {
    constexpr int kDenied = 0;
    constexpr int kSkipped = 5;
    const json::Value data = part["toolSpecificData"];
    if (data["kind"].str() != "terminal") return;
    const std::string_view call = part["toolCallId"].str();
    const json::Value confirmed = part["isConfirmed"];
    conversation_.command(
        call, first_of(data["commandLine"], {"userEdited", "original"}).str(data["command"].str()));
    conversation_.outcome(call,
                          data["terminalCommandState"]["exitCode"].integer().value_or(0) != 0 ||
                              confirmed.is_false() || confirmed["type"].integer() == kDenied ||
                              confirmed["type"].integer() == kSkipped,
                          data["terminalCommandOutput"]["text"].str());
  }

  void add_answers(json::Value part) {
    Options options;
    options.offer(part["questions"]);
    std::string typed;
    for (const json::Member answer : part["data"].members())
      add_paragraph(typed, answer.value["freeformValue"].str(options.typed(answer.value.str())));
    add_typed(typed);
  }

  void add_typed(std::string_view text) {
    if (trim(text).empty()) return;
    end_paragraph();
    ++interjections_;
    std::optional<Time> time = time_of(request_["timestamp"]);
    if (time) *time += std::chrono::milliseconds(interjections_);
    conversation_.interject(make_id({request_["requestId"].str(), std::to_string(interjections_)}), time,
                            text);
    note_model();
  }

  void note_model() {
    std::string_view model = request_["modelId"].str();
    consume(model, "copilot/");
    conversation_.model(model);
  }

  void end_paragraph() { conversation_.reply(std::exchange(text_, {})); }

  Conversation& conversation_;
  json::Value request_;
  std::string text_;
  int interjections_ = 0;
  bool in_edit_ = false;
};

void read_chat(json::Value chat, Reading& reading) {
  // An exported chat has no id of its own.
  Conversation conversation(reading, chat["sessionId"].str(chat["requests"][0]["requestId"].str()));
  conversation.folder = folder_of(reading.origin());
  TurnNames names;
  Time time = time_of(chat["creationDate"]).value_or(reading.modified());
  for (const json::Value request : chat["requests"].items()) {
    time = time_of(request["timestamp"]).value_or(time + std::chrono::milliseconds(1));
    const json::Value text = request["message"].is_string() ? request["message"] : request["message"]["text"];
    if (!text.is_string()) {
      reading.note_unknown_entry();
      continue;
    }
    // A button or a finished background command also sends a request, and the turn goes on.
    if (request["confirmation"] || request["isSystemInitiated"].is_true() || is_button_request(text.str())) {
      reading.understood();
    } else {
      const std::string name = names.next(conversation.id, text.str());
      note_input(conversation, request["requestId"].str(name), time, text.str());
      if (!conversation.id.empty()) conversation.alias(name);
    }
    Response(conversation).read(request);
  }
  conversation.finish();
}

void read(Entries& entries, Reading& reading) {
  wire::Tree chat;
  while (const json::Value entry = entries.next()) {
    if (entry["requests"]) {
      read_chat(entry, reading);
    } else if (entry["kind"].integer() == kDocument) {
      chat.apply("replace", "", entry["v"]);
    } else {
      apply(entry, chat);
    }
  }
  if (const json::Document replayed = chat.to_document(); replayed.root())
    read_chat(replayed.root(), reading);
}

}  // namespace

extern constexpr Source kSource{
    .name = "copilot_vscode", .places = places, .json = {recognises, read}, .goes_by_wording = true};

}  // namespace om::parse::copilot_vscode
