// Compares the tokenizer, the static models and the SIMD loops with simple reference implementations.
#include <cmath>

#include "common/search/embedding/embedder.h"
#include "common/search/embedding/install.h"
#include "common/search/embedding/model_file.h"
#include "common/search/embedding/wordpiece.h"
#include "common/search/simd/simd.h"
#include "tests/search/model_folder.h"
#include "tests/support/test.h"
#include "tests/support/tiny_model.h"

namespace om::test {

TEST_CASE("the SIMD Hamming distance equals that of a plain loop") {
  std::vector<std::uint8_t> bytes(std::size_t{7} * 1024);
  std::ranges::transform(noise("bits", bytes.size()), bytes.begin(),
                         [](float value) { return static_cast<std::uint8_t>(127.5 + 127.5 * value); });
  std::vector<std::uint16_t> quick;
  std::vector<std::uint16_t> plain;
  for (const std::size_t size : {16, 32, 48, 64, 192, 1024}) {
    const auto query = std::span(bytes).last(size);
    quick.resize(quick.size() + 5);
    plain.resize(plain.size() + 5);
    simd::hamming(query, &bytes[1], std::span(quick).last(5));
    simd::hamming_portable(query, &bytes[1], std::span(plain).last(5));
  }
  CHECK(quick == plain);
  simd::hamming(std::vector<std::uint8_t>(48, 0xFF), std::vector<std::uint8_t>(48, 1).data(),
                std::span(quick).first(1));
  CHECK(quick.front() == 48 * 7);
}

TEST_CASE("text is split into the same pieces as by BERT's tokenizer") {
  const ModelFolder model;
  const std::vector<std::string> pieces{"un", "##aff", "##able", "unaff", "cafe", "!",
                                        "'",  "s",     "東",     "京",    "a",    "##a"};
  write_static_model(model.folder(), pieces, 4);
  install(Store(model.store()), model.choice());
  const embedding::ModelFile file(File::open_to_read(installed_path(Store(model.store()), model.choice())));
  const auto cut = [&](std::string_view text, std::size_t most = 500) {
    std::string spelt;
    for (const auto token : embedding::WordPiece(file).tokens(text, most))
      spelt += (token < kFirstPiece ? "?" : pieces[token - kFirstPiece]) + ' ';
    return spelt;
  };
  CHECK(cut("UNAFFABLE unable") == "unaff ##able un ##able ");
  CHECK(cut("Café's\u00a0cafe\u0301!") == "cafe ' s cafe ! ");
  CHECK(cut("東京a ca\u200bfe \xff") == "東 京 a cafe ");
  CHECK(cut("unaffablex a") == "? a ");
  CHECK(cut(std::string(101, 'a')) == "? ");
  CHECK(cut("a unable a", 2) == "a un ");
}

TEST_CASE("short word pieces do not collide in the vocabulary") {
  const ModelFolder model;
  std::vector<std::string> pieces;
  for (char first = 'a'; first <= 'z'; ++first) {
    for (char last = 'a'; last <= 'z'; ++last)
      pieces.insert(pieces.end(), {{'#', '#', first, 'n', last}, {first, 'n', last}});
  }
  write_static_model(model.folder(), pieces, 4);
  install(Store(model.store()), model.choice());
  const embedding::ModelFile file(File::open_to_read(installed_path(Store(model.store()), model.choice())));
  std::vector<std::string> mistaken;
  for (embedding::Token first = kFirstPiece + 1; first < kFirstPiece + pieces.size(); first += 2) {
    const std::string& piece = pieces[first - kFirstPiece];
    if (embedding::WordPiece(file).tokens(piece + piece, 2) != std::vector{first, first - 1})
      mistaken.push_back(piece);
  }
  CHECK(mistaken == std::vector<std::string>());
}

TEST_CASE("a static model gives the weighted mean of its known tokens") {
  const ModelFolder model;
  const Numbers first = noise("first", 40);
  const Numbers second = noise("second", 40);
  Numbers table = first;
  table.insert(table.end(), second.begin(), second.end());
  model.write("model/tokenizer.json", tokenizer_file({"a", "b", "c"}));
  model.write("model/model.safetensors", safetensors_file({{"embeddings", {{2, 40}, table}},
                                                           {"mapping", {{6}, {0, 0, 0, 0, 1, 1}}},
                                                           {"weights", {{6}, {9, 9, 9, 1, 2, 0.5}}}}));
  CHECK(cosine_of(model.embed("a b unknown c"), plus(first, second, 2.5)) > 0.9999);
  CHECK(model.embed("unknown") == Numbers(40));

  // 1, -2, the smallest normal number and 1/3, as 16-bit floats.
  model.write("model/tokenizer.json", tokenizer_file({}).replace(tokenizer_file({}).find("[SEP]"), 5, "a"));
  model.write(
      "model/model.safetensors",
      safetensors_file(R"({"embeddings": {"dtype": "F16", "shape": [3, 4], "data_offsets": [0, 24]}})",
                       std::string(16, '\0').append("\x00\x3C\x00\xC0\x00\x04\x55\x35", 8)));
  CHECK(cosine_of(model.embed("a"), {1, -2, 0, 1.0F / 3}) > 0.9999);
}

TEST_CASE("a broken or unsupported model is rejected with the file's name") {
  const ModelFolder model;
  CHECK_THAT(model.rejection(), has("model.safetensors: cannot"));
  write_static_model(model.folder(), {"a"}, 8);
  const std::string whole = read_file(model.folder() / "model.safetensors");
  const auto with = [&](const std::string& tensors) {
    model.write("model/model.safetensors", tensors);
    return model.rejection();
  };
  CHECK_THAT(with("version https://git-lfs.github.com/spec/v1"), has("is not a safetensors file"));
  CHECK_THAT(with(whole.substr(0, whole.size() - 1)), has("is cut short"));
  CHECK_THAT(with(safetensors_file({{"embeddings", {{4, 1ULL << 62}, Numbers(8)}}})),
             has("does not fit its data"));
  CHECK_THAT(with(safetensors_file({{"embeddings", {{2, 4}, Numbers(8)}}})), has("has no row for some"));
  CHECK_THAT(with(safetensors_file({{"embeddings", {{4, 2}, Numbers(8, NAN)}}})), has("out of range"));
  model.write("model/tokenizer.json", R"({"model": {"type": "Unigram", "vocab": [["a", 0]]}})");
  CHECK_THAT(with(whole), has("tokenizer.json: is not BERT's WordPiece tokenizer"));
}

}  // namespace om::test
