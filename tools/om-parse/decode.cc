#include "tools/om-parse/decode.h"

#include <optional>

#include "common/base/compression/decompressor.h"
#include "common/base/json/encoding.h"
#include "common/base/util/error.h"
#include "common/base/util/limits.h"
#include "common/base/util/utf8.h"

namespace om::parse {
namespace {

Stream decompressed(Input& input, Compression compression) {
  auto codec = std::make_shared<Decompressor>(compression, Decompressor::kUnlimited);
  return [&input, codec, produced = std::uint64_t{0}](std::span<char> into) mutable {
    for (;;) {
      std::string_view packed = input.window();
      const std::size_t count = codec->read(packed, into);
      input.skip(input.window().size() - packed.size());
      produced += count;
      if (expands_too_far(input.offset(), produced)) refuse_expansion();
      if (count > 0) return count;
      if (input.extend()) continue;
      if (codec->complete()) return count;
      throw Error("the compressed data is cut short", "copy or download the file again");
    }
  };
}

// Takes one character off `input`; nothing if not even half of one is left.
std::optional<char32_t> take_utf16(Input& input, bool big_endian) {
  const std::string_view bytes = input.peek(4);
  if (bytes.size() < 2) return std::nullopt;
  const auto unit = [&](std::size_t at) {
    const char32_t first = static_cast<unsigned char>(bytes[at]);
    const char32_t second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first << 8U | second : second << 8U | first;
  };
  const bool pair = bytes.size() == 4 && (unit(0) & 0xFC00U) == 0xD800 && (unit(2) & 0xFC00U) == 0xDC00;
  input.skip(pair ? 4 : 2);
  if (pair) return 0x10000 + ((unit(0) & 0x3FFU) << 10U) + (unit(2) & 0x3FFU);
  return (unit(0) & 0xF800U) == 0xD800 ? kReplacementCharacter : unit(0);
}

Stream from_utf16(Input& input, bool big_endian) {
  return [&input, big_endian, text = std::string()](std::span<char> into) mutable {
    while (text.size() < into.size()) {
      const auto character = take_utf16(input, big_endian);
      if (!character) break;
      append_character(text, *character);
    }
    const std::size_t count = text.copy(into.data(), into.size());
    text.erase(0, count);
    return count;
  };
}

}  // namespace

Stream decode(Input& input) {
  const std::string_view head = input.peek(8);
  if (head.starts_with("\x1F\x8B")) return decompressed(input, Compression::kGzip);
  if (head.starts_with("\x28\xB5\x2F\xFD")) return decompressed(input, Compression::kZstd);
  const std::optional<std::endian> order = json::utf16_order(head);
  return order ? from_utf16(input, order == std::endian::big) : nullptr;
}

bool expands_too_far(std::uint64_t packed, std::uint64_t unpacked) {
  // A small file may well be one long run of blanks.
  return unpacked > 16 * kMiB && unpacked / 1000 > packed;
}

void refuse_expansion() {
  throw Error("the data expands more than the limit of 1,000-fold",
              "if you trust the file, unpack it and name the result");
}

}  // namespace om::parse
