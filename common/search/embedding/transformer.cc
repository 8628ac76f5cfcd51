// BERT's encoder. Weights are quantised to 8 bits and activations to 16. That changes a vector's cosine by
// less than 0.001, and lets a query be embedded in a few milliseconds directly from the mapped file.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/search/embedding/local.h"
#include "common/search/embedding/wordpiece.h"
#include "common/search/simd/simd.h"

namespace om::embedding {
namespace {

// The sentence models were trained on texts of this length.
constexpr std::size_t kMaxPositions = 128;

// One row for each token.
struct States {
  States(std::size_t tokens, std::size_t row_width)
      : count(tokens), width(row_width), values(tokens * width) {}

  std::span<float> operator[](std::size_t token) { return std::span(values).subspan(token * width, width); }
  std::span<const float> operator[](std::size_t token) const {
    return std::span(values).subspan(token * width, width);
  }

  std::size_t count;
  std::size_t width;
  std::vector<float> values;
};

class Dense {
 public:
  Dense(const ModelFile& file, const std::string& name)
      : weights_(file, name), bias_(file.part<float>(name + ".bias")) {}

  States operator()(const States& in) const {
    const std::size_t padded =
        (in.count + simd::kInputsAtOnce - 1) / simd::kInputsAtOnce * simd::kInputsAtOnce;
    std::vector<std::int16_t> rounded(padded * in.width);
    std::vector<float> in_units(in.count);
    for (std::size_t token = 0; token < in.count; ++token)
      in_units[token] = simd::quantise(in[token], &rounded[token * in.width], simd::safe_limit(in.width));

    States out(in.count, weights_.rows());
    std::vector<std::int32_t> products(padded * out.width);
    simd::multiply(rounded, weights_.numbers.read(0, out.width * in.width).data(), out.width, in.width,
                   products.data());
    const float* const units = weights_.units.all().data();
    const float* const bias = bias_.read(0, out.width).data();
    for (std::size_t token = 0; token < in.count; ++token)
      simd::rescale(&products[token * out.width], in_units[token], units, bias, out[token]);
    return out;
  }

 private:
  Matrix weights_;
  ModelFile::Part<float> bias_;
};

class Norm {
 public:
  Norm(const ModelFile& file, const std::string& name)
      : gain_(file.part<float>(name)), bias_(file.part<float>(name + ".bias")) {}

  // Adds `change` to `states`, and applies layer normalisation to each row.
  void operator()(States& states, const States& change) const {
    for (std::size_t token = 0; token < states.count; ++token) {
      simd::add_and_normalise(states[token], change[token].data(), gain_.read(0, states.width).data(),
                              bias_.read(0, states.width).data());
    }
  }

 private:
  ModelFile::Part<float> gain_;
  ModelFile::Part<float> bias_;
};

// Each row of `all` holds a token's query, key and value, and each of those is divided among the heads.
States attend(const States& all, std::size_t heads) {
  const std::size_t width = all.width / 3;
  const std::size_t head_size = width / heads;
  const std::size_t padded = (all.count + simd::kStride - 1) / simd::kStride * simd::kStride;
  const float scale = 1 / std::sqrt(static_cast<float>(head_size));
  States out(all.count, width);
  std::vector<float> keys(head_size * padded);  // A row for each dimension.
  std::vector<float> scores(padded);
  const std::span<float> attention = std::span(scores).first(all.count);
  for (std::size_t first = 0; first < width; first += head_size) {
    for (std::size_t token = 0; token < all.count; ++token) {
      const float* const key = &all[token][width + first];
      for (std::size_t at = 0; at < head_size; ++at) keys[at * padded + token] = scale * key[at];
    }
    for (std::size_t token = 0; token < all.count; ++token) {
      simd::combine(all[token].subspan(first, head_size), keys.data(), padded, scores);
      simd::softmax(attention);
      simd::combine(attention, &all.values[2 * width + first], all.width,
                    out[token].subspan(first, head_size));
    }
  }
  return out;
}

struct Layer {
  Layer(const ModelFile& file, const std::string& name)
      : project(file, name + "project"),
        mix(file, name + "mix"),
        after_attention(file, name + "after_attention"),
        widen(file, name + "widen"),
        narrow(file, name + "narrow"),
        at_end(file, name + "at_end") {}

  void operator()(States& states, std::size_t heads) const {
    after_attention(states, mix(attend(project(states), heads)));
    States wide = widen(states);
    simd::gelu(wide.values);
    at_end(states, narrow(wide));
  }

