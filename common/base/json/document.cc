// Nearly all input is valid, so it is first parsed unchanged while its strings are checked. Only if that
// fails is the text repaired and parsed again.
#include "common/base/json/document.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "common/base/json/rapidjson.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om::json {
namespace {

constexpr std::size_t kPadding = 32;

// NOLINTBEGIN(readability-identifier-naming,bugprone-derived-*): RapidJSON names a handler's functions.
class NodeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, NodeBuilder> {
 public:
  NodeBuilder(std::vector<Node>& nodes, std::vector<std::uint32_t>& open) : nodes_(nodes), open_(open) {}

  bool Null() { return add(Type::kNull); }
  bool Bool(bool value) { return add(value ? Type::kTrue : Type::kFalse); }
  bool RawNumber(const char* text, unsigned size, bool /*copy*/) { return add(Type::kNumber, text, size); }
  bool String(const char* text, unsigned size, bool /*copy*/) {
    return is_valid_utf8({text, size}) && add(Type::kString, text, size);
  }
  bool StartObject() { return start(Type::kObject); }
  bool StartArray() { return start(Type::kArray); }
  bool EndObject(unsigned size) { return end(size); }
  bool EndArray(unsigned size) { return end(size); }

 private:
  bool add(Type type, const char* text = nullptr, unsigned size = 0) {
    Node& node = nodes_.emplace_back();  // Filling it in place is faster than copying one.
    node.text = text;
    node.size = size;
    node.type = type;
    return true;
  }
  bool start(Type type) {
    open_.push_back(static_cast<std::uint32_t>(nodes_.size()));
    return open_.size() <= kMaxNesting && add(type);
  }
  bool end(unsigned size) {
    Node& container = nodes_[open_.back()];
    container.size = size;
    container.span = static_cast<std::uint32_t>(nodes_.size()) - open_.back();
    open_.pop_back();
    return true;
  }

  std::vector<Node>& nodes_;
  std::vector<std::uint32_t>& open_;
};
// NOLINTEND(readability-identifier-naming,bugprone-derived-*)

// Returns the UTF-16 code unit of a \uXXXX at the front of `text`, or 0.
unsigned escaped_unit(std::string_view text) {
  if (text.size() < 6 || !text.starts_with("\\u")) return 0;
  return parse_integer<unsigned>(text.substr(2, 4), 16).value_or(0);
}

// JavaScript writes half of a surrogate pair when it cuts a string inside an emoji.
void replace_lone_surrogates(std::string& text) {
  const auto half = [&](std::size_t at) { return escaped_unit(std::string_view(text).substr(at)) & 0xFC00U; };
  for (std::size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    if (half(at) == 0xD800 && half(at + 6) == 0xDC00) {
      at += 6;
    } else if (half(at) == 0xD800 || half(at) == 0xDC00) {
      text.replace(at + 2, 4, "FFFD");
    }
  }
}

// Describes a mistake that is common in hand-written JSON. Returns "" for any other error.
std::string_view common_mistake(std::string_view before, std::string_view after,
                                rapidjson::ParseErrorCode code) {
  if (code == rapidjson::kParseErrorStringEscapeInvalid) return "a backslash that is not doubled";
  if (after.starts_with("//") || after.starts_with("/*") || after.starts_with('#')) return "a comment";
  if (after.starts_with("```")) return "a Markdown fence";
  if (after.starts_with('\'') || after.starts_with("“")) return "quotes other than straight double ones";
  if (after.starts_with("NaN") || after.starts_with("Infinity")) return "a number that is not finite";
  if (trim(before).ends_with(',') && (after.starts_with('}') || after.starts_with(']')))
    return "a trailing comma";
  if (code != rapidjson::kParseErrorDocumentRootNotSingular) return "";
  if (after.starts_with(',')) return "a trailing comma";
  return before.ends_with('\r') ? "a line that ends in CR alone" : "more text after the value";
}

Problem syntax_problem(std::string_view text, std::size_t offset, std::string_view reason) {
  const std::string_view before = text.substr(0, offset);
  const std::size_t column = before.size() - (before.rfind('\n') + 1) + 1;
  if (reason.ends_with('.')) reason.remove_suffix(1);
  return {
      .line = static_cast<std::uint64_t>(std::ranges::count(before, '\n')) + 1,
      .cause = fmt::format("not JSON at column {} ({}{})", column, to_lower(reason[0]), reason.substr(1))};
}

}  // namespace

Value Document::parse(std::string_view text) {
  consume(text, kByteOrderMark);
  if (text.size() >= std::numeric_limits<std::uint32_t>::max() / 4) {
    nodes_.clear();
    problem_ = {.cause = "a JSON value is larger than 1 GiB"};
  } else if (!try_parse(text) && open_.size() <= kMaxNesting) {
    std::string repaired = repair_utf8(text);
    replace_lone_surrogates(repaired);
    if (repaired != text) try_parse(repaired);
  }
  return root();
}

bool Document::try_parse(std::string_view text) {
  if (text_.size() < text.size() + kPadding) text_.resize(text.size() + kPadding);
  text.copy(text_.data(), text.size());
  std::memset(text_.data() + text.size(), 0, kPadding);
  nodes_.clear();
  open_.clear();

  // Numbers are kept as text, so that they are written back unchanged and never pass through RapidJSON's
  // conversion.
  constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag;
  rapidjson::InsituStringStream stream(text_.data());
  NodeBuilder builder(nodes_, open_);
  rapidjson::Reader reader;
  const rapidjson::ParseResult result = reader.Parse<kFlags>(stream, builder);
  if (result && stream.Tell() == text.size()) return true;

  nodes_.clear();
  if (open_.size() > kMaxNesting) {
    problem_ = {.cause = fmt::format("JSON is nested deeper than the limit of {} levels", kMaxNesting)};
  } else if (const std::size_t nul = text.find('\0'); nul != std::string_view::npos) {
    problem_ = syntax_problem(text, nul, "a NUL byte, as in a damaged file or in UTF-16 text");
    problem_.remedy = "save it as UTF-8, or as UTF-16 with a byte order mark";
  } else {
    const std::size_t at = std::min(result.Offset(), text.size());
    const std::string_view mistake = common_mistake(text.substr(0, at), text.substr(at), result.Code());
    problem_ =
        syntax_problem(text, at, mistake.empty() ? rapidjson::GetParseError_En(result.Code()) : mistake);
  }
  return false;
}

}  // namespace om::json
