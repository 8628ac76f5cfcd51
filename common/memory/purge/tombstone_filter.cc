#include "common/memory/purge/tombstone_filter.h"

#include <algorithm>

#include "common/extract/claims/memory_id.h"
#include "common/store/files/damage.h"
#include "common/store/records/record.h"
#include "common/store/records/verdict.h"

namespace om::memory {
namespace {

template <typename Record>
std::optional<std::string> covered_or_stripped(Record& record, const Tombstones& tombstones) {
  if (tombstones.covers(record)) return "";
  return tombstones.strip(record) ? std::optional(to_json(record)) : std::nullopt;
}

}  // namespace

std::optional<std::string> TombstoneFilter::revise(std::string_view text, const Path& file,
                                                   std::optional<Time> day) {
  try {
    return revise_record(parse_or_throw(document_, text), day);
  } catch (const Error&) {
    return !spares(text, file) && is_covered_fragment(text) ? std::optional<std::string>("") : std::nullopt;
  }
}

bool TombstoneFilter::spares(std::string_view text, const Path& file) {
  if (!has_newer_format(text)) return false;
  spared_.insert(file);
  return true;
}

std::vector<Problem> TombstoneFilter::spared() const {
  std::vector<Problem> problems;
  for (const Path& file : spared_)
    problems.emplace_back(newer_format_in(file)).cause += "; it may still hold what was forgotten";
  return problems;
}

std::optional<std::string> TombstoneFilter::revise_lines(std::string_view text, const Path& file,
                                                         std::optional<Time> day) {
  std::string kept;
  bool changed = false;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest.remove_prefix(line.size());
    for (const std::string_view record : split_records(line)) {
      const auto revised = revise(record, file, day);
      changed |= revised.has_value();
      if (revised && revised->empty()) continue;
      kept.append(revised ? *revised : record);
      if (line.ends_with('\n') ? !kept.ends_with('\n') : revised.has_value()) kept += '\n';
    }
  }
  return changed ? std::optional(std::move(kept)) : std::nullopt;
}

std::optional<std::string> TombstoneFilter::revise_record(json::Value object, std::optional<Time> day) const {
  const std::string_view kind = kind_of(object);
  if (kind == "turn") {
    Turn turn = read_turn(object);
    if (turn.id.empty()) turn.id = derive_id(turn);
    if (!turn.time) turn.time = day;
    if (tombstones_.covers(turn)) return "";
  } else if (kind == "memory") {
    Memory memory = read_memory(object);
    if (memory.profile.empty()) memory.profile = kDefaultProfile;
    if (!is_memory_id(memory.id)) memory.id = extract::memory_id(memory);
    return covered_or_stripped(memory, tombstones_);
  } else if (kind == "edit") {
    Edit edit = read_edit(object);
    return covered_or_stripped(edit, tombstones_);
  } else if (kind == "verdict" && tombstones_.covers(read_verdict(object).about)) {
    return "";
  }
  return std::nullopt;
}

// A truncated or damaged line can still be identified, because ids are written before any text.
bool TombstoneFilter::is_covered_fragment(std::string_view text) {
  const std::size_t end =
      std::min({text.find(R"(,"user":)"), text.find(R"(,"text":)"), text.find(R"(,"ruling":)")});
  if (end == std::string_view::npos) return false;
  const json::Value head = document_.parse(std::string(text.substr(0, end)) + '}');
  const std::string_view kind = head["kind"].str("turn");
  if (kind == "verdict")
    return tombstones_.covers(Evidence{std::string(head["turn"].str()), std::string(head["source"].str())});
  if (kind != "turn") return tombstones_.forgot(head[kind == "edit" ? "memory" : "id"].str()).has_value();
  return tombstones_.covers(Turn{.id = std::string(head["id"].str()),
                                 .source = std::string(head["source"].str()),
                                 .conversation = std::string(head["conversation"].str()),
                                 .time = parse_time(head["time"].str())});
}

}  // namespace om::memory
