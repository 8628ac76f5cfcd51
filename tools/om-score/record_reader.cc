#include "tools/om-score/record_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om {
namespace {

Problem too_large() {
  return {
      .cause = fmt::format("the record is larger than the limit of {} MiB", kMaxRecordBytes / kMiB),
      .remedy = "put each record on its own line (jq -c, or for an array jq -c '.[]'), or split the text"};
}

// Returns the number of opening minus closing brackets. Returns nothing if the line ends inside a string,
// which is invalid JSON.
std::optional<std::int64_t> brackets_opened(std::string_view line) {
  std::int64_t opened = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (in_string && c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (!in_string && (c == '{' || c == '[')) ++opened;
    if (!in_string && (c == '}' || c == ']')) --opened;
  }
  return in_string ? std::nullopt : std::optional(opened);
}

// Whether the line starts a JSON value and ends where a pretty-printer would break the line.
bool opens_multiline(std::string_view line) {
  if (!line.starts_with('{') && !line.starts_with('[')) return false;
  return contains("{[,:", line.substr(line.size() - 1)) && brackets_opened(line) > 0 &&
         std::cmp_less_equal(*brackets_opened(line), kMaxNesting);
}

}  // namespace

std::optional<File> open_input(const std::string& name, Diagnostics& diagnostics) {
  try {
    if (std::error_code ignored; name != "-" && std::filesystem::is_directory(name, ignored)) {
      throw SystemError(name, "read", EISDIR);
    }
    return name == "-" ? File::standard_input() : File::open_to_read(name);
  } catch (const SystemError& error) {
    diagnostics.error(error.problem());
    return std::nullopt;
  }
}

std::optional<NumberedRecord> RecordReader::next() {
  while (records_.empty() && !at_end_) read_line();
  if (records_.empty()) return std::nullopt;
  NumberedRecord record = std::move(records_.front());
  records_.pop_front();
  return record;
}

bool RecordReader::ready(std::chrono::milliseconds timeout) {
  if (!records_.empty()) return true;
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (records_.empty() && !at_end_) {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    if (!lines_.ready(left)) return false;
    read_line();
  }
  return true;
}

void RecordReader::read_line() {
  const auto line = lines_.next();
  at_end_ = !line;
  if (at_end_) {
    take_multiline();
  } else {
    take_line(*line);
  }
}

void RecordReader::take_line(const Line& line) {
  if (line.too_long) return skip(too_large(), line.number);
  std::string_view text = line.text;
  consume(text, kByteOrderMark);  // In concatenated files, any line may start with a byte order mark.
  const std::string_view content = trim(text);
  // A line with a NUL byte is skipped, with advice of its own.
  if (!is_valid_utf8(content) && !contains(content, {"\0", 1}) && !std::exchange(warned_of_encoding_, true)) {
    diagnostics_.warning({file_.path().string(), line.number,
                          "the text is not UTF-8, so some letters became U+FFFD",
                          "convert it: iconv -f WINDOWS-1252 -t UTF-8 FILE | om-score"});
  }

  // A stray brace must not swallow the records after it.
  if (multiline_.starts_with('{') && text.starts_with('{')) take_multiline();
  if (multiline_.empty() && !opens_multiline(content)) {
    if (!content.empty()) take_text(content, line.number);
    return;
  }
  if (multiline_.empty()) multiline_start_ = line.number;
  depth_ += brackets_opened(content).value_or(0);
  if (multiline_.size() <= kMaxRecordBytes) multiline_.append(content).append("\n");
  // A syntax error can make the count wrong, but indented JSON still has its closing bracket in column one.
  if (depth_ <= 0 || text.starts_with(multiline_.front() == '{' ? '}' : ']')) take_multiline();
}

void RecordReader::take_multiline() {
  const std::string text = std::exchange(multiline_, {});
  depth_ = 0;
  if (text.size() > kMaxRecordBytes) {
    skip(too_large(), multiline_start_);
  } else if (!text.empty() && text.front() == '[' && !document_.parse(text).exists() &&
             contains(text, "}\n{")) {
    // The bracket was a stray one, followed by one record on each line.
    std::uint64_t number = multiline_start_;
    for (const std::string_view line : split(trim(text), '\n')) take_text(line, number++);
  } else if (!text.empty()) {
    take_text(trim(text), multiline_start_);
  }
}

void RecordReader::take_text(std::string_view text, std::uint64_t line) {
  const json::Value root = document_.parse(text);
  if (!document_.ok()) {
    Problem problem = document_.problem();
    if (problem.remedy.empty())
      problem.remedy = R"(write one JSON object a line, such as {"user":"I use pnpm"})";
    return skip(problem, line + std::max<std::uint64_t>(problem.line, 1) - 1);
  }
  const auto take = [&](json::Value object, const std::string& place) {
    try {
      records_.push_back({read_record(object), line});
    } catch (const Error& error) {
      skip({.cause = place + error.what(), .remedy = error.problem().remedy}, line);
    }
  };
  if (!root[0].is_object()) return take(root, "");
  std::size_t number = 0;
  for (const json::Value item : root.items()) take(item, fmt::format("item {}: ", ++number));
}

void RecordReader::skip(Problem problem, std::uint64_t line) {
  diagnostics_.error(
      {file_.path().string(), line, problem.cause + "; it was skipped", std::move(problem.remedy)});
}

}  // namespace om
