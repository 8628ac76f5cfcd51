#include "common/search/embedding/reranker.h"

#include <cmath>

#include "common/base/util/parallel.h"
#include "common/search/embedding/hub.h"
#include "common/search/embedding/local.h"
#include "common/search/embedding/transformer.h"

namespace om::embedding {
namespace {

class CrossEncoder final : public Reranker {
 public:
  explicit CrossEncoder(const File& file) : path_(file.path()), file_(file), transformer_(file_) {}

  std::vector<float> score(std::string_view query, std::span<const std::string> passages,
                           std::size_t max_tokens) override try {
    std::vector<Sequence> pairs;
    pairs.reserve(passages.size());
    for (const std::string& passage : passages)
      pairs.push_back(transformer_.pair(query, passage, max_tokens));
    std::vector<float> scores;
    for (const Vector& state : transformer_.encode(pairs, available_cores()))
      scores.push_back(classify(state));
    return scores;
  } catch (const index::Unusable&) {
    throw damaged_model(path_);
  }

  std::size_t count_tokens(std::string_view text, std::size_t most) const override try {
    return transformer_.tokenizer().tokens(text, most).size();
  } catch (const index::Unusable&) {
    throw damaged_model(path_);
  }

 private:
  // BERT's pooler, then a linear classifier.
  float classify(const Vector& state) const {
    const std::size_t width = state.size();
    const auto pooler = file_.part<float>("pooler").read(0, width * width);
    const auto bias = file_.part<float>("pooler.bias").read(0, width);
    const auto head = file_.part<float>("head").read(0, width);
    float sum = file_.part<float>("head.bias")[0];
    for (std::size_t row = 0; row < width; ++row)
      sum += head[row] * std::tanh(bias[row] + simd::dot(state, &pooler[row * width]));
    return std::isnan(sum) ? 0 : sum;  // Absurd weights can overflow, and callers sort by the score.
  }

  Path path_;
  ModelFile file_;
  Transformer transformer_;
};

}  // namespace

Path reranker_path(const Store& store) { return store.local() / "reranker" / "model"; }

std::string convert_reranker(const Path& folder) {
  const Safetensors tensors(folder / kWeights);
  ModelWriter out;
  const std::size_t tokens = convert_tokenizer(folder, out);
  convert_cross_encoder(folder, tensors, tokens, out);
  return out.finish();
}

std::unique_ptr<Reranker> open_reranker(const Store& store) {
  const auto file = File::open_if_exists(reranker_path(store));
  if (!file) return nullptr;
  try {
    return std::make_unique<CrossEncoder>(*file);
  } catch (const index::Unusable&) {
    throw damaged_model(file->path());
  }
}

}  // namespace om::embedding
