// Compares the transformer and its matrix products with plain implementations, on made-up weights.
#include <cmath>
#include <limits>
#include <numeric>

#include "common/base/os/files.h"
#include "common/search/embedding/reranker.h"
#include "common/search/simd/layers.h"
#include "tests/search/model_folder.h"
#include "tests/support/test.h"

namespace om::test {
namespace {

// No size is a multiple of a register's.
constexpr BertShape kOddShape{.width = 42, .wide = 74, .heads = 2, .layers = 2};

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

  // Tokens have type 1 from `second_text` on.
  std::vector<Numbers> encode(const std::vector<std::size_t>& tokens, std::size_t second_text) const {
    std::vector<Numbers> states(tokens.size());
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const Numbers place = plus(row("embeddings.position_embeddings", at),
                                 row("embeddings.token_type_embeddings", at < second_text ? 0 : 1));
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
    return states;
  }

  Numbers embed(const std::vector<std::size_t>& tokens) const {
    Numbers sum(shape.width);
    for (const Numbers& state : encode(tokens, tokens.size())) sum = plus(sum, state);
    return sum;
  }

  float score(const std::vector<std::size_t>& tokens, std::size_t second_text) const {
    Numbers pooled = dense("pooler.dense", encode(tokens, second_text).front());
    for (float& value : pooled) value = std::tanh(value);
    return dense("classifier", pooled).front();
  }

  BertShape shape;
  Arrays arrays;
};

struct Reranking : ModelFolder {
  Reranking() {
    for (auto& [name, array] : write_cross_encoder(folder(), {"a", "b", "c"}, kOddShape))
      plain.arrays[name.starts_with("bert.") ? name.substr(5) : name] = std::move(array);
    replace_file(path(), embedding::convert_reranker(folder()), Durability::kCache);
  }

  Path path() const { return embedding::reranker_path(Store(store())); }
  Numbers score(std::string_view query, const std::vector<std::string>& passages,
                std::size_t max_tokens = 512) const {
    return embedding::open_reranker(Store(store()))->score(query, passages, max_tokens);
  }

  PlainBert plain{kOddShape};
};

// Texts of 0 to `count` - 1 letters.
std::vector<std::string> texts_of_each_length(std::size_t count) {
  std::vector<std::string> texts(count);
  for (std::size_t at = 0; at < count; ++at) {
    for (const float draw : noise(std::to_string(at), at))
      texts[at] += draw < 0 ? "a " : draw < 0.5 ? "b " : "c ";
  }
  return texts;
}

}  // namespace

// CMakeLists.txt also runs this with oneDNN limited to AVX2, where large neighbours would saturate.
TEST_CASE("8-bit products are exact, even of the largest numbers") {
  for (const auto& [inputs, rows, width] :
       {std::array<std::size_t, 3>{1, 7, 42}, {5, 50, 74}, {67, 130, 1538}}) {
    std::vector<simd::Level> levels(inputs * width);
    for (std::size_t input = 0; input < inputs; ++input) {
      Numbers values = noise(std::to_string(input), width);
      values[input % width] *= static_cast<float>(input);
      simd::round_to_levels(values, &levels[input * width]);
    }
    std::vector<std::int8_t> weights;
    for (const float draw : noise("weights", rows * width)) weights.push_back(draw < 0 ? -127 : 127);
    std::vector<std::int32_t> expected;
    for (std::size_t at = 0; at < inputs * rows; ++at) {
      const std::span<const simd::Level> input = std::span(levels).subspan(at / rows * width, width);
      expected.push_back(std::inner_product(input.begin(), input.end(), &weights[at % rows * width], 0));
    }
    for (const simd::Multiply multiply : {&simd::multiply_directly, simd::load_fastest_multiply()}) {
      std::vector<std::int32_t> products(expected.size());
      multiply({levels, weights, width}, products.data());
      CHECK((products == expected));
    }
  }
#ifdef __x86_64__
  CHECK(simd::load_fastest_multiply() != &simd::multiply_directly);
#endif
}

TEST_CASE("a transformer gives the vectors of a plain BERT") {
  const ModelFolder model;
  const PlainBert plain{kOddShape, write_bert(model.folder(), {"a", "b", "c"}, kOddShape)};
  CHECK(cosine_of(model.embed("a b c"), plain.embed({1, 3, 4, 5, 2})) > 0.9995);
  CHECK(cosine_of(model.embed("c c x b a b a"), plain.embed({1, 5, 5, 0, 4, 3, 4, 3, 2})) > 0.9995);
  CHECK(cosine_of(model.embed("c b a"), plain.embed({1, 3, 4, 5, 2})) < 0.9995);
  CHECK(model.embed("x y") == Numbers(kOddShape.width));

  std::string text;
  for (int word = 0; word < 200; ++word) text += "b ";
  std::vector<std::size_t> first_128(128, 4);
  first_128.front() = 1;
  first_128.back() = 2;
  CHECK(cosine_of(model.embed(text), plain.embed(first_128)) > 0.9995);
}

