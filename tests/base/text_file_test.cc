#include "common/base/os/text_file.h"

#include "tests/support/test.h"

namespace om::test {
namespace {

std::string decoded_in_pieces(std::string_view bytes, std::size_t piece) {
  TextDecoder decoder;
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += piece)
    text += decoder.decode(bytes.substr(at, piece), false);
  return text += decoder.decode("", true);
}

TEST_CASE("a text is decoded by its byte order mark however it is split") {
  using namespace std::string_view_literals;
  const auto piece = GENERATE(as<std::size_t>(), 1, 2, 3, 100);
  CHECK(decoded_in_pieces("\xFF\xFE\xE9\0\x3C\xD8\x38\xDF\n\0"sv, piece) == "é🌸\n");
  CHECK(decoded_in_pieces("\xFE\xFF\0\xE9\xD8\x3C\xDF\x38\0\n"sv, piece) == "é🌸\n");
  CHECK(decoded_in_pieces("\uFEFFé🌸\n", piece) == "é🌸\n");
  CHECK(decoded_in_pieces("x", piece) == "x");
  CHECK(decoded_in_pieces("\xFF\xFE", piece).empty());
  CHECK(decoded_in_pieces("x\0y\0"sv, piece) == "x\0y\0"sv);
  // Halves of surrogate pairs.
  CHECK(decoded_in_pieces("\xFF\xFE\x3C\xD8x\0\x38\xDFy\0\x3C\xD8"sv, piece) == "\uFFFDx\uFFFDy\uFFFD");
}

}  // namespace
}  // namespace om::test