  Dense project, mix;
  Norm after_attention;
  Dense widen, narrow;
  Norm at_end;
};

class Transformer final : public Encoder {
 public:
  explicit Transformer(const ModelFile& file)
      : file_(file),
        tokenizer_(file),
        words_(file, "words"),
        positions_(file.part<float>("positions")),
        at_start_(file, "at_start"),
        width_(file.count("width")),
        heads_(file.count("heads")),
        takes_mean_(file.setting("takes_mean").is_true()) {
    for (std::size_t layer = 0; layer < file.count("layers"); ++layer)
      layers_.emplace_back(file, std::to_string(layer));
  }

  Vector pool(std::string_view text) override {
    std::vector<Token> tokens = tokenizer_.tokens(text, positions_.size() / width_ - 2);
    if (std::ranges::all_of(tokens, [this](Token token) { return token == tokenizer_.unknown(); }))
      return Vector(width_);
    tokens.insert(tokens.begin(), special("[CLS]"));
    tokens.push_back(special("[SEP]"));
    return weighted_sum(tokens, std::vector<float>(takes_mean_ ? tokens.size() : 1, 1));
  }

  Vector pool_in_context(std::string_view text, std::size_t max_tokens, std::string_view context,
                         std::size_t max_context) override {
    std::vector<Token> tokens = tokenizer_.tokens(text, max_tokens);
    tokens.insert(tokens.begin(), special("[CLS]"));
    tokens.push_back(special("[SEP]"));
    const std::vector<float> weights(tokens.size(), 1 / static_cast<float>(tokens.size()));
    std::ranges::copy(tokenizer_.tokens(context, max_context), std::back_inserter(tokens));
    return weighted_sum(tokens, weights);
  }

  Vector pool_pair(std::string_view first, std::string_view second, std::size_t max_tokens) override {
    const std::size_t room = std::max<std::size_t>(std::min(max_tokens, positions_.size() / width_), 3) - 3;
    std::vector<Token> tokens = tokenizer_.tokens(first, room);
    std::vector<Token> rest = tokenizer_.tokens(second, room - std::min(tokens.size(), room / 2));
    tokens.resize(std::min(tokens.size(), room - rest.size()));
    tokens.insert(tokens.begin(), special("[CLS]"));
    tokens.push_back(special("[SEP]"));
    rest.push_back(special("[SEP]"));
    tokens.insert(tokens.end(), rest.begin(), rest.end());
    return weighted_sum(tokens, std::vector<float>{1}, rest.size());
  }

  std::size_t spare_bytes() const override { return 400; }

 private:
  Token special(std::string_view name) const { return tokenizer_.find(name).value_or(tokenizer_.unknown()); }

  // Runs the encoder, and returns the weighted sum of the final states of the first weights.size() tokens.
  Vector weighted_sum(const std::vector<Token>& tokens, std::span<const float> weights,
                      std::size_t second = 0) const {
    States states(tokens.size(), width_);
    States words = states;
    std::ranges::copy(positions_.read(0, states.values.size()), states.values.begin());
    for (std::size_t at = 0; at < tokens.size(); ++at) words_.add_row(tokens[at], words[at]);
    for (std::size_t at = tokens.size() - second; at < tokens.size(); ++at)
      std::ranges::transform(words[at], file_.part<float>("second_text").read(0, width_), words[at].begin(),
                             std::plus());
    at_start_(states, words);
    for (const Layer& layer : layers_) layer(states, heads_);
    Vector sum(width_);
    simd::combine(weights, states.values.data(), width_, sum);
    return sum;
  }

  const ModelFile& file_;
  WordPiece tokenizer_;
  Matrix words_;
  ModelFile::Part<float> positions_;
  Norm at_start_;
  std::vector<Layer> layers_;
  std::size_t width_;
  std::size_t heads_;
  bool takes_mean_;
};

class TransformerConverter {
 public:
  TransformerConverter(const Safetensors& tensors, ModelWriter& out, std::size_t width, std::string prefix)
      : tensors_(tensors), out_(out), width_(width), prefix_(std::move(prefix)) {}

  void add_start(std::size_t tokens, std::size_t max_positions) {
    Tensor words = tensors_.read(prefix_ + "embeddings.word_embeddings.weight");
    Tensor positions = tensors_.read(prefix_ + "embeddings.position_embeddings.weight");
    const Tensor types = tensors_.read(prefix_ + "embeddings.token_type_embeddings.weight");
    if (words.rows < tokens || positions.rows < 3 || words.width != width_ || positions.width != width_ ||
        types.width != width_) {
      tensors_.refuse("does not fit the model's config.json and tokenizer.json");
    }
    // Every token has token type 0, so that embedding is added to the positions once.
    positions.values.resize(std::min(positions.rows, max_positions) * width_);
    for (std::size_t at = 0; at < positions.values.size(); ++at)
      positions.values[at] += types.values[at % width_];
    out_.add_matrix("words", words.values, width_);
    out_.add("positions", positions.values);
    add_norm("at_start", "embeddings.LayerNorm");
  }

