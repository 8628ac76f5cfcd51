#include "common/base/util/utf8.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace om {
namespace {

constexpr bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

struct Decoded {
  char32_t character = kReplacementCharacter;
  std::size_t size = 0;  // 0 when the bytes are no character.
};

Decoded decode(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {lead, 1};
  if (lead < 0xC2 || lead > 0xF4) return {};
  const std::size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (text.size() < size) return {};

  char32_t character = lead & (0x7FU >> size);
  for (std::size_t i = 1; i < size; ++i) {
    if (!is_continuation(text[i])) return {};
    character = character << 6 | (static_cast<unsigned char>(text[i]) & 0x3FU);
  }
  constexpr std::array<char32_t, 5> kSmallest{0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = character >= 0xD800 && character <= 0xDFFF;
  if (character < kSmallest[size] || character > 0x10FFFF || surrogate) return {};
  return {character, size};
}

void skip_ascii(std::string_view& text) {
  std::array<std::uint64_t, 4> words{};
  while (text.size() >= sizeof words) {
    std::memcpy(words.data(), text.data(), sizeof words);
    if (((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080U) != 0) break;
    text.remove_prefix(sizeof words);
  }
  while (!text.empty() && static_cast<unsigned char>(text.front()) < 0x80) text.remove_prefix(1);
}

constexpr bool drives_terminal(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

}  // namespace

char32_t take_character(std::string_view& text) {
  const Decoded decoded = decode(text);
  text.remove_prefix(std::max<std::size_t>(decoded.size, 1));
  return decoded.character;
}

void append_character(std::string& text, char32_t character) {
  if (character < 0x80) {
    text += static_cast<char>(character);
    return;
  }
  const int tail = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
  text += static_cast<char>(0xFF80U >> tail | character >> (6 * tail));
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80U | (character >> (6 * i) & 0x3FU));
}

bool is_valid_utf8(std::string_view text) {
  for (skip_ascii(text); !text.empty(); skip_ascii(text)) {
    const std::size_t size = decode(text).size;
    if (size == 0) return false;
    text.remove_prefix(size);
  }
  return true;
}

std::string repair_utf8(std::string_view text) {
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
    append_character(safe, drives_terminal(c) && c != '\n' && c != '\t' ? kReplacementCharacter : c);
  }
  return safe;
}

std::string printable_line(std::string_view text) {
  std::string safe = printable(text);
  std::ranges::replace(safe, '\n', ' ');
  std::ranges::replace(safe, '\t', ' ');
  return safe;
}

}  // namespace om
