#include "common/store/records/memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "common/base/util/error.h"
#include "common/base/util/strings.h"

namespace om {
namespace {

constexpr std::array<std::string_view, 4> kStatusNames{"active", "superseded", "archived", "suggested"};
constexpr std::array<std::string_view, 5> kAuthorNames{"rules", "model", "import", "assistant", "user"};

template <typename Enum>
Enum parse_name(std::span<const std::string_view> names, std::string_view name, std::string_view what) {
  const auto found = std::ranges::find(names, to_lower(trim(name)));
  if (found == names.end()) throw Error(fmt::format("unknown {}", what), "use one of: " + join(names, ", "));
  return static_cast<Enum>(found - names.begin());
}

std::vector<Ending> read_endings(const json::Member& list) {
  std::vector<Ending> endings;
  for (const json::Value object : field::objects(list)) {
    if (const auto time = field::time({"time", object["time"]})) {
      endings.push_back({*time, field::identifier({"by", object["by"]})});
    }
  }
  return endings;
}

}  // namespace

bool is_memory_id(std::string_view id) {
  const auto allowed = [](char c) { return is_lower(c) || is_digit(c) || c == '-' || c == '_'; };
  return !id.empty() && id.size() <= 64 && std::ranges::all_of(id, allowed);
}

std::string_view name_of(Category category) { return kCategoryNames.at(static_cast<std::size_t>(category)); }
std::string_view name_of(Status status) { return kStatusNames.at(static_cast<std::size_t>(status)); }
std::string_view name_of(Author author) { return kAuthorNames.at(static_cast<std::size_t>(author)); }

Category parse_category(std::string_view name) {
  return parse_name<Category>(kCategoryNames, name, "category");
}
Status parse_status(std::string_view name) { return parse_name<Status>(kStatusNames, name, "status"); }
Author parse_author(std::string_view name) {
  return parse_name<Author>(kAuthorNames, name, "value of \"by\"");
}

std::vector<Evidence> read_evidence(const json::Member& list) {
  std::vector<Evidence> all;
  for (const json::Value object : field::objects(list)) {
    Evidence& evidence = all.emplace_back();
    for (const json::Member member : object.members()) {
      // clang-format off
      if (member.name == "turn") evidence.turn = field::identifier(member);
      else if (member.name == "source") evidence.source = field::text(member);
      else if (member.name == "time") evidence.time = field::time(member);
      else if (member.name == "quote") evidence.quote = field::text(member);
      else evidence.extra.push_back({std::string(member.name), member.value.dump()});
      // clang-format on
    }
  }
  return all;
}

Memory read_memory(json::Value object) {
  Memory memory;
  for (const json::Member member : object.members()) {
    const std::string_view name = member.name;
    if (!member.value && (name == "category" || name == "status" || name == "by")) continue;
    // clang-format off
    if (name == "id") memory.id = field::identifier(member);
    else if (name == "text") memory.text = field::text(member);
    else if (name == "category") memory.category = parse_category(field::text(member));
    else if (name == "status") memory.status = parse_status(field::text(member));
    else if (name == "superseded_by") memory.superseded_by = field::identifier(member);
    else if (name == "confidence") memory.confidence = field::fraction(member).value_or(memory.confidence);
    else if (name == "project") memory.project = field::text(member);
    else if (name == "repo") memory.repo = field::text(member);
    else if (name == "profile") memory.profile = field::text(member);
    else if (name == "source") memory.source = field::text(member);
    else if (name == "entities") memory.entities = field::texts(member);
    else if (name == "created") memory.created = field::time(member);
    else if (name == "updated") memory.updated = field::time(member);
    else if (name == "by") memory.by = parse_author(field::text(member));
    else if (name == "pinned") memory.pinned = field::flag(member).value_or(false);
    else if (name == "evidence") memory.evidence = read_evidence(member);
    else if (name == "ended") memory.ended = read_endings(member);
    else if (name != "score" && name != "seal") field::keep(member, memory.extra);
    // clang-format on
  }
  if (trim(memory.text).empty()) throw Error(R"(the memory has no "text")", std::string(kRecordsHint));
  return memory;
}

void write_json(json::Writer& out, const Evidence& evidence) {
  out.begin_object().optional_field("turn", evidence.turn).optional_field("source", evidence.source);
  write_time(out, "time", evidence.time);
  out.optional_field("quote", evidence.quote);
  write_extra(out, evidence.extra);
  out.end_object();
}

void write_json(json::Writer& out, const Memory& memory) {
  begin_record(out, "memory");
  out.optional_field("id", memory.id).field("text", memory.text).field("category", name_of(memory.category));
  out.field("status", name_of(memory.status)).optional_field("superseded_by", memory.superseded_by);
  out.field("confidence", memory.confidence);
  out.optional_field("project", memory.project).optional_field("repo", memory.repo);
  out.optional_field("profile", memory.profile).optional_field("source", memory.source);
  out.key("entities").list(memory.entities);
  write_time(out, "created", memory.created);
  write_time(out, "updated", memory.updated);
  out.field("by", name_of(memory.by)).field("pinned", memory.pinned).key("evidence").begin_array();
  for (const Evidence& evidence : memory.evidence) write_json(out, evidence);
  out.end_array();
  if (!memory.ended.empty()) {
    out.key("ended").begin_array();
    for (const Ending& ending : memory.ended) {
      out.begin_object().field("time", format_time(ending.time)).optional_field("by", ending.by).end_object();
    }
    out.end_array();
  }
  write_extra(out, memory.extra);
  out.end_object();
}

}  // namespace om
