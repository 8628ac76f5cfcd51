#include "common/base/util/utf8.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace om {
namespace {

constexpr bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

// Returns the size of the character at the front of `text`, or a negative number if the bytes are invalid.
utf8proc_ssize_t decode(std::string_view text, utf8proc_int32_t& character) {
  return utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                          &character);
}

// Returns the number of ASCII bytes at the front of `text`.
std::size_t count_ascii(std::string_view text) {
  const auto word_at = [text](std::size_t at) {
    std::uint64_t word = 0;
    std::memcpy(&word, &text[at], sizeof word);
    return word;
  };
  constexpr std::uint64_t kHighBits = 0x8080808080808080U;
  std::size_t at = 0;
  while (at + 32 <= text.size() &&
         ((word_at(at) | word_at(at + 8) | word_at(at + 16) | word_at(at + 24)) & kHighBits) == 0) {
    at += 32;
  }
  while (at + 8 <= text.size() && (word_at(at) & kHighBits) == 0) at += 8;
  while (at < text.size() && static_cast<unsigned char>(text[at]) < 0x80) ++at;
  return at;
}

constexpr bool is_terminal_control(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

}  // namespace

char32_t take_character(std::string_view& text) {
  utf8proc_int32_t character = static_cast<unsigned char>(text.front());
  const utf8proc_ssize_t size = character < 0x80 ? 1 : decode(text, character);
  text.remove_prefix(size < 0 ? 1 : static_cast<std::size_t>(size));
  return size < 0 ? kReplacementCharacter : static_cast<char32_t>(character);
}

void append_character(std::string& text, char32_t character) {
  if (character < 0x80) return text.push_back(static_cast<char>(character));
  std::array<utf8proc_uint8_t, 4> bytes{};
  const utf8proc_ssize_t size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
  text.append(reinterpret_cast<const char*>(bytes.data()), static_cast<std::size_t>(size));
}

bool is_valid_utf8(std::string_view text) {
  utf8proc_int32_t ignored = 0;
  while (!text.empty()) {
    const bool is_ascii = static_cast<unsigned char>(text.front()) < 0x80;
    const auto size = is_ascii ? static_cast<utf8proc_ssize_t>(count_ascii(text)) : decode(text, ignored);
    if (size < 0) return false;
    text.remove_prefix(static_cast<std::size_t>(size));
  }
  return true;
}

std::string repair_utf8(std::string_view text) {
  if (is_valid_utf8(text)) return std::string(text);
  std::string repaired;
  repaired.reserve(text.size());
  while (!text.empty()) append_character(repaired, take_character(text));
  return repaired;
}

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation));
}

std::string_view clip(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && is_continuation(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

std::string abbreviate(std::string_view text, std::size_t characters) {
  std::string_view rest = text;
  std::size_t kept = 0;
  for (std::size_t n = 0; n < characters && !rest.empty(); ++n) {
    kept = text.size() - rest.size();
    take_character(rest);
  }
  return rest.empty() ? std::string(text) : std::string(text.substr(0, kept)) + "…";
}

std::string printable(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  while (!text.empty()) {
    const auto plain = std::ranges::find_if(text, [](char c) { return c < ' ' || c > '~'; }) - text.begin();
    safe.append(text.data(), static_cast<std::size_t>(plain));
    text.remove_prefix(static_cast<std::size_t>(plain));
    if (text.empty()) break;
    if (text.starts_with("\r\n")) text.remove_prefix(1);
    const char32_t c = take_character(text);
    append_character(safe, is_terminal_control(c) && c != '\n' && c != '\t' ? kReplacementCharacter : c);
  }
  return safe;
}

std::string printable_line(std::string_view text) {
  std::string safe = printable(text);
  for (char& c : safe) {
    if (c == '\n' || c == '\t') c = ' ';
  }
  return safe;
}

}  // namespace om
