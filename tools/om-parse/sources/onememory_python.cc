// The earlier OneMemory, in Python. It used ~/.onememory too, so its files may be among ours, which all have
// a "v". They are imported, and left as they are.
#include "tools/om-parse/conversation.h"
#include "tools/om-parse/imports.h"
#include "tools/om-parse/text.h"

namespace om::parse::onememory_python {
namespace {

bool is_log(std::string_view path) { return path.ends_with('/') || path.ends_with(".json"); }

bool is_memory_file(std::string_view path) {
  consume(path, "knowledge/");
  return path.empty() || (path.ends_with(".json") && !contains(path, "/"));
}

std::vector<Place> places(const Store& store) {
  std::vector<Place> all;
  for (const Path& root : {store.root(), home_directory() / ".onememory"}) {
    all.push_back({root / "hippocampus", is_log, true});
    all.push_back({root / "cortex", is_memory_file, true});
  }
  return all;
}

bool is_conversation(json::Value entry) { return entry["provider"].exists() && entry["messages"].is_array(); }

bool is_memory(json::Value entry) {
  return entry["id"] && entry["content"].is_string() && entry["category"].is_string() &&
         first_of(entry, {"importance", "tags", "timestamp"});
}

bool recognises(json::Value entry) {
  return !entry["v"].exists() &&
         (is_memory(entry) || is_conversation(entry) || is_conversation(entry["conversations"][0]));
}

void read_conversation(json::Value record, Reading& reading) {
  const std::string_view id = record["id"].str(record["timestamp"].str());
  Conversation conversation(reading, id);
  int place = 0;
  for (const json::Value message : record["messages"].items()) {
    const std::string text = text_of(message["content"]);
    if (message["role"].str() == "user" && !text.empty()) {
      const auto time = time_of(record["timestamp"]);
      conversation.prompt(make_id({id, record["timestamp"].str(), std::to_string(place), digest_of(text)}),
                          time ? std::optional(*time + std::chrono::milliseconds(place)) : time, text);
      conversation.model(record["model"].str());
      ++place;
    } else if (message["role"].str() == "assistant") {
      conversation.reply(text);
    }
  }
  conversation.finish();
}

void read(Entries& entries, Reading& reading) {
  while (const json::Value entry = entries.next()) {
    if (is_memory(entry)) {
      Memory& memory = reading.memories.emplace_back(memory_from(entry["content"].str(), entry));
      memory.category = category_like(entry["category"].str());
    } else if (is_conversation(entry)) {
      read_conversation(entry, reading);
    }
    for (const json::Value conversation : entry["conversations"].items())
      read_conversation(conversation, reading);
  }
}

}  // namespace

extern constexpr Source kSource{.name = "onememory_python", .places = places, .json = {recognises, read}};

}  // namespace om::parse::onememory_python
