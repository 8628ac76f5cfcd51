// Gemini CLI: for each session one document, or a log of changes to that document.
//
// A change may reach back to any message, so a log is always read from its start. Changes that take messages
// away are not applied: a rewound turn was still said, and on resuming, the client "removes" real prompts.
#include <fmt/core.h>
#include <openssl/sha.h>

#include <array>
#include <unordered_map>

#include "common/wire/injected.h"
#include "tools/om-parse/answers.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/tool_calls.h"

namespace om::parse::gemini_cli {
namespace {

// <project>/chats/*.json and *.jsonl; the folders below chats/ are the subagents'.
bool wants(std::string_view path) {
  const std::vector<std::string_view> parts = split(path, '/');
  if (parts.size() < 3) return path.ends_with('/');
  return parts.size() == 3 && parts[1] == "chats" && (parts[2].empty() || contains(parts[2], ".json"));
}

std::vector<Place> places(const Store& /*store*/) {
  const Path home = folder_from("GEMINI_CLI_HOME", "");
  return {{home / ".gemini/tmp", wants},
          {home / ".cache/.gemini/tmp", wants}};  // Gemini CLI uses this one inside its sandbox.
}

bool is_header(json::Value entry) {
  // Copilot CLI's old documents begin the same way, but have a timeline.
  return entry["sessionId"] && first_of(entry, {"projectHash", "startTime"}) && !entry["timeline"];
}

bool recognises(json::Value entry) {
  return is_header(entry) || entry["$set"] || (entry["type"].str() == "gemini" && entry["id"]);
}

std::string sha256(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  std::string hex;
  for (const unsigned char byte : digest) hex += fmt::format("{:02x}", byte);
  return hex;
}

// Returns the home folder and the nearest folders below it, where most projects are, keyed by their hashes.
std::unordered_map<std::string, std::string> hash_likely_folders() {
  constexpr std::size_t kMostFolders = 20'000;
  std::vector<std::string> folders{home_directory().string()};
  for (std::size_t at = 0; at < folders.size() && folders.size() < kMostFolders; ++at) {
    std::error_code failed;
    for (std::filesystem::directory_iterator entry(folders[at], failed), end; !failed && entry != end;
         entry.increment(failed)) {
      const std::string name = entry->path().filename().string();
      if (name.starts_with('.') || is_one_of(name, {"node_modules", "Library"})) continue;
      std::error_code gone;
      if (!entry->is_symlink(gone) && entry->is_directory(gone)) folders.push_back(entry->path().string());
    }
  }
  std::unordered_map<std::string, std::string> by_hash;
  for (const std::string& folder : folders) by_hash.emplace(sha256(folder), folder);
  return by_hash;
}

// Old sessions keep only a hash of their folder, which is tried against the folders that we know of.
std::string folder_of(const Reading& reading, std::string_view project_hash) {
  const Path project = Path(reading.origin()).parent_path().parent_path();
  if (const std::string root = read_sidecar(project / ".project_root"); !root.empty())
    return std::string(trim(root));
  const json::Document known(read_sidecar(project.parent_path().parent_path() / "projects.json"));
  for (const auto [folder, name] : known.root()["projects"].members()) {
    if (name.str() == project.filename().string() || sha256(folder) == project_hash)
      return std::string(folder);
  }
  // Searching pays only if projects are excluded, because a chat of an unknown folder is then left out.
  if (reading.run().settings.exclusions.empty()) return {};
  static const auto likely = hash_likely_folders();
  const auto found = likely.find(std::string(project_hash));
  return found == likely.end() ? "" : found->second;
}

// Content is a string, a part, or a list of either.
std::vector<json::Value> parts_of(json::Value content) {
  if (!content.is_array()) return {content};
  return {content.items().begin(), content.items().end()};
}

std::string_view text_in(json::Value part) {
  return part["thought"].is_true() ? "" : part.str(part["text"].str());
}

std::string words_in(json::Value content) {
  using wire::gemini_cli_signs::kContext, wire::gemini_cli_signs::kFiles;
  std::string words;
  for (const json::Value part : parts_of(content)) {
    const std::string said = without_spans(text_in(part), "<hook_context>", "</hook_context>");
    std::string_view text = trim(said);
    while (take_element(text, kContext)) continue;
    if (text.starts_with(kFiles)) break;
    const std::size_t files = text.find(fmt::format("\n{}", kFiles));
    add_paragraph(words, text.substr(0, files));
    if (files != std::string_view::npos) break;
  }
  return words;
}

std::string reply_in(json::Value content) {
  std::string reply;
  for (const json::Value part : parts_of(content)) add_paragraph(reply, text_in(part));
  return reply == "Got it. Thanks for the additional context!" ? ""
                                                               : reply;  // The client's own, after a summary.
}

struct Call {
  std::string id;
  std::string name;
  std::string arguments;
  std::optional<bool> failed;
  std::string output;        // Only if it failed.
  std::string typed;         // What the person typed into the call's dialog,
  std::optional<Time> time;  // and when the call ended.
};

std::string_view output_of(json::Value call) {
  return call["result"][0]["functionResponse"]["response"]["output"].str();
}

std::string_view output_or_error(json::Value call) {
  return call["result"][0]["functionResponse"]["response"]["error"].str(output_of(call));
}

// Returns the reason for refusing a plan, or the answers that were typed rather than picked.
std::string typed_in_dialog(json::Value call) {
  std::string_view output = output_of(call);
  if (call["name"].str() == "exit_plan_mode" && consume(output, "Plan rejected. User feedback:"))
    return std::string(trim(output.substr(0, output.rfind("\n\nThe plan is stored at: "))));
  if (call["name"].str() != "ask_user") return {};
  const json::Document result(output);
  std::string typed;
  std::size_t at = 0;
  for (const json::Value question : call["args"]["questions"].items()) {
    const json::Value answer = result.root()["answers"][std::to_string(at++)];
    if (question["type"].str() != "yesno" || !is_one_of(answer.str(), {"Yes", "No"}))
      add_paragraph(typed, typed_answer(answer, question));
  }
  return typed;
}

// A command that ran has the status "success" whatever it returned; its output ends with the code.
std::optional<bool> has_failed(json::Value call) {
  const std::string_view status = call["status"].str();
  if (status == "error" || status == "cancelled") return true;
  if (status != "success") return std::nullopt;
  constexpr std::string_view kCode = "\nExit Code: ";
  const std::string_view output = output_of(call);
  const std::size_t code = output.rfind(kCode);
  return code != std::string_view::npos &&
         !starts_with_any(output.substr(code + kCode.size()), {"0", "(none)"});
}

struct Message {
  std::string id;
  std::string type;
  std::optional<Time> time;
  std::string text;
  std::string model;
  std::vector<Call> calls;
  bool is_displayed_text = false;  // The text is what the user saw, not what the model was sent.
};

class Session {
 public:
  explicit Session(Reading& reading) : reading_(reading) {}

