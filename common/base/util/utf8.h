// UTF-8: checking, mending, cutting, and making it harmless on a terminal.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace om {

constexpr char32_t kReplacementCharacter = 0xFFFD;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Takes one character off the front of a non-empty `text`. A byte that starts none gives U+FFFD.
char32_t take_character(std::string_view& text);
void append_character(std::string& text, char32_t character);

bool is_valid_utf8(std::string_view text);

// Replaces each byte that is not part of a character with U+FFFD.
std::string repair_utf8(std::string_view text);

std::size_t count_characters(std::string_view text);

// The longest prefix of at most `bytes` bytes that splits no character.
std::string_view clip(std::string_view text, std::size_t bytes);

// At most `characters` characters, the last an ellipsis if some were cut.
std::string abbreviate(std::string_view text, std::size_t characters);

// Text that cannot drive a terminal: control characters and overrides of the writing direction become
// U+FFFD. printable() keeps newlines and tabs; printable_line() makes them blanks.
std::string printable(std::string_view text);
std::string printable_line(std::string_view text);

}  // namespace om
