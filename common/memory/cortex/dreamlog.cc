#include "common/memory/cortex/dreamlog.h"

#include <fmt/core.h>

#include "common/store/files/append.h"
#include "common/store/files/record_files.h"
#include "common/store/records/differs.h"

namespace om::memory {
namespace {

std::string reason_for_adding(const Derived& derived) {
  const Memory& memory = derived.memory;
  if (derived.rule.empty() || memory.evidence.empty())
    return fmt::format("journalled, by {}", name_of(memory.by));
  return fmt::format("{} matched turn {}", derived.rule, memory.evidence.front().turn);
}

Change change_of_status(const Memory& memory) {
  if (memory.status == Status::kSuperseded) {
    return {
        "superseded",
        fmt::format("{} says the same, or was said later and cannot be true as well", memory.superseded_by),
        memory};
  }
  if (memory.status == Status::kSuggested) return {"suggested", "no judge is sure of it", memory};
  if (memory.status == Status::kActive) return {"restored", "it was said or asked for again", memory};
  const bool forgotten = !memory.ended.empty() && memory.ended.back().by.empty();
  return {"archived", forgotten ? "the user took it back in a chat" : "it was archived, or only ends another",
          memory};
}

}  // namespace

std::optional<Change> describe_change(const std::optional<Memory>& before,
                                      const std::optional<Derived>& after) {
  if (!after) {
    if (!before) return std::nullopt;
    Change removal{"removed", "no turn or journal line gives it any more, or a judge has dropped it",
                   *before};
    removal.memory.status = Status::kArchived;
    return removal;
  }
  const Memory& memory = after->memory;
  if (!before && memory.status == Status::kSuggested)
    return Change{"suggested", reason_for_adding(*after), memory};
  if (!before) {
    const std::string state = memory.status == Status::kActive ? "" : "; " + change_of_status(memory).reason;
    return Change{"added", reason_for_adding(*after) + state, memory};
  }
  if (*before == memory) return std::nullopt;
  if (before->status == Status::kSuggested && memory.status == Status::kActive)
    return Change{"added", "the suggestion was kept, confirmed by a judge, or said again on another day",
                  memory};
  if (before->status != memory.status) return change_of_status(memory);
  if (memory.evidence.size() > before->evidence.size() && differs(memory.evidence.back()))
    return std::nullopt;
  if (memory.evidence.size() > before->evidence.size()) {
    return Change{
        "strengthened",
        fmt::format("said {} times, last in turn {}", memory.evidence.size(), memory.evidence.back().turn),
        memory};
  }
  return Change{"updated", "an edit, a fuller turn or other rules changed it", memory};
}

void write_dreamlog(const WriteAccess& access, std::uint64_t turns, std::span<const Change> changes) {
  if (turns == 0 && changes.empty()) return;
  const Time time = now();
  json::Writer out;
  begin_record(out, "dream");
  out.field("time", format_time(time)).field("turns", turns).field("changes", changes.size()).end_object();
  std::string lines = out.take() + '\n';
  for (const Change& change : changes) {
    begin_record(out, "change");
    out.field("time", format_time(time)).field("memory", change.memory.id).field("action", change.action);
    lines += out.field("reason", change.reason).end_object().take() + '\n';
  }
  append_lines(access.store().dreamlog() / turn_file(format_date(time), access.device()), lines);
}

}  // namespace om::memory
