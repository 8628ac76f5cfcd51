// Any record that travels in a pipe.
#pragma once

#include <string_view>
#include <variant>

#include "common/base/json/document.h"
#include "common/store/records/checkpoint.h"
#include "common/store/records/memory.h"
#include "common/store/records/turn.h"

namespace om {

using Record = std::variant<Turn, Memory, Checkpoint>;

// The "kind" of a record, "turn" if it names none. Throws Error, with no place, for what is not an object
// or has a newer format version.
std::string_view kind_of(json::Value object);

// Throws Error, with no place, saying why this is no record.
Record read_record(json::Value object);

// Parses `text` into `document` and returns the root. Throws Error if it is not JSON.
json::Value parse_or_throw(json::Document& document, std::string_view text);

void write_json(json::Writer& out, const Record& record);

}  // namespace om
