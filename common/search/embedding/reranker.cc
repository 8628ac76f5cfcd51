#include "common/search/embedding/reranker.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/search/embedding/hub.h"
#include "common/search/embedding/local.h"
#include "common/search/embedding/wordpiece.h"

namespace om::embedding {
namespace {

class CrossEncoder final : public Reranker {
 public:
  explicit CrossEncoder(const File& file)
      : path_(file.path()), file_(file), encoder_(open_transformer(file_)) {}

  std::vector<float> score(std::string_view query, std::span<const std::string> passages,
                           std::size_t max_tokens) override try {
    std::vector<float> scores;
    for (const std::string& passage : passages)
      scores.push_back(classify(encoder_->pool_pair(query, passage, max_tokens)));
    return scores;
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
      sum += head[row] *
             std::tanh(std::inner_product(state.begin(), state.end(), &pooler[row * width], bias[row]));
    return sum;
  }

  Path path_;
  ModelFile file_;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace

Path reranker_path(const Store& store) { return store.local() / "reranker" / "model"; }

std::string convert_reranker(const Path& folder) {
  const Safetensors tensors(folder / kWeights);
  const json::Document tokenizer = read_model_json(folder / kTokenizer);
  ModelWriter out;
  std::size_t tokens = 0;
  try {
    tokens = WordPiece::convert(tokenizer.root(), out);
  } catch (const Error& error) {
    throw Error(error.at(folder / kTokenizer));
  }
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
