// Compares the tokenizer, the models and the SIMD loops with simple reference implementations.
#include <cmath>
#include <numeric>

#include "common/search/embedding/embedder.h"
#include "common/search/embedding/install.h"
#include "common/search/embedding/model_file.h"
#include "common/search/embedding/wordpiece.h"
#include "common/search/simd/simd.h"
#include "tests/support/test.h"
#include "tests/support/tiny_model.h"

namespace om::test {
namespace {

struct ModelFolder : Sandbox {
  Path folder() const { return home() / "model"; }
  embedding::Choice choice() const { return {folder()}; }

  Numbers embed(const std::string& text) const {
    install(Store(store()), choice());
    return open_embedder(Store(store()), Config(Path()), choice())->embed({&text, 1}).front();
  }

  std::string rejection() const {
    try {
      embed("a");
      return "accepted";
    } catch (const Error& error) {
      return describe(error.problem());
    }
  }
};

double cosine_of(Numbers a, Numbers b) {
  embedding::normalise(a);
  embedding::normalise(b);
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Numbers plus(Numbers a, const Numbers& b, float factor = 1) {
  for (std::size_t at = 0; at < a.size(); ++at) a[at] += factor * b[at];
  return a;
}

// A direct implementation of the BERT paper.
struct PlainBert {
  Numbers row(const std::string& name, std::size_t at) const {
    const Array& array = arrays.at(name + ".weight");
    const float* const first = &array.values[at * array.shape[1]];
    return {first, first + array.shape[1]};
  }

  Numbers dense(const std::string& name, const Numbers& in) const {
    Numbers out = arrays.at(name + ".bias").values;
    for (std::size_t at = 0; at < out.size(); ++at)
      out[at] += std::inner_product(in.begin(), in.end(), row(name, at).begin(), 0.0F);
    return out;
  }

  Numbers norm(const std::string& name, Numbers in) const {
    const auto size = static_cast<float>(in.size());
    in = plus(in, Numbers(in.size(), 1), -std::accumulate(in.begin(), in.end(), 0.0F) / size);
    const float deviation = std::sqrt(std::inner_product(in.begin(), in.end(), in.begin(), 0.0F) / size);
    for (std::size_t at = 0; at < in.size(); ++at)
      in[at] *= arrays.at(name + ".weight").values[at] / deviation;
    return plus(in, arrays.at(name + ".bias").values);
  }

  Numbers attend(const std::string& name, const Numbers& own, const std::vector<Numbers>& all) const {
    const std::size_t share = shape.width / shape.heads;
    const Numbers query = dense(name + "query", own);
    Numbers sums(shape.width);
    Numbers totals(shape.heads);
    for (const Numbers& other : all) {
      const Numbers key = dense(name + "key", other);
      const Numbers value = dense(name + "value", other);
      for (std::size_t head = 0, first = 0; head < shape.heads; ++head, first += share) {
        const float* const part = &query[first];
        const float weight = std::exp(std::inner_product(part, part + share, &key[first], 0.0F) /
                                      std::sqrt(static_cast<float>(share)));
        totals[head] += weight;
        for (std::size_t at = first; at < first + share; ++at) sums[at] += weight * value[at];
      }
    }
    for (std::size_t at = 0; at < sums.size(); ++at) sums[at] /= totals[at / share];
    return sums;
  }

  Numbers embed(const std::vector<std::size_t>& tokens) const {
    std::vector<Numbers> states(tokens.size());
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const Numbers place =
          plus(row("embeddings.position_embeddings", at), row("embeddings.token_type_embeddings", 0));
      states[at] = norm("embeddings.LayerNorm", plus(row("embeddings.word_embeddings", tokens[at]), place));
    }
    for (std::size_t layer = 0; layer < shape.layers; ++layer) {
      const std::string at = "encoder.layer." + std::to_string(layer) + '.';
      const std::vector<Numbers> before = states;
      for (Numbers& state : states) {
        const Numbers mixed =
            dense(at + "attention.output.dense", attend(at + "attention.self.", state, before));
        state = norm(at + "attention.output.LayerNorm", plus(state, mixed));
        Numbers wide = dense(at + "intermediate.dense", state);
        for (float& value : wide) value *= (1 + std::erf(value / std::sqrt(2.0F))) / 2;
        state = norm(at + "output.LayerNorm", plus(state, dense(at + "output.dense", wide)));
      }
    }
    Numbers sum(shape.width);
    for (const Numbers& state : states) sum = plus(sum, state);
    return sum;
  }

  BertShape shape;
  Arrays arrays;
};

}  // namespace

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

TEST_CASE("a transformer gives the vectors of a plain BERT") {
  const ModelFolder model;
  const BertShape shape{.width = 40, .wide = 72, .heads = 2, .layers = 2};
  const PlainBert plain{shape, write_bert(model.folder(), {"a", "b", "c"}, shape)};
  CHECK(cosine_of(model.embed("a b c"), plain.embed({1, 3, 4, 5, 2})) > 0.9995);
  CHECK(cosine_of(model.embed("c c x b a b a"), plain.embed({1, 5, 5, 0, 4, 3, 4, 3, 2})) > 0.9995);
  CHECK(cosine_of(model.embed("c b a"), plain.embed({1, 3, 4, 5, 2})) < 0.9995);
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
