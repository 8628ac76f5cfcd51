// Mem0, which has several kinds of export: records alone, in an array or under "results", or its plugin's
// Markdown.
#include <map>

#include "common/base/util/utf8.h"
#include "tools/om-parse/imports.h"
#include "tools/om-parse/reading.h"
#include "tools/om-parse/text.h"

namespace om::parse::mem0 {
namespace {

std::string_view text_in(json::Value record) { return first_of(record, {"memory", "text", "content"}).str(); }

bool is_record(json::Value record) {
  return record["memory"].is_string() &&
         (record.size() == 1 || first_of(record, {"id", "user_id", "agent_id", "metadata"}));
}

bool recognises(json::Value entry) { return is_record(entry) || is_record(entry["results"][0]); }

// "text" and "content" are common names, so all other members must be Mem0's.
bool resembles(json::Value entry) {
  if (entry["results"].is_array() && entry["results"].size() == 0) return true;
  const json::Value record = entry["results"] ? entry["results"][0] : entry;
  return first_of(record, {"memory", "text", "content"}).is_string() &&
         std::ranges::all_of(record.members(), [](json::Member member) {
           return is_one_of(member.name, {"id", "memory", "text", "content", "hash", "metadata", "categories",
                                          "created_at", "updated_at", "user_id", "agent_id", "app_id",
                                          "run_id", "expiration_date"});
         });
}

void read_record(json::Value record, Reading& reading) {
  if (text_in(record).empty()) return reading.note_unknown_entry();
  const auto status = status_like(first_of(record, {"event", "state"}).str());
  if (!status || record["deleted_at"]) return reading.understood();
  Memory& memory = reading.memories.emplace_back(memory_from(text_in(record), record));
  memory.category =
      category_like(record["categories"].dump() + first_of(record["metadata"], {"category", "type"}).dump());
  const auto expiry = time_of(record["expiration_date"]);
  memory.status = expiry && *expiry < now() ? Status::kArchived : *status;
}

void read_json(Entries& entries, Reading& reading) {
  while (const json::Value entry = entries.next()) {
    if (!entry["results"]) read_record(entry, reading);
    for (const json::Value record : entry["results"].items()) read_record(record, reading);
  }
}

using Lines = std::span<const std::string_view>;
using Fields = std::map<std::string_view, std::string_view>;

// Takes "---", lines of "key: value" with an id among them, and "---" off the front of `lines`.
std::optional<Fields> take_header(Lines& lines) {
  if (lines.empty() || trim(lines.front()) != "---") return std::nullopt;
  Fields fields;
  for (std::size_t at = 1; at < lines.size(); ++at) {
    const std::string_view line = trim(lines[at]);
    if (line == "---" && fields.contains("id")) {
      lines = lines.subspan(at + 1);
      return fields;
    }
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) break;
    fields[line.substr(0, colon)] = trim(line.substr(colon + 1));
  }
  return std::nullopt;
}

bool is_markdown_export(std::string_view head) {
  if (!starts_with_any(trim(head), {"---", "#"})) return false;
  const std::vector<std::string_view> all = split(head, '\n');
  for (Lines lines = all; !lines.empty(); lines = lines.subspan(1)) {
    if (const auto fields = take_header(lines)) {
      return fields->contains("created_at") &&
             (fields->contains("confidence") || fields->contains("categories") || fields->contains("type"));
    }
  }
  return false;
}

void read_markdown(Input& input, Reading& reading) {
  const std::string text = repair_utf8(input.rest());
  const std::vector<std::string_view> all = split(text, '\n');
  Memory* memory = nullptr;
  for (Lines lines = all; !lines.empty();) {
    if (auto fields = take_header(lines)) {
      memory = &reading.memories.emplace_back();
      memory->created = parse_time((*fields)["created_at"]);
      memory->category = category_like(std::string((*fields)["type"]).append((*fields)["categories"]));
      set_confidence(*memory, parse_double((*fields)["confidence"]));
      continue;
    }
    const std::string_view line = lines.front();
    if (memory != nullptr) memory->text.append(line.substr(0, line.find('\r'))) += '\n';
    lines = lines.subspan(1);
  }
}

}  // namespace

extern constexpr Source kSource{.name = "mem0",
                                .json = {recognises, read_json},
                                .text = {is_markdown_export, read_markdown},
                                .resembles = resembles};

}  // namespace om::parse::mem0
