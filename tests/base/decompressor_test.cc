#include "common/base/compression/decompressor.h"

#include "tests/support/compress.h"
#include "tests/support/test.h"

namespace om::test {

TEST_CASE("each compression format is decoded and bad data is rejected") {
  const Compression compression =
      GENERATE(Compression::kGzip, Compression::kRawDeflate, Compression::kBrotli, Compression::kZstd);
  CAPTURE(compression);
  std::string text;
  for (int line = 0; line < 5000; ++line) text += "line " + std::to_string(line * line) + "\n";
  const std::string packed = compress(compression, text);

  SECTION("in pieces of any size") {
    for (const std::size_t size : {1, 7, 4096}) {
      Decompressor decompressor(compression);
      std::string unpacked;
      for (std::size_t at = 0; at < packed.size(); at += size) {
        decompressor.feed(packed.substr(at, size), [&](std::string_view piece) { unpacked += piece; });
      }
      CHECK(decompressor.complete());
      CHECK(unpacked == text);
    }
  }
  SECTION("concatenated streams are read as one") {
    CHECK(decompress(compression, packed + packed) == text + text);
  }
  SECTION("a truncated stream is detected") {
    CHECK_THROWS_WITH(decompress(compression, packed.substr(0, packed.size() - 1)), has("cut short"));
  }
  SECTION("damaged data is detected") {
    CHECK_THROWS_WITH(decompress(compression, std::string(64, '\xff')), has("damaged"));
  }
  SECTION("the limit is exact and the error states it") {
    CHECK(decompress(compression, packed, text.size()) == text);
    CHECK_THROWS_WITH(decompress(compression, packed, text.size() - 1), has("beyond the limit"));
    CHECK_THROWS_WITH(decompress(compression, compress(compression, std::string(2 * kMiB, 'a')), kMiB),
                      has("1 MiB"));
  }
}

}  // namespace om::test
