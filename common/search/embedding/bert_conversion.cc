// Converts BERT's weights from Hugging Face's layout to the parts that transformer.h reads.
#include <fmt/core.h>

#include <algorithm>

#include "common/search/embedding/local.h"

namespace om::embedding {
namespace {

// The lengths of text that the two kinds of model were trained on.
constexpr std::size_t kSentencePositions = 128;
constexpr std::size_t kPairPositions = 512;

Error unsupported_model(const Path& config) {
  return Error({.file = config,
                .cause = "describes neither a Model2Vec model nor a plain BERT",
                .remedy = "serve this model with Ollama or llama.cpp instead; see onememory-models(7)"});
}

struct Shape {
  std::size_t width, wide, heads, layers;
};

Shape read_shape(const Path& path) {
  const json::Document document = read_model_json(path);
  const json::Value config = document.root();
  const auto size = [&](std::string_view name) {
    const std::int64_t number = config[name].integer().value_or(0);
    if (number <= 0 || number > std::int64_t{kMaxDimensions}) throw unsupported_model(path);
    return static_cast<std::size_t>(number);
  };
  const Shape shape{size("hidden_size"), size("intermediate_size"), size("num_attention_heads"),
                    size("num_hidden_layers")};
  const bool is_plain_bert = config["model_type"].str() == "bert" &&
                             config["hidden_act"].str("gelu") == "gelu" &&
                             config["position_embedding_type"].str("absolute") == "absolute";
  if (!is_plain_bert || shape.width % shape.heads != 0 || shape.width % 2 != 0 || shape.wide % 2 != 0)
    throw unsupported_model(path);
  return shape;
}

class BertConverter {
 public:
  // The names of the encoder's tensors start with `prefix`.
  BertConverter(const Safetensors& tensors, std::string prefix, Shape shape, ModelWriter& out)
      : tensors_(tensors), prefix_(std::move(prefix)), shape_(shape), out_(out) {}

  void convert(std::size_t tokens, std::size_t max_positions) {
    out_.settings()
        .field("kind", "bert")
        .field("width", shape_.width)
        .field("heads", shape_.heads)
        .field("layers", shape_.layers);
    add_start(tokens, max_positions);
    for (std::size_t layer = 0; layer < shape_.layers; ++layer) add_layer(layer);
  }

 private:
  void add_start(std::size_t tokens, std::size_t max_positions) {
    const std::size_t width = shape_.width;
    const Tensor words = tensors_.read(prefix_ + "embeddings.word_embeddings.weight");
    Tensor positions = tensors_.read(prefix_ + "embeddings.position_embeddings.weight");
    const Tensor types = tensors_.read(prefix_ + "embeddings.token_type_embeddings.weight");
    if (words.rows < tokens || positions.rows < 3 || words.width != width || positions.width != width ||
        types.width != width) {
      tensors_.refuse("does not fit the model's config.json and tokenizer.json");
    }
    // Most tokens have token type 0, so that embedding is added to the positions once.
    positions.values.resize(std::min(positions.rows, max_positions) * width);
    for (std::size_t at = 0; at < positions.values.size(); ++at)
      positions.values[at] += types.values[at % width];
    out_.add_matrix("words", words.values, width);
    out_.add("positions", positions.values);
    add_norm("at_start", prefix_ + "embeddings.LayerNorm");
  }

  void add_layer(std::size_t number) {
    const std::size_t width = shape_.width;
    const std::string name = std::to_string(number);
    const std::string from = fmt::format("{}encoder.layer.{}.", prefix_, number);
    const std::string self = from + "attention.self.";
    add_dense(name + "project", {self + "query", self + "key", self + "value"}, width, width);
    add_dense(name + "mix", {from + "attention.output.dense"}, width, width);
    add_norm(name + "after_attention", from + "attention.output.LayerNorm");
    add_dense(name + "widen", {from + "intermediate.dense"}, shape_.wide, width);
    add_dense(name + "narrow", {from + "output.dense"}, width, shape_.wide);
    add_norm(name + "at_end", from + "output.LayerNorm");
  }

  void add_norm(const std::string& name, const std::string& from) {
    out_.add(name, tensors_.read(from + ".weight", shape_.width));
    out_.add(name + ".bias", tensors_.read(from + ".bias", shape_.width));
  }

  // Layers that have the same input are concatenated into one.
  void add_dense(const std::string& name, const std::vector<std::string>& from, std::size_t rows,
                 std::size_t width) {
    std::vector<float> weights;
    std::vector<float> bias;
    for (const std::string& each : from) {
      std::ranges::copy(tensors_.read(each + ".weight", rows, width), std::back_inserter(weights));
      std::ranges::copy(tensors_.read(each + ".bias", rows), std::back_inserter(bias));
    }
    out_.add_matrix(name, weights, width);
    out_.add(name + ".bias", bias);
  }

  const Safetensors& tensors_;
  std::string prefix_;
  Shape shape_;
  ModelWriter& out_;
};

}  // namespace

void convert_transformer(const Path& folder, const Safetensors& tensors, std::size_t tokens,
                         ModelWriter& out) {
  const Shape shape = read_shape(folder / "config.json");
  const json::Document pooling = read_model_json(folder / "1_Pooling/config.json");
  const bool takes_mean = pooling.root()["pooling_mode_mean_tokens"].is_true();
  if (takes_mean == pooling.root()["pooling_mode_cls_token"].is_true())
    throw unsupported_model(folder / "config.json");
  BertConverter(tensors, "", shape, out).convert(tokens, kSentencePositions);
  out.settings().field("takes_mean", takes_mean);
}

void convert_cross_encoder(const Path& folder, const Safetensors& tensors, std::size_t tokens,
                           ModelWriter& out) {
  const Shape shape = read_shape(folder / "config.json");
  const std::size_t width = shape.width;
  out.add("head", tensors.read("classifier.weight", 1, width));
  out.add("head.bias", tensors.read("classifier.bias", 1));
  out.add("pooler", tensors.read("bert.pooler.dense.weight", width, width));
  out.add("pooler.bias", tensors.read("bert.pooler.dense.bias", width));
  // What turns token type 0, which the positions include, into type 1.
  const std::vector<float> types = tensors.read("bert.embeddings.token_type_embeddings.weight", 2, width);
  std::vector<float> second_text(width);
  for (std::size_t at = 0; at < width; ++at) second_text[at] = types[width + at] - types[at];
  out.add("second_text", second_text);
  BertConverter(tensors, "bert.", shape, out).convert(tokens, kPairPositions);
}

}  // namespace om::embedding
