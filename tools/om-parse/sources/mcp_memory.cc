// The reference memory server of the Model Context Protocol: a graph, with one entity or relation on each
// line.
#include <fmt/core.h>

#include "tools/om-parse/reading.h"
#include "tools/om-parse/text.h"

namespace om::parse::mcp_memory {
namespace {

// Unless told otherwise the server writes beside its own code, which npx keeps in its cache.
std::vector<Place> places(const Store& /*store*/) {
  if (const auto chosen = environment("MEMORY_FILE_PATH")) return {{expand_home(*chosen)}};
  std::vector<Place> all;
  std::error_code failed;
  for (std::filesystem::directory_iterator cached(home_directory() / ".npm/_npx", failed), end;
       !failed && cached != end; cached.increment(failed)) {
    for (const char* name : {"memory.jsonl", "memory.json"}) {
      all.push_back({cached->path() / "node_modules/@modelcontextprotocol/server-memory/dist" / name});
    }
  }
  return all;
}

bool is_entity(json::Value entry) { return entry["name"].is_string() && entry["observations"].is_array(); }
bool is_relation(json::Value entry) { return entry["from"] && entry["to"] && entry["relationType"]; }
bool recognises(json::Value entry) {
  return is_entity(entry) || is_relation(entry) || is_entity(entry["entities"][0]);
}

// Models name things like identifiers: "works_at", "Ada_Lovelace".
std::string spelled_out(json::Value name) {
  std::string words(name.str());
  std::ranges::replace(words, '_', ' ');
  return words;
}

void read_node(json::Value node, Reading& reading) {
  if (is_relation(node)) {
    const std::string from(node["from"].str());
    const std::string to(node["to"].str());
    reading.memories.push_back({.text = fmt::format("{} {} {}", from, spelled_out(node["relationType"]), to),
                                .entities = {from, to}});
  } else if (is_entity(node)) {
    // An observation leaves out whom it is about, and a memory must make sense alone.
    const std::string name(node["name"].str());
    for (const json::Value observation : node["observations"].items()) {
      const std::string_view text = trim(observation.str());
      if (text.empty()) continue;
      reading.memories.push_back(
          {.text = text.starts_with(name + ' ') ? std::string(text) : fmt::format("{}: {}", name, text),
           .entities = {name}});
    }
  } else if (!node["entities"]) {
    reading.note_unknown_entry();
  }
}

void read(Entries& entries, Reading& reading) {
  while (const json::Value entry = entries.next()) {
    read_node(entry, reading);
    // The output of its read_graph tool.
    for (const json::Value entity : entry["entities"].items()) read_node(entity, reading);
    for (const json::Value relation : entry["relations"].items()) read_node(relation, reading);
  }
}

}  // namespace

extern constexpr Source kSource{.name = "mcp_memory", .places = places, .json = {recognises, read}};

}  // namespace om::parse::mcp_memory
