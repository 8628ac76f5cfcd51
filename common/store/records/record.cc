#include "common/store/records/record.h"

#include <fmt/core.h>

namespace om {

std::string_view kind_of(json::Value object) {
  if (!object.is_object()) {
    throw Error(fmt::format("a record must be an object, not {}", json::describe(object.type())),
                std::string(kRecordsHint));
  }
  if (const json::Value given = object["v"]) {
    const std::int64_t version = given.integer().value_or(0);
    if (version < 1) throw Error(R"("v" must be a format version, such as 1)", std::string(kRecordsHint));
    if (version > kFormatVersion) {
      throw Error(
          fmt::format("the record has format {}, and this version reads up to {}", version, kFormatVersion),
          "upgrade OneMemory on this machine");
    }
  }
  const json::Value kind = object["kind"];
  return kind ? kind.str() : "turn";
}

Record read_record(json::Value object) {
  const std::string_view kind = kind_of(object);
  if (kind == "turn") return read_turn(object);
  if (kind == "memory") return read_memory(object);
  if (kind == "checkpoint") return read_checkpoint(object);
  throw Error(R"("kind" must be "turn", "memory" or "checkpoint")", std::string(kRecordsHint));
}

json::Value parse_or_throw(json::Document& document, std::string_view text) {
  document.parse(text);
  if (!document.ok()) throw Error(document.problem());
  return document.root();
}

void write_json(json::Writer& out, const Record& record) {
  std::visit([&](const auto& each) { write_json(out, each); }, record);
}

}  // namespace om