TEST_CASE("an outlier in a token's state does not blur the rest of it") {
  const ModelFolder model;
  constexpr BertShape kShape{.width = 128, .wide = 32, .heads = 2, .layers = 1};
  PlainBert plain{kShape, write_bert(model.folder(), {"a"}, kShape)};
  // The first dimension is huge and the attention ignores it, as in trained models.
  plain.arrays["embeddings.LayerNorm.bias"].values[0] = -300;
  plain.arrays["encoder.layer.0.attention.output.dense.bias"].values[0] = 300;
  for (const std::string name : {"query", "key", "value"}) {
    Numbers& weights = plain.arrays["encoder.layer.0.attention.self." + name + ".weight"].values;
    for (std::size_t at = 0; at < weights.size(); at += kShape.width) weights[at] = 0;
  }
  model.write("model/model.safetensors", safetensors_file(plain.arrays));
  CHECK(cosine_of(model.embed("a a a a a a a a a"), plain.embed({1, 3, 3, 3, 3, 3, 3, 3, 3, 3, 2})) > 0.999);
}

TEST_CASE("a vector depends on neither the other texts nor the number of threads") {
  const ModelFolder model;
  write_bert(model.folder(), {"a", "b", "c"}, kOddShape);
  install(Store(model.store()), model.choice());
  const auto open = [&] { return open_embedder(Store(model.store()), Config(Path()), model.choice()); };
  const std::vector<std::string> texts = texts_of_each_length(60);
  std::vector<Numbers> alone;
  alone.reserve(texts.size());
  for (const std::string& text : texts) alone.push_back(open()->embed({&text, 1}).front());

  const auto embedder = open();
  CHECK((embedder->embed(texts) == alone));
  embedder->limit_threads(1);
  CHECK((embedder->embed(texts) == alone));
  CHECK(embedder->embed({}).empty());
}

TEST_CASE("a reranker gives the scores of a plain BERT") {
  const Reranking model;
  const Numbers scores = model.score("a b", {"c a c", "", "b"});
  constexpr float kRoundingError = 0.1F;
  CHECK(std::fabs(scores[0] - model.plain.score({1, 3, 4, 2, 5, 3, 5, 2}, 4)) < kRoundingError);
  CHECK(std::fabs(scores[1] - model.plain.score({1, 3, 4, 2, 2}, 4)) < kRoundingError);
  CHECK(std::fabs(scores[2] - model.plain.score({1, 3, 4, 2, 4, 2}, 4)) < kRoundingError);
  CHECK(std::fabs(scores[0] - model.plain.score({1, 3, 4, 2, 5, 3, 5, 2}, 8)) > kRoundingError);
}

TEST_CASE("a passage's score does not depend on the other passages") {
  const Reranking model;
  const std::vector<std::string> passages = texts_of_each_length(50);
  Numbers alone;
  for (const std::string& passage : passages) alone.push_back(model.score("a b", {passage}).front());
  CHECK(model.score("a b", passages) == alone);
}

TEST_CASE("of a query and a passage that do not fit, the longer is cut first") {
  const Reranking model;
  CHECK(model.score("a b", {"c a b c a b c"}, 9) == model.score("a b", {"c a b c"}));
  CHECK(model.score("c a b c a b c", {"a b"}, 9) == model.score("c a b c", {"a b"}));
  CHECK(model.score("c a b c a", {"a b c a b"}, 9) == model.score("c a b", {"a b c"}));
  CHECK(model.score("a", {"b"}, 0) == model.score("", {""}));
  const std::string longest = texts_of_each_length(600).back();
  CHECK(model.score("a", {longest}, std::numeric_limits<std::size_t>::max()) ==
        model.score("a", {longest}, 512));
}

TEST_CASE("a reranker may be missing, and one that is damaged or of another kind is named") {
  const Reranking model;
  std::string bytes = read_file(model.path());
  bytes[bytes.size() * 9 / 10] ^= 1;
  replace_file(model.path(), bytes, Durability::kCache);
  CHECK_THROWS_WITH(model.score("a", {"b"}), has("the model is damaged"));
  std::filesystem::remove(model.path());
  CHECK(embedding::open_reranker(Store(model.store())) == nullptr);
  write_bert(model.folder(), {"a"}, kOddShape);
  CHECK_THROWS_WITH(embedding::convert_reranker(model.folder()), has("classifier.weight"));
}

TEST_CASE("a transformer's file is byte for byte what earlier releases wrote") {
  const ModelFolder model;
  write_bert(model.folder(), {"a", "b", "c"}, kOddShape);
  install(Store(model.store()), model.choice());
  // Installed models and judges are read as they are, and stored vectors carry this tag.
  CHECK(open_embedder(Store(model.store()), Config(Path()), model.choice())->tag() == "1559bb06c674e10a");
}

}  // namespace om::test
