// ChatGPT's export: arrays of conversations, each a tree of messages. Saved memories and custom instructions
// have no file of their own; they show in the conversations that used them.
#include <map>
#include <set>

#include "common/wire/chatgpt_messages.h"
#include "tools/om-parse/conversation.h"
#include "tools/om-parse/imports.h"
#include "tools/om-parse/text.h"

namespace om::parse::chatgpt {
namespace {

// Returns the significant words of a statement, shortened so that "lives" and "living" agree.
std::set<std::string> word_stems_of(std::string_view text) {
  std::string lower = to_lower(text);
  std::ranges::replace_if(
      lower, [](char c) { return is_ascii(c) && !is_alnum(c); }, ' ');
  std::set<std::string> stems;
  for (const std::string_view word : split(lower, ' ')) {
    if (word.size() > 2 &&
        !is_one_of(word, {"forget", "that", "the", "user", "users", "they", "their", "has", "have", "are",
                          "was", "about", "and", "information", "memory"})) {
      stems.emplace(word.substr(0, 5));
    }
  }
  return stems;
}

// The user's requests to forget. A request cancels each earlier memory that has all its significant words.
class Forgotten {
 public:
  bool is_empty() const { return requests_.empty(); }

  void add(std::string_view request, std::optional<Time> time) {
    std::set<std::string> stems = word_stems_of(request);
    if (stems.empty()) return;
    const auto rarest =
        std::ranges::min_element(stems, {}, [&](const std::string& word) { return requests_[word].size(); });
    std::optional<Time>& latest = requests_[*rarest][stems];
    latest = std::max(latest, time);
  }

  bool operator()(const Memory& memory) const {
    const std::set<std::string> said = word_stems_of(memory.text);
    const auto takes_back = [&](const auto& request) {
      return memory.updated <= request.second && std::ranges::includes(said, request.first);
    };
    return std::ranges::any_of(said, [&](const std::string& word) {
      return requests_.contains(word) && std::ranges::any_of(requests_.at(word), takes_back);
    });
  }

 private:
  // Each request and its latest time, filed under one of its words, so that a memory is compared with few.
  std::map<std::string, std::map<std::set<std::string>, std::optional<Time>>> requests_;
};

// Conversations come in any order, so requests to forget are applied at the end.
class Memories {
 public:
  void read(json::Value conversation) {
    const json::Value mapping = conversation["mapping"];
    const std::optional<Time> began = time_of(conversation["create_time"]);
    std::set<std::string_view> refused;
    for (const auto [id, node] : mapping.members()) {
      if (node["message"]["author"]["name"].str() != "bio") continue;
      const std::string answer = to_lower(node["message"]["content"]["parts"][0].str());
      if (contains(answer, "disabled") || contains(answer, "full")) refused.insert(node["parent"].str());
    }
    // Every branch counts: a memory stays saved when its message is edited away.
    for (const auto [id, node] : mapping.members()) {
      const json::Value message = node["message"];
      const std::optional<Time> time = message["create_time"] ? wire::chatgpt_time(message) : began;
      if (message["recipient"].str() == "bio" && message["author"]["role"].str() == "assistant") {
        if (!refused.contains(id))
          read_saved(message["content"]["parts"][0].str(message["content"]["text"].str()), time);
      } else {
        read_context(message, time);
      }
    }
  }

  void hand_over(Reading& reading) {
    for (auto& [text, memory] : memories_) reading.memories.push_back(std::move(memory));
    std::ranges::stable_sort(reading.memories, {}, &Memory::created);
    if (!forgotten_.is_empty()) reading.retractions.emplace_back(std::move(forgotten_));
  }

 private:
  void read_saved(std::string_view text, std::optional<Time> time) {
    for (const std::string& statement : statements_in(text)) {
      if (to_lower(statement).starts_with("forget ")) {
        forgotten_.add(statement, time);
      } else {
        keep(statement, Category::kKnowledge, time);
      }
    }
  }

  void read_context(json::Value message, std::optional<Time> time) {
    const json::Value content = message["content"];
    const json::Value own = message["metadata"]["user_context_message_data"];
    keep_all(own ? own["about_user_message"].str() : unframed(content["user_profile"].str()),
             Category::kIdentity, time);
    keep_all(own ? own["about_model_message"].str() : unframed(content["user_instructions"].str()),
             Category::kPreference, time);
    // "1. [2025-03-01]. Lives in Porto."
    for (const std::string& item : statements_in(content["model_set_context"].str())) {
      std::string_view text = item;
      const auto saved =
          text.starts_with('[') && text.size() > 13 ? parse_time(text.substr(1, 10)) : std::nullopt;
      if (saved) text = trim(text.substr(13));
      keep(std::string(text), Category::kKnowledge, saved ? saved : time);
    }
  }

  // The copy that the model sees has the user's words in a fence, after a preamble.
  static std::string_view unframed(std::string_view text) {
    return text.starts_with("The user provided") ? between(text, "```", "```").value_or("") : text;
  }

  void keep_all(std::string_view text, Category category, std::optional<Time> time) {
    if (text.empty()) return;
    for (const std::string& statement : statements_in(text)) keep(statement, category, time);
  }

  void keep(const std::string& text, Category category, std::optional<Time> time) {
    Memory& memory = memories_.try_emplace(text, Memory{.text = text, .category = category, .created = time})
                         .first->second;
    if (time && (!memory.created || time < memory.created)) memory.created = time;
    memory.updated = std::max(memory.updated, time);
  }

  std::map<std::string, Memory> memories_;
  Forgotten forgotten_;
};

bool recognises(json::Value entry) {
  return entry["mapping"].is_object() &&
         first_of(entry, {"conversation_id", "current_node", "create_time", "title", "id"});
}

void read(Entries& entries, Reading& reading) {
  Memories memories;
  while (const json::Value conversation = entries.next()) {
    // Even an empty conversation has a root, and may have a system message and instructions.
    if (conversation["mapping"].size() > 3 || !conversation["mapping"]) reading.note_unknown_entry();
    send_turns(reading, wire::chatgpt_turns(conversation));
    memories.read(conversation);
  }
  memories.hand_over(reading);
}

}  // namespace

extern constexpr Source kSource{.name = "chatgpt", .json = {recognises, read}};

}  // namespace om::parse::chatgpt
