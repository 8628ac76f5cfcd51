// Code shared by all kinds of record: the format version, type-checked fields and unknown fields.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/json/value.h"
#include "common/base/json/writer.h"
#include "common/base/util/time.h"

namespace om {

constexpr int kFormatVersion = 1;
constexpr std::string_view kDefaultProfile = "default_user";
constexpr std::string_view kRecordsHint = "see onememory-records(5) for the fields of a record";

// A field that the record's struct has no member for. It is kept and written back unchanged.
struct ExtraField {
  std::string name;
  std::string json;
  bool operator==(const ExtraField&) const = default;
};
using ExtraFields = std::vector<ExtraField>;

// Returns the JSON of the field with that name, or "".
std::string_view find_extra(const ExtraFields& fields, std::string_view name);

// Readers for typed fields. Each treats null as missing, and throws an Error that names the field if the
// value has the wrong type.
namespace field {
std::string text(const json::Member& member);
std::string identifier(const json::Member& member);  // A string, or a number as it was written.
std::vector<std::string> texts(const json::Member& member);
std::optional<Time> time(const json::Member& member);  // RFC 3339, or Unix time.
std::optional<double> fraction(const json::Member& member);
std::optional<bool> flag(const json::Member& member);
json::Children<json::Value> objects(const json::Member& member);
// Adds the member to `fields`, unless it is "v" or "kind".
void keep(const json::Member& member, ExtraFields& fields);
}  // namespace field

// Opens the object, and writes "v" and "kind".
void begin_record(json::Writer& out, std::string_view kind);
void write_time(json::Writer& out, std::string_view name, std::optional<Time> time);
void write_texts(json::Writer& out, std::string_view name, const std::vector<std::string>& texts);
// Writes the keys as hexadecimal strings.
void write_keys(json::Writer& out, std::string_view name, const std::vector<std::uint64_t>& keys);
void write_extra(json::Writer& out, const ExtraFields& fields);

// Serialises any record. The default layout is one line, without the newline.
template <typename T>
std::string to_json(const T& record, json::Layout layout = json::Layout::kCompact) {
  json::Writer out(layout);
  write_json(out, record);
  return out.take();
}

}  // namespace om
