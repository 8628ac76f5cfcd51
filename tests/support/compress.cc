#include "tests/support/compress.h"

#include <brotli/encode.h>
#include <zstd.h>
#define ZLIB_CONST
#include <zlib.h>

namespace om::test {

std::string compress(Compression compression, std::string_view text) {
  std::string packed(text.size() + text.size() / 8 + kKiB, '\0');
  std::size_t size = packed.size();
  const auto* from = reinterpret_cast<const std::uint8_t*>(text.data());
  auto* to = reinterpret_cast<std::uint8_t*>(packed.data());
  if (compression == Compression::kZstd) {
    size = ZSTD_compress(to, size, from, text.size(), 1);
  } else if (compression == Compression::kBrotli) {
    BrotliEncoderCompress(2, BROTLI_DEFAULT_WINDOW, BROTLI_MODE_TEXT, text.size(), from, &size, to);
  } else {
    z_stream stream{};
    const int window_bits = compression == Compression::kGzip ? MAX_WBITS + 16 : -MAX_WBITS;
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, window_bits, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY);
    stream.next_in = from;
    stream.avail_in = static_cast<uInt>(text.size());
    stream.next_out = to;
    stream.avail_out = static_cast<uInt>(size);
    deflate(&stream, Z_FINISH);
    size = stream.total_out;
    deflateEnd(&stream);
  }
  packed.resize(size);
  return packed;
}

}  // namespace om::test
