#include "tests/support/tiny_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "common/base/json/writer.h"
#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"

namespace om::test {
namespace {

constexpr std::string_view kTopics[] = {
    "cook vegetarian dinner recipe lentils",
    "dog beagle pet puppy cat",
    "bike bicycle commutes motorbike motorcycle",
    "mother father mum cork",
    "postgres database schema",
    "violin instrument music",
};

std::vector<std::string> topic_words() {
  std::vector<std::string> words;
  for (const std::string_view topic : kTopics) {
    for (const std::string_view word : split(topic, ' ')) words.emplace_back(word);
  }
  return words;
}

void write_model(const Path& folder, const std::vector<std::string>& pieces, const Arrays& arrays) {
  replace_file(folder / "tokenizer.json", tokenizer_file(pieces), Durability::kCache);
  replace_file(folder / "model.safetensors", safetensors_file(arrays), Durability::kCache);
}

}  // namespace

Numbers noise(std::string_view seed, std::size_t count, float size) {
  std::mt19937_64 random(hash(seed));
  Numbers numbers(count);
  for (float& number : numbers) number = size * (static_cast<float>(random() % 2001) / 1000 - 1);
  return numbers;
}

std::string safetensors_file(std::string_view header, std::string_view data) {
  const std::uint64_t size = header.size();
  return std::string(reinterpret_cast<const char*>(&size), sizeof size).append(header).append(data);
}

std::string safetensors_file(const Arrays& arrays) {
  json::Writer header;
  std::string data;
  header.begin_object();
  for (const auto& [name, array] : arrays) {
    header.key(name).begin_object().field("dtype", "F32").key("shape").list(array.shape);
    header.key("data_offsets").begin_array().value(data.size());
    data.append(reinterpret_cast<const char*>(array.values.data()), array.values.size() * sizeof(float));
    header.value(data.size()).end_array().end_object();
  }
  return safetensors_file(header.end_object().take(), data);
}

std::string tokenizer_file(const std::vector<std::string>& pieces) {
  json::Writer out;
  out.begin_object().key("normalizer").raw(R"({"type": "BertNormalizer", "lowercase": true})");
  out.key("pre_tokenizer").raw(R"({"type": "BertPreTokenizer"})");
  out.key("model").begin_object().field("type", "WordPiece").field("unk_token", "[UNK]").key("vocab");
  out.begin_object().field("[UNK]", 0).field("[CLS]", 1).field("[SEP]", 2);
  for (std::size_t at = 0; at < pieces.size(); ++at) out.field(pieces[at], kFirstPiece + at);
  return out.end_object().end_object().end_object().take();
}

Numbers topic_vector(std::string_view text, std::string_view model) {
  std::string words = to_lower(text);
  std::ranges::replace_if(
      words, [](char c) { return !is_alpha(c); }, ' ');
  Numbers sum(kTopicDimensions);
  for (const std::string_view word : split(words, ' ')) {
    for (const std::string_view topic : kTopics) {
      if (std::ranges::count(split(topic, ' '), word) == 0) continue;
      for (const Numbers& part :
           {noise(std::string(topic).append(model), sum.size()), noise(word, sum.size(), 0.3F)})
        std::ranges::transform(sum, part, sum.begin(), std::plus());
    }
  }
  return sum;
}

void write_topic_model(const Path& folder, std::string_view model) {
  const std::vector<std::string> words = topic_words();
  Numbers table = noise("special", kFirstPiece * kTopicDimensions);
  for (const std::string& word : words)
    std::ranges::copy(topic_vector(word, model), std::back_inserter(table));
  write_model(folder, words, {{"embeddings", {{kFirstPiece + words.size(), kTopicDimensions}, table}}});
}

void write_static_model(const Path& folder, const std::vector<std::string>& pieces, std::size_t width) {
  const std::size_t rows = kFirstPiece + pieces.size();
  write_model(folder, pieces, {{"embeddings", {{rows, width}, noise("table", rows * width)}}});
}

Arrays write_bert(const Path& folder, const std::vector<std::string>& pieces, BertShape shape) {
  const auto [width, wide, heads, layers] = shape;
  Arrays arrays;
  const auto add_matrix = [&](const std::string& name, std::size_t rows, std::size_t columns) {
    arrays[name + ".weight"] = {{rows, columns}, noise(name, rows * columns, 0.4F)};
  };
  const auto add_dense = [&](const std::string& name, std::size_t rows, std::size_t columns) {
    add_matrix(name, rows, columns);
    arrays[name + ".bias"] = {{rows}, noise(name + "bias", rows, 0.2F)};
  };
  const auto add_norm = [&](const std::string& name) {
    arrays[name + ".weight"] = {{shape.width}, noise(name, shape.width)};
    arrays[name + ".bias"] = {{shape.width}, noise(name + "bias", shape.width, 0.2F)};
  };
  add_matrix("embeddings.word_embeddings", kFirstPiece + pieces.size(), width);
  add_matrix("embeddings.position_embeddings", 512, width);
  add_matrix("embeddings.token_type_embeddings", 2, width);
  add_norm("embeddings.LayerNorm");
  for (std::size_t layer = 0; layer < layers; ++layer) {
    const std::string at = fmt::format("encoder.layer.{}.", layer);
    for (const char* name : {"self.query", "self.key", "self.value", "output.dense"})
      add_dense(at + "attention." + name, width, width);
    add_norm(at + "attention.output.LayerNorm");
    add_dense(at + "intermediate.dense", wide, width);
    add_dense(at + "output.dense", width, wide);
    add_norm(at + "output.LayerNorm");
  }
  write_model(folder, pieces, arrays);
  json::Writer config;
  config.begin_object()
      .field("model_type", "bert")
      .field("hidden_size", width)
      .field("intermediate_size", wide);
  config.field("num_attention_heads", heads).field("num_hidden_layers", layers);
  replace_file(folder / "config.json", config.end_object().take(), Durability::kCache);
  replace_file(folder / "1_Pooling/config.json", R"({"pooling_mode_mean_tokens": true})", Durability::kCache);
  return arrays;
}

Arrays write_cross_encoder(const Path& folder, const std::vector<std::string>& pieces, BertShape shape) {
  const std::size_t width = shape.width;
  Arrays arrays;
  for (auto& [name, array] : write_bert(folder, pieces, shape)) arrays["bert." + name] = std::move(array);
  arrays["bert.pooler.dense.weight"] = {{width, width}, noise("pooler", width * width, 0.4F)};
  arrays["bert.pooler.dense.bias"] = {{width}, noise("pooler bias", width, 0.2F)};
  arrays["classifier.weight"] = {{1, width}, noise("classifier", width)};
  arrays["classifier.bias"] = {{1}, {0.5F}};
  write_model(folder, pieces, arrays);
  std::filesystem::remove_all(folder / "1_Pooling");
  return arrays;
}

}  // namespace om::test