  void apply(json::Value entry) {
    if (reading_.has_lost_prompt()) messages_.push_back({.type = kLostPrompt});
    if (is_header(entry) || entry["$set"]) {
      const json::Value header = entry["$set"] ? entry["$set"] : entry;
      if (id_.empty()) id_ = header["sessionId"].str();
      project_hash_ = header["projectHash"].str(project_hash_);
      is_subagent_ = is_subagent_ || header["kind"].str() == "subagent";
      for (const json::Value message : header["messages"].items()) put(message);
      for (const json::Member member : header.members()) {
        if (member.value[0].is_object() && member.name != "messages") reading_.note_unknown_entry();
      }
    } else if (entry["$patch"]) {
      for (const json::Value update : entry["$patch"]["updates"].items()) {
        if (index_.contains(std::string(update["id"].str()))) put(update);
      }
    } else if (entry["id"]) {
      put(entry);
    } else if (!entry["$rewindTo"]) {
      reading_.note_unknown_entry();
    }
  }

  void finish() {
    if (is_subagent_) return reading_.understood();
    Conversation conversation(reading_, id_);
    conversation.folder = folder_of(reading_, project_hash_);
    for (const Message& message : messages_) {
      if (message.type == "user") {
        add_prompt(conversation, message);
      } else if (message.type == kLostPrompt) {
        conversation.dismiss();
      } else if (message.type == "gemini") {
        reading_.note_unknown_entry();  // Has no effect if any prompt was understood.
        add_reply(conversation, message);
      } else if (!is_one_of(message.type, {"info", "warning", "error"})) {
        reading_.note_unknown_entry();
      }
    }
    conversation.finish();
  }

