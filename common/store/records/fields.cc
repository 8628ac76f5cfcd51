#include "common/store/records/fields.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/util/error.h"
#include "common/base/util/hash.h"

namespace om {
namespace {

[[noreturn]] void refuse(const json::Member& member, std::string_view wanted) {
  throw Error(fmt::format("\"{}\" must be {}", member.name, wanted), std::string(kRecordsHint));
}

json::Children<json::Value> items_of(const json::Member& member, json::Type type, std::string_view wanted) {
  if (member.value && !member.value.is_array()) refuse(member, wanted);
  for (const json::Value item : member.value.items()) {
    if (item.type() != type) refuse(member, wanted);
  }
  return member.value.items();
}

// Detects numbers such as 20260221 and 20260221073721, which would be misread as Unix times in 1970 and 2612.
bool spells_a_date(std::string_view numeral) {
  return (numeral.size() == 8 || numeral.size() == 14) && numeral.starts_with("20") &&
         parse_time(
             fmt::format("{}-{}-{}", numeral.substr(0, 4), numeral.substr(4, 2), numeral.substr(6, 2)));
}

}  // namespace

std::string_view find_extra(const ExtraFields& fields, std::string_view name) {
  const auto found = std::ranges::find(fields, name, &ExtraField::name);
  return found == fields.end() ? std::string_view() : found->json;
}

std::string field::text(const json::Member& member) {
  if (member.value && !member.value.is_string()) {
    refuse(member, fmt::format("a string, not {}", json::describe(member.value.type())));
  }
  return std::string(member.value.str());
}

std::string field::identifier(const json::Member& member) {
  return member.value.is_number() ? std::string(member.value.numeral()) : text(member);
}

std::vector<std::string> field::texts(const json::Member& member) {
  std::vector<std::string> texts;
  for (const json::Value item : items_of(member, json::Type::kString, "a list of strings")) {
    if (!item.str().empty()) texts.emplace_back(item.str());
  }
  return texts;
}

std::optional<Time> field::time(const json::Member& member) {
  if (!member.value || member.value.str("?").empty()) return std::nullopt;
  const auto number = member.value.number();
  const auto time = number ? from_unix_time(*number) : parse_time(member.value.str());
  if (!time || spells_a_date(member.value.numeral())) refuse(member, "a time such as 2026-02-21T07:37:21Z");
  return time;
}

std::optional<double> field::fraction(const json::Member& member) {
  if (!member.value) return std::nullopt;
  const auto number = member.value.number();
  if (!number || *number < 0 || *number > 1) refuse(member, "a number from 0 to 1");
  return number;
}

std::optional<bool> field::flag(const json::Member& member) {
  if (!member.value) return std::nullopt;
  if (!member.value.is_bool()) refuse(member, "true or false");
  return member.value.is_true();
}

json::Children<json::Value> field::objects(const json::Member& member) {
  return items_of(member, json::Type::kObject, "a list of objects");
}

void field::keep(const json::Member& member, ExtraFields& fields) {
  if (member.name == "v" || member.name == "kind") return;
  fields.push_back({std::string(member.name), member.value.dump()});
}

void begin_record(json::Writer& out, std::string_view kind) {
  out.begin_object().field("v", kFormatVersion).field("kind", kind);
}

void write_time(json::Writer& out, std::string_view name, std::optional<Time> time) {
  if (time) out.field(name, format_time(*time));
}

void write_texts(json::Writer& out, std::string_view name, const std::vector<std::string>& texts) {
  if (!texts.empty()) out.key(name).list(texts);
}

void write_keys(json::Writer& out, std::string_view name, const std::vector<std::uint64_t>& keys) {
  if (keys.empty()) return;
  out.key(name).begin_array();
  for (const std::uint64_t key : keys) out.value(to_hex(key));
  out.end_array();
}

void write_extra(json::Writer& out, const ExtraFields& fields) {
  for (const ExtraField& field : fields) out.key(field.name).raw(field.json);
}

}  // namespace om
