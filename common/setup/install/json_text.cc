#include "common/setup/install/json_text.h"

#include <algorithm>
#include <utility>

#include "common/base/json/writer.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om::setup {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";
constexpr std::size_t kNone = std::string::npos;

// `at` is the opening quote.
std::size_t end_of_string(std::string_view text, std::size_t at) {
  for (++at; at < text.size() && text[at] != '"'; ++at) {
    if (text[at] == '\\') ++at;
  }
  return std::min(at + 1, text.size());
}

// Replaces comments by spaces, keeping line numbers. An unterminated comment is left for the parser to
// reject.
std::string without_comments(std::string text) {
  if (text.starts_with(kByteOrderMark)) text.replace(0, kByteOrderMark.size(), kByteOrderMark.size(), ' ');
  for (std::size_t at = 0; (at = text.find_first_of("\"/", at)) != kNone;) {
    if (text[at] == '"') {
      at = end_of_string(text, at);
      continue;
    }
    std::size_t end = at;
    if (text.compare(at, 2, "//") == 0) {
      end = std::min(text.find_first_of("\r\n", at), text.size());
    } else if (const bool opens = text.compare(at, 2, "/*") == 0; opens && text.find("*/", at + 2) != kNone) {
      end = text.find("*/", at + 2) + 2;
    }
    if (end == at) break;
    for (; at < end; ++at) text[at] = text[at] == '\n' ? '\n' : ' ';
  }
  return text;
}

std::string without_trailing_commas(std::string text) {
  for (std::size_t at = 0; (at = text.find_first_of("\",", at)) != kNone;) {
    if (text[at] == '"') {
      at = end_of_string(text, at);
      continue;
    }
    const std::size_t before = at == 0 ? kNone : text.find_last_not_of(kBlanks, at - 1);
    const std::size_t after = text.find_first_not_of(kBlanks, at + 1);
    if (before != kNone && after != kNone && !contains("[{", {&text[before], 1}) &&
        contains("]}", {&text[after], 1})) {
      text[at] = ' ';
    }
    ++at;
  }
  return text;
}

// If several members have the same name the last one counts, as in JavaScript.
std::size_t index_in(json::Value container, const std::string& step) {
  if (container.is_array()) return parse_integer<std::size_t>(step).value_or(kNone);
  std::size_t found = kNone;
  for (std::size_t index = 0; const json::Member member : container.members()) {
    if (member.name == step) found = index;
    ++index;
  }
  return found;
}

json::Value step_into(json::Value container, const std::string& step) {
  return container.is_array() ? container[index_in(container, step)] : container[step];
}

std::size_t after_byte_order_mark(std::string_view text) {
  return text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
}

}  // namespace

bool is_blank_json(std::string_view text) { return trim(without_comments(std::string(text))).empty(); }

// The object goes first, because the text may end inside a comment.
std::string with_empty_object(std::string blank) {
  return blank.insert(after_byte_order_mark(blank), "{}\n");
}

std::string without_empty_object(std::string text) {
  const std::size_t at = after_byte_order_mark(text);
  if (text.compare(at, 3, "{}\n") == 0) return text.erase(at, 3);
  return trim(text) == "{}" ? "" : text;  // The assistant has saved the file its own way.
}

JsonText::JsonText(std::string text) : text_(std::move(text)) { parse(); }

void JsonText::parse() {
  if (contains(text_, std::string_view("\0", 1))) throw Error("is not UTF-8 text", "save it as UTF-8");
  bare_ = without_comments(text_);
  if (document_.parse(without_trailing_commas(bare_)).is_object()) return;
  throw Error(document_.ok() ? Problem{.cause = "must hold one JSON object"} : document_.problem());
}

json::Value JsonText::at(const Pointer& pointer) const {
  json::Value value = document_.root();
  for (const std::string& step : pointer) value = step_into(value, step);
  return value;
}

bool JsonText::is_empty_container(const Pointer& pointer) const {
  if (!at(pointer).is_object() && !at(pointer).is_array()) return false;
  const Item item = locate(pointer);
  return text_.find_first_not_of(kBlanks, item.value + 1) == item.end - 1;
}

std::size_t JsonText::next_token(std::size_t at) const { return bare_.find_first_not_of(kBlanks, at); }

// The text has been parsed successfully, so counting brackets is enough.
std::size_t JsonText::end_of_value(std::size_t at) const {
  if (!contains("\"[{", {&bare_[at], 1})) return bare_.find_first_of(",]} \t\r\n", at);
  std::size_t depth = 0;
  do {
    const char c = bare_[at];
    if (c == '[' || c == '{') ++depth;
    if (c == ']' || c == '}') --depth;
    at = c == '"' ? end_of_string(bare_, at) : at + 1;
  } while (depth > 0);
  return at;
}