 private:
  static constexpr const char* kLostPrompt = "lost prompt";

  // A message that is written again keeps its place, and whatever the new version does not mention.
  void put(json::Value entry) {
    const std::string id(entry["id"].str());
    const auto [place, is_new] = index_.try_emplace(id, messages_.size());
    if (is_new || id.empty()) messages_.push_back({.id = id, .time = time_of(entry["timestamp"])});
    Message& message = id.empty() ? messages_.back() : messages_[place->second];
    message.type = entry["type"].str(message.type);
    message.model = entry["model"].str(message.model);

    if (message.type == "user" && entry["displayContent"]) {
      message.text = words_in(entry["displayContent"]);
      message.is_displayed_text = true;
    } else if (entry["content"] && !message.is_displayed_text) {
      std::string text = message.type == "user" ? words_in(entry["content"]) : reply_in(entry["content"]);
      if (!text.empty()) message.text = std::move(text);
    }
    if (entry["type"] && entry["toolCalls"]) message.calls.clear();
    for (const json::Value call : entry["toolCalls"].items()) {
      std::string typed = typed_in_dialog(call);
      if (!entry["type"] || (typed.empty() && !is_noted_tool(call["name"].str()))) continue;
      const std::optional<bool> failed = has_failed(call);
      message.calls.push_back({std::string(call["id"].str()), std::string(call["name"].str()),
                               call["args"].dump(), failed,
                               std::string(failed == true ? output_or_error(call) : ""), std::move(typed),
                               time_of(call["timestamp"])});
    }
  }

  static void add_prompt(Conversation& conversation, const Message& message) {
    const bool is_command = is_slash_command(message.text);
    if (is_command && !command_arguments(message.text).empty()) {
      conversation.prompt(message.id, message.time, command_arguments(message.text));
    } else if (is_command ||
               starts_with_any(message.text, {"?", "I ran the following shell command:\n```"})) {
      conversation.dismiss();
    } else if (!message.text.empty() && message.text != "System: Please continue.") {
      conversation.prompt(message.id, message.time, message.text);
      conversation.correct(wire::gemini_cli_signs::typed_text(message.text));
    }
  }

  static void add_reply(Conversation& conversation, const Message& message) {
    conversation.model(message.model);
    conversation.reply(message.text);
    for (const Call& call : message.calls) {
      note_tool_call(conversation, call.id, call.name, json::Document(call.arguments).root());
      if (call.failed) conversation.outcome(call.id, *call.failed, call.output);
    }
    for (const Call& call : message.calls) {
      if (!call.typed.empty())
        conversation.interject(make_id({message.id, call.id}), call.time ? call.time : message.time,
                               call.typed);
    }
  }

  Reading& reading_;
  std::string id_;
  std::string project_hash_;
  bool is_subagent_ = false;
  std::vector<Message> messages_;
  std::unordered_map<std::string, std::size_t> index_;
};

void read(Entries& entries, Reading& reading) {
  Session session(reading);
  while (const json::Value entry = entries.next()) session.apply(entry);
  session.finish();
}

}  // namespace

extern constexpr Source kSource{
    .name = "gemini_cli", .places = places, .json = {recognises, read}, .goes_by_wording = true};

}  // namespace om::parse::gemini_cli
