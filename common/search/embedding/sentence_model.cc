#include <algorithm>

#include "common/search/embedding/local.h"
#include "common/search/embedding/transformer.h"

namespace om::embedding {
namespace {

class SentenceModel final : public LocalModel {
 public:
  explicit SentenceModel(const ModelFile& file)
      : transformer_(file), takes_mean_(file.setting("takes_mean").is_true()) {}

  std::vector<Vector> pool(std::span<const std::string> texts, std::size_t threads) override {
    std::vector<Sequence> sequences;
    for (const std::string& text : texts) {
      sequences.push_back(transformer_.single(text, transformer_.max_tokens() - 2));
      if (!takes_mean_) sequences.back().pooled = 1;
    }
    std::vector<Vector> vectors = transformer_.encode(sequences, threads);
    for (std::size_t at = 0; at < vectors.size(); ++at) {
      if (!knows_any(sequences[at].tokens)) std::ranges::fill(vectors[at], 0.0F);
    }
    return vectors;
  }

  std::size_t spare_bytes() const override { return 400; }

 private:
  // Leaves out [CLS] and [SEP].
  bool knows_any(const std::vector<Token>& tokens) const {
    return std::any_of(tokens.begin() + 1, tokens.end() - 1,
                       [this](Token token) { return token != transformer_.tokenizer().unknown(); });
  }

  Transformer transformer_;
  bool takes_mean_;
};

}  // namespace

std::unique_ptr<LocalModel> open_sentence_model(const ModelFile& file) {
  return std::make_unique<SentenceModel>(file);
}

}  // namespace om::embedding