std::vector<JsonText::Item> JsonText::items_of(const Item& container) const {
  std::vector<Item> items;
  for (std::size_t at = next_token(container.value + 1); at < container.end - 1;) {
    Item& item = items.emplace_back(Item{.begin = at, .value = at});
    if (bare_[container.value] == '{') item.value = next_token(next_token(end_of_string(bare_, at)) + 1);
    item.end = end_of_value(item.value);
    at = next_token(item.end);
    if (bare_[at] != ',') break;
    item.comma = at;
    at = next_token(at + 1);
  }
  return items;
}

JsonText::Item JsonText::locate(const Pointer& pointer) const {
  Item item{.begin = next_token(0), .value = next_token(0), .end = bare_.rfind('}') + 1};
  json::Value value = document_.root();
  for (const std::string& step : pointer) {
    item = items_of(item).at(index_in(value, step));
    value = step_into(value, step);
  }
  return item;
}

bool JsonText::starts_line(const Item& item) const {
  return bare_.find('\n', bare_.find_last_not_of(kBlanks, item.begin - 1)) < item.begin;
}

// Returns a line break followed by the indentation of the line that holds `at`.
std::string JsonText::new_line_like(std::size_t at) const {
  const std::size_t begin = text_.rfind('\n', at) + 1;
  return (contains(text_, "\r\n") ? "\r\n" : "\n") +
         text_.substr(begin, text_.find_first_not_of(" \t", begin) - begin);
}

std::string JsonText::indent_unit() const {
  const std::vector<Item> members = items_of(locate({}));
  if (members.empty() || !starts_line(members.front())) return "  ";
  const std::string line = new_line_like(members.front().begin);
  return line.ends_with('\n') ? "  " : line.substr(line.find('\n') + 1);
}

std::string JsonText::indented(std::string_view json, const std::string& new_line) const {
  const std::string unit = indent_unit();
  const std::string standard =
      json::Writer(json::Layout::kIndented).value(json::Document(json).root()).take();
  std::vector<std::string> lines;
  for (std::string_view line : split(standard, '\n')) {
    std::string& relaid = lines.emplace_back();
    while (consume(line, "  ")) relaid += unit;
    relaid += line;
  }
  return join(lines, new_line);
}

void JsonText::add(const Pointer& container, std::string_view name, std::string_view json) {
  const Item parent = locate(container);
  const std::vector<Item> items = items_of(parent);
  const std::string key = bare_[parent.value] == '{' ? json::Writer().value(name).take() + ": " : "";
  const bool is_one_line = document_.root().size() > 0 && !contains(trim(bare_), "\n");

  if (items.empty() && is_one_line) {
    text_.insert(parent.value + 1, key + std::string(json));
  } else if (items.empty()) {
    const std::string outer = new_line_like(parent.value);
    const std::string inner = outer + indent_unit();
    text_.insert(parent.value + 1, inner + key + indented(json, inner) + outer);
  } else if (const Item& last = items.back(); starts_line(last)) {
    // Insert after any trailing comment, which belongs to the previous item.
    const std::string line = new_line_like(last.begin);
    text_.insert(text_.find_last_not_of(kBlanks, parent.end - 2) + 1,
                 line + key + indented(json, line) + (last.comma != kNone ? "," : ""));
    if (last.comma == kNone) text_.insert(last.end, ",");
  } else {
    text_.insert(last.end, ", " + key + std::string(json));
  }
  parse();
}

void JsonText::replace(const Pointer& pointer, std::string_view json) {
  const Item item = locate(pointer);
  text_.replace(item.value, item.end - item.value,
                starts_line(item) ? indented(json, new_line_like(item.begin)) : std::string(json));
  parse();
}

void JsonText::remove(const Pointer& pointer) {
  const Pointer container(pointer.begin(), pointer.end() - 1);
  const Item parent = locate(container);
  const std::vector<Item> items = items_of(parent);
  const std::size_t index = index_in(at(container), pointer.back());
  const Item& item = items.at(index);

  if (item.comma != kNone) text_.erase(item.comma, 1);
  std::size_t from = text_.find_last_not_of(kBlanks, item.begin - 1) + 1;
  std::size_t to = item.end;
  if (const bool follows_comment = is_space(bare_[from - 1]); follows_comment) {
    // Keep the line break, or the rest of this line would become part of the comment.
    if (!contains("\r\n", {&text_[text_.find_first_not_of(" \t", to)], 1})) from = item.begin;
  } else if (const std::string outer = new_line_like(parent.value);
             items.size() == 1 && starts_line(item) && text_.compare(to, outer.size(), outer) == 0) {
    to += outer.size();
  }
  text_.erase(from, to - from);
  if (item.comma == kNone && index > 0) text_.erase(items[index - 1].comma, 1);
  parse();
}

}  // namespace om::setup
