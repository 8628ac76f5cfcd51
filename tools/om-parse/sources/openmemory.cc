// OpenMemory's export: a zip that holds every memory twice, deleted ones too, as lines and as one document.
#include <map>

#include "tools/om-parse/imports.h"
#include "tools/om-parse/reading.h"
#include "tools/om-parse/text.h"

namespace om::parse::openmemory {
namespace {

bool is_record(json::Value entry) {
  return entry["id"] && entry["content"].is_string() && entry["state"].is_string();
}

bool recognises(json::Value entry) {
  return is_record(entry) || is_record(entry["memories"][0]) ||
         (entry["memories"].is_array() && entry["export_meta"]);
}

void read_record(json::Value record, std::string_view labels, Reading& reading) {
  if (!record["content"].is_string()) return reading.note_unknown_entry();
  const auto status = status_like(record["state"].str(record["deleted_at"] ? "deleted" : ""));
  if (!status) return reading.understood();
  Memory& memory = reading.memories.emplace_back(memory_from(record["content"].str(), record));
  memory.category = category_like(labels);
  memory.status = *status;
}

void read(Entries& entries, Reading& reading) {
  while (const json::Value entry = entries.next()) {
    if (!entry["memories"]) {
      read_record(entry, entry["categories"].dump(), reading);
      continue;
    }
    std::map<std::string, std::string_view> names;
    for (const json::Value category : entry["categories"].items())
      names[category["id"].dump()] = category["name"].str();
    for (const json::Value record : entry["memories"].items()) {
      std::string labels;
      for (const json::Value id : record["category_ids"].items()) labels += names[id.dump()];
      read_record(record, labels, reading);
    }
  }
}

}  // namespace

extern constexpr Source kSource{.name = "openmemory", .json = {recognises, read}};

}  // namespace om::parse::openmemory
