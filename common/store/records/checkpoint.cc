#include "common/store/records/checkpoint.h"

#include "common/base/util/error.h"

namespace om {

Checkpoint read_checkpoint(json::Value object) {
  const std::int64_t turns = object["turns"].integer().value_or(-1);
  if (object["path"].str().empty() || turns < 0) {
    throw Error(R"(a checkpoint needs "path" and "turns")", std::string(kRecordsHint));
  }
  Checkpoint checkpoint{.path = std::string(object["path"].str()),
                        .turns = static_cast<std::uint64_t>(turns)};
  for (const json::Member member : object.members()) {
    if (member.name != "path" && member.name != "turns") field::keep(member, checkpoint.extra);
  }
  return checkpoint;
}

void write_json(json::Writer& out, const Checkpoint& checkpoint) {
  begin_record(out, "checkpoint");
  out.field("path", checkpoint.path).field("turns", checkpoint.turns);
  write_extra(out, checkpoint.extra);
  out.end_object();
}

}  // namespace om