  void add_layer(std::size_t number, std::size_t wide) {
    const std::string name = std::to_string(number);
    const std::string from = fmt::format("encoder.layer.{}.", number);
    const std::string self = from + "attention.self.";
    add_dense(name + "project", {self + "query", self + "key", self + "value"}, width_, width_);
    add_dense(name + "mix", {from + "attention.output.dense"}, width_, width_);
    add_norm(name + "after_attention", from + "attention.output.LayerNorm");
    add_dense(name + "widen", {from + "intermediate.dense"}, wide, width_);
    add_dense(name + "narrow", {from + "output.dense"}, width_, wide);
    add_norm(name + "at_end", from + "output.LayerNorm");
  }

 private:
  void add_norm(const std::string& name, const std::string& from) {
    out_.add(name, tensors_.read(prefix_ + from + ".weight", width_));
    out_.add(name + ".bias", tensors_.read(prefix_ + from + ".bias", width_));
  }

  // Layers that have the same input are concatenated into one.
  void add_dense(const std::string& name, const std::vector<std::string>& from, std::size_t rows,
                 std::size_t width) {
    std::vector<float> weights;
    std::vector<float> bias;
    for (const std::string& each : from) {
      std::ranges::copy(tensors_.read(prefix_ + each + ".weight", rows, width), std::back_inserter(weights));
      std::ranges::copy(tensors_.read(prefix_ + each + ".bias", rows), std::back_inserter(bias));
    }
    out_.add_matrix(name, weights, width);
    out_.add(name + ".bias", bias);
  }

  const Safetensors& tensors_;
  ModelWriter& out_;
  std::size_t width_;
  std::string prefix_;
};

std::size_t convert_encoder(const Path& folder, const Safetensors& tensors, std::size_t tokens,
                            ModelWriter& out, bool is_cross) {
  const json::Document config = read_model_json(folder / "config.json");
  const auto size = [&](std::string_view name) {
    const std::int64_t number = config.root()[name].integer().value_or(0);
    return static_cast<std::size_t>(number > 0 && number <= std::int64_t{kMaxDimensions} ? number : 0);
  };
  const std::size_t width = size("hidden_size");
  const std::size_t wide = size("intermediate_size");
  const std::size_t heads = size("num_attention_heads");
  const std::size_t layers = size("num_hidden_layers");
  const json::Document pooling = is_cross ? json::Document(R"({"pooling_mode_cls_token": true})")
                                          : read_model_json(folder / "1_Pooling/config.json");
  const bool takes_mean = pooling.root()["pooling_mode_mean_tokens"].is_true();
  const bool is_plain_bert = config.root()["model_type"].str() == "bert" &&
                             config.root()["hidden_act"].str("gelu") == "gelu" &&
                             config.root()["position_embedding_type"].str("absolute") == "absolute";
  if (!is_plain_bert || width * wide * heads * layers == 0 || width % heads != 0 ||
      width % 2 + wide % 2 != 0 || takes_mean == pooling.root()["pooling_mode_cls_token"].is_true()) {
    throw Error({.file = folder / "config.json",
                 .cause = "describes neither a Model2Vec model nor a plain BERT",
                 .remedy = "serve this model with Ollama or llama.cpp instead; see onememory-models(7)"});
  }

  out.settings().field("kind", "bert").field("width", width).field("heads", heads).field("layers", layers);
  out.settings().field("takes_mean", takes_mean);
  TransformerConverter converter(tensors, out, width, is_cross ? "bert." : "");
  converter.add_start(tokens, is_cross ? 512 : kMaxPositions);
  for (std::size_t layer = 0; layer < layers; ++layer) converter.add_layer(layer, wide);
  return width;
}

}  // namespace

void convert_transformer(const Path& folder, const Safetensors& tensors, std::size_t tokens,
                         ModelWriter& out) {
  convert_encoder(folder, tensors, tokens, out, false);
}

void convert_cross_encoder(const Path& folder, const Safetensors& tensors, std::size_t tokens,
                           ModelWriter& out) {
  const std::size_t width = convert_encoder(folder, tensors, tokens, out, true);
  const std::vector<float> types = tensors.read("bert.embeddings.token_type_embeddings.weight", 2, width);
  std::vector<float> second_text(width);
  for (std::size_t at = 0; at < width; ++at) second_text[at] = types[width + at] - types[at];
  out.add("second_text", second_text);
  out.add("pooler", tensors.read("bert.pooler.dense.weight", width, width));
  out.add("pooler.bias", tensors.read("bert.pooler.dense.bias", width));
  out.add("head", tensors.read("classifier.weight", 1, width));
  out.add("head.bias", tensors.read("classifier.bias", 1));
}

std::unique_ptr<Encoder> open_transformer(const ModelFile& file) {
  return std::make_unique<Transformer>(file);
}

}  // namespace om::embedding
