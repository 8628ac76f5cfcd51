#include <algorithm>

#include "common/base/util/limits.h"
#include "common/search/embedding/local.h"
#include "common/search/embedding/wordpiece.h"
#include "common/search/simd/simd.h"

namespace om::embedding {
namespace {

class StaticModel final : public LocalModel {
 public:
  explicit StaticModel(const ModelFile& file)
      : tokenizer_(file), table_(file, "table"), uses_(file.part<Use>("uses")), width_(file.count("width")) {}

  // Several tokens may share a row.
  struct Use {
    std::uint32_t row;
    float weight;
  };

  std::vector<Vector> pool(std::span<const std::string> texts, std::size_t /*threads*/) override {
    std::vector<Vector> vectors;
    vectors.reserve(texts.size());
    for (const std::string& text : texts) vectors.push_back(sum_of(text));
    return vectors;
  }

  std::size_t spare_bytes() const override { return 32 * kKiB; }

 private:
  Vector sum_of(std::string_view text) const {
    constexpr std::size_t kMaxTokens = 512;
    Vector sum(width_);
    for (const Token token : tokenizer_.tokens(text, kMaxTokens)) {
      if (token == tokenizer_.unknown()) continue;
      const auto [row, weight] = uses_[token];
      simd::add_scaled(sum, table_.numbers.read(row * width_, width_).data(), weight * table_.units[row]);
    }
    return sum;
  }

  WordPiece tokenizer_;
  Matrix table_;
  ModelFile::Part<Use> uses_;
  std::size_t width_;
};

}  // namespace

void convert_static_model(const Safetensors& tensors, std::size_t tokens, ModelWriter& out) {
  // sentence-transformers uses the second name.
  const Tensor table = tensors.read(tensors.has("embeddings") ? "embeddings" : "embedding.weight");
  if (table.width > kMaxDimensions) tensors.refuse("has too many dimensions");
  const auto by_token = [&](std::string_view name) {
    return tensors.has(name) ? tensors.read(name, tokens) : std::vector<float>();
  };
  const std::vector<float> weights = by_token("weights");
  const std::vector<float> mapping = by_token("mapping");

  std::vector<StaticModel::Use> uses(tokens);
  for (std::size_t token = 0; token < tokens; ++token) {
    const std::int64_t row =
        mapping.empty() ? static_cast<std::int64_t>(token) : static_cast<std::int64_t>(mapping[token]);
    if (row < 0 || row >= static_cast<std::int64_t>(table.rows))
      tensors.refuse("has no row for some of the tokens");
    uses[token] = {static_cast<std::uint32_t>(row), weights.empty() ? 1 : weights[token]};
  }
  out.settings().field("kind", "static").field("width", table.width);
  out.add("uses", uses);
  out.add_matrix("table", table.values, table.width);
}

std::unique_ptr<LocalModel> open_static_model(const ModelFile& file) {
  return std::make_unique<StaticModel>(file);
}

}  // namespace om::embedding
