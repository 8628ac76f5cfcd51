#include "common/base/util/utf8.h"
#include "tests/support/compress.h"
#include "tests/wire/decode.h"

namespace om::test {
namespace {

void check_in_pieces(const WireCase& given) {
  for (const std::size_t piece : {1, 2, 3, 5, 7, 13, 64, 1000, 1 << 20}) {
    CAPTURE(piece);
    CHECK(summaries(Decoding().turns(given, piece)) == summaries(given.expected));
  }
}

void check_every_way(const std::vector<WireCase>& cases) {
  for (const WireCase& given : cases) {
    CAPTURE(given.name);
    check_in_pieces(framed(given));
    if (given.status == 101) {
      check_in_pieces(framed(given, {.fragment = 50}));
      check_in_pieces(framed(given, {.deflated = true, .fragment = 20}));
      continue;
    }
    for (const auto& [name, compression] : {std::pair{"gzip", Compression::kGzip},
                                            {"deflate", Compression::kRawDeflate},
                                            {"br", Compression::kBrotli},
                                            {"zstd", Compression::kZstd}}) {
      INFO(name);
      WireCase packed = given;
      packed.request.headers.add("Content-Encoding", name);
      packed.response_headers.add("Content-Encoding", name);
      packed.request_body = compress(compression, given.request_body);
      packed.response_body = compress(compression, given.response_body);
      check_in_pieces(packed);
    }
  }
}

}  // namespace

TEST_CASE("every case gives its turn in pieces of any size and in any encoding") {
  check_every_way(wire_cases());
}

TEST_CASE("every sample gives its turn in pieces of any size and in any encoding", "[.samples]") {
  check_every_way(wire_cases(samples_directory() / "wire"));
}

TEST_CASE("a stream cut or damaged anywhere gives valid text or nothing") {
  for (const WireCase& whole : wire_cases()) {
    CAPTURE(whole.name);
    const WireCase given = framed(whole);
    std::size_t bad = 0;
    for (std::size_t at = 0; at < given.response_body.size(); at += 23) {
      WireCase cut = given;
      WireCase damaged = given;
      cut.response_body.resize(at);
      damaged.response_body[at] = static_cast<char>(at * 31);
      for (const WireCase* each : {&cut, &damaged}) {
        for (const Turn& turn : Decoding().turns(*each)) {
          bad += turn.user.empty() || turn.assistant.empty() || !turn.time || !is_valid_utf8(turn.assistant);
        }
      }
    }
    CHECK(bad == 0);
  }
}

}  // namespace om::test
