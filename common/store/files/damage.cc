#include "common/store/files/damage.h"

#include "common/base/json/document.h"
#include "common/base/util/strings.h"
#include "common/store/records/fields.h"

namespace om {
namespace {

// Finds where the next record starts. A string cannot contain the opening, because its quotes would be
// escaped. A nested record can, and is skipped.
std::size_t next_record(std::string_view line) {
  constexpr std::string_view kOpening = R"({"v":)";
  std::size_t at = line.find(kOpening, 1);
  while (at != std::string_view::npos && contains(":,[", line.substr(at - 1, 1)))
    at = line.find(kOpening, at + 1);
  return at;
}

}  // namespace

std::vector<std::string_view> split_records(std::string_view line) {
  std::size_t next = next_record(line);
  if (next == std::string_view::npos || json::Document(line).ok()) return {line};
  std::vector<std::string_view> records;
  for (; next != std::string_view::npos; next = next_record(line)) {
    records.push_back(line.substr(0, next));
    line.remove_prefix(next);
  }
  records.push_back(line);
  return records;
}

bool has_newer_format(std::string_view record) {
  if (const json::Document whole(record); whole.ok()) return whole.root()["v"].integer() > kFormatVersion;
  // The record is truncated, but "v" is always its first field.
  const json::Document head(std::string(record.substr(0, record.find(','))) + '}');
  return head.root()["v"].integer() > kFormatVersion;
}

Problem newer_format_in(const Path& file, std::uint64_t line) {
  return {file, line, "has a newer format than this version reads, and is left as it is",
          "upgrade OneMemory on this machine"};
}

}  // namespace om
