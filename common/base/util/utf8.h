// Validates, repairs and shortens UTF-8 text, and makes it safe to print on a terminal.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace om {

constexpr char32_t kReplacementCharacter = 0xFFFD;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Removes and returns the first character of a non-empty `text`. An invalid byte gives U+FFFD.
char32_t take_character(std::string_view& text);
void append_character(std::string& text, char32_t character);

bool is_valid_utf8(std::string_view text);

// Replaces each byte that is not part of a character with U+FFFD.
std::string repair_utf8(std::string_view text);

std::size_t count_characters(std::string_view text);

// Returns the longest prefix of at most `bytes` bytes that does not split a character.
std::string_view clip(std::string_view text, std::size_t bytes);

// Returns at most `characters` characters. If text was cut off, the last one is an ellipsis.
std::string abbreviate(std::string_view text, std::size_t characters);

// Replace control characters and overrides of the writing direction with U+FFFD, so that the text cannot
// control a terminal. printable() keeps newlines and tabs; printable_line() turns them into spaces.
std::string printable(std::string_view text);
std::string printable_line(std::string_view text);

}  // namespace om
