#include "common/base/text/unicode.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <vector>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om {
namespace {

struct Range {
  char32_t first;
  char32_t last;
};

constexpr std::array<Range, 10> kUnspaced{{{0x0E00, 0x0EFF},      // Thai, Lao
                                           {0x1000, 0x11FF},      // Myanmar to Hangul Jamo
                                           {0x1780, 0x17FF},      // Khmer
                                           {0x3005, 0x3007},      // Repetition marks
                                           {0x3040, 0x31FF},      // Kana, Bopomofo
                                           {0x3400, 0x9FFF},      // Han
                                           {0xAC00, 0xD7FF},      // Hangul
                                           {0xF900, 0xFAFF},      // Han, compatibility
                                           {0xFF66, 0xFFDC},      // Half-width Kana and Hangul
                                           {0x20000, 0x323AF}}};  // Han, extensions

// Unicode has no decomposition for these letters, but people often type them without the stroke.
utf8proc_int32_t without_stroke(utf8proc_int32_t letter) {
  switch (letter) {
    case U'ø': return 'o';
    case U'ł': return 'l';
    case U'đ': return 'd';
    case U'ı': return 'i';
    default: return letter;
  }
}

}  // namespace

Script script_of(char32_t character) {
  if (character < 0x80) return is_alnum(static_cast<char>(character)) ? Script::kSpaced : Script::kNone;
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(character));
  const bool selects_variant = character >= 0xFE00 && character <= 0xFE0F;
  if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NO || selects_variant)
    return Script::kNone;
  const bool georgian = character >= 0x10A0 && character <= 0x10FF;
  const bool unspaced = std::ranges::any_of(kUnspaced, [character](const Range& range) {
    return character >= range.first && character <= range.last;
  });
  return unspaced && !georgian ? Script::kUnspaced : Script::kSpaced;
}

std::string fold(std::string_view text) {
  if (std::ranges::all_of(text, is_ascii)) return to_lower(text);

  constexpr auto kDecompose = static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT |
                                                             UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
  std::vector<utf8proc_int32_t> characters;
  std::array<utf8proc_int32_t, 32> pieces{};  // The longest decomposition has 18.
  while (!text.empty()) {
    const auto character = static_cast<utf8proc_int32_t>(take_character(text));
    int boundary = 0;
    const auto count =
        utf8proc_decompose_char(character, pieces.data(), pieces.size(), kDecompose, &boundary);
    for (utf8proc_ssize_t i = 0; i < count; ++i) {
      const utf8proc_int32_t piece = pieces.at(static_cast<std::size_t>(i));
      const bool accent = piece >= 0x300 && piece <= 0x36F;
      if (!accent) characters.push_back(without_stroke(piece));
    }
  }
  const auto count = utf8proc_normalize_utf32(characters.data(), std::ssize(characters), UTF8PROC_COMPOSE);
  characters.resize(static_cast<std::size_t>(std::max<utf8proc_ssize_t>(count, 0)));

  std::string folded;
  for (const utf8proc_int32_t character : characters)
    append_character(folded, static_cast<char32_t>(character));
  return folded;
}

std::string compose(const std::string& text) {
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> composed(
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), &std::free);
  return composed ? reinterpret_cast<const char*>(composed.get()) : text;
}

std::string_view unicode_version() { return utf8proc_unicode_version(); }

}  // namespace om
