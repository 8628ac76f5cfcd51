// Finding and removing the elements and spans that clients put into a message's text.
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

// If `text` starts with a whole element of one of these names, takes it and the white space after it off. A
// name that is never closed is something that a person typed.
bool take_element(std::string_view& text, Names names);
inline bool starts_with_element(std::string_view text, Names names) { return take_element(text, names); }

// What is between the first `open` and the next `close`.
std::optional<std::string_view> between(std::string_view text, std::string_view open, std::string_view close);

// Without each `open`, the `close` after it, and what lies between them.
std::string without_spans(std::string_view text, std::string_view open, std::string_view close);

}  // namespace om::wire
