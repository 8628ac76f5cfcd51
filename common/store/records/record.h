// The records that tools pass to each other through pipes.
#pragma once

#include <string_view>
#include <variant>

#include "common/base/json/document.h"
#include "common/store/records/checkpoint.h"
#include "common/store/records/memory.h"
#include "common/store/records/turn.h"

namespace om {

using Record = std::variant<Turn, Memory, Checkpoint>;

// Returns a record's "kind", which defaults to "turn". Throws Error if the value is not an object or has a
// newer format.
std::string_view kind_of(json::Value object);

// Throws an Error that says why the value is not a valid record. The caller adds the file and line.
Record read_record(json::Value object);

// Parses `text` into `document` and returns the root. Throws Error if it is not JSON.
json::Value parse_or_throw(json::Document& document, std::string_view text);

void write_json(json::Writer& out, const Record& record);

}  // namespace om
