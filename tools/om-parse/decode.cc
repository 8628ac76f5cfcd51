#include "tools/om-parse/decode.h"

#include <memory>

#include "common/base/compression/decompressor.h"
#include "common/base/os/text_file.h"
#include "common/base/util/error.h"
#include "common/base/util/limits.h"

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

Stream converted_to_utf8(Input& input) {
  return [&input, decoder = std::make_shared<TextDecoder>(), text = std::string_view(),
          at_end = false](std::span<char> into) mutable {
    while (text.empty() && !at_end) {
      at_end = input.peek(1).empty();
      text = decoder->decode(input.window(), at_end);
      input.skip(input.window().size());
    }
    const std::size_t count = text.copy(into.data(), into.size());
    text.remove_prefix(count);
    return count;
  };
}

}  // namespace

Stream decode(Input& input) {
  const std::string_view head = input.peek(4);
  if (head.starts_with("\x1F\x8B")) return decompressed(input, Compression::kGzip);
  if (head.starts_with("\x28\xB5\x2F\xFD")) return decompressed(input, Compression::kZstd);
  return has_utf16_mark(head) ? converted_to_utf8(input) : nullptr;
}

bool expands_too_far(std::uint64_t packed, std::uint64_t unpacked) {
  // Small outputs are exempt, because a long run of spaces can compress that well.
  return unpacked > 16 * kMiB && unpacked / 1000 > packed;
}

void refuse_expansion() {
  throw Error("the data expands more than the limit of 1,000-fold",
              "if you trust the file, unpack it and name the result");
}

}  // namespace om::parse
