// Functions that find and remove the elements and spans that clients put into a message's text.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace om::wire {

using Names = std::initializer_list<std::string_view>;

inline bool is_one_of(std::string_view text, Names names) {
  return std::ranges::find(names, text) != names.end();
}

inline bool starts_with_any(std::string_view text, Names prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

// <name attributes>content</name>
struct Element {
  std::string_view name;
  std::string_view attributes;
  std::string_view content;
};

// If `text` starts with a complete element, removes it and the white space after it, and returns it. A start
// tag without an end tag is not an element: a person typed it.
std::optional<Element> take_any_element(std::string_view& text);

// The same for an element with one of these names. Returns whether there was one.
bool take_element(std::string_view& text, Names names);
inline bool starts_with_element(std::string_view text, Names names) { return take_element(text, names); }

// Returns the text between the first `open` and the next `close`.
std::optional<std::string_view> between(std::string_view text, std::string_view open, std::string_view close);

// Returns the trimmed text after the first `mark`, or "" if there is no such mark.
std::string_view text_after(std::string_view text, std::string_view mark);

// Returns the text before the first `mark`, or all of it if there is no such mark.
inline std::string_view text_before(std::string_view text, std::string_view mark) {
  return text.substr(0, text.find(mark));
}

// Returns `text` without each `open`, the next `close`, and the text between them.
std::string without_spans(std::string_view text, std::string_view open, std::string_view close);

}  // namespace om::wire
