// The kinds of model that run in this process.
#pragma once

#include <memory>
#include <string_view>

#include "common/search/embedding/embedder.h"
#include "common/search/embedding/model_file.h"
#include "common/search/embedding/safetensors.h"

namespace om::embedding {

// Not thread-safe. Its ModelFile must outlive it. Any call may throw index::Unusable.
class LocalModel {
 public:
  virtual ~LocalModel() = default;

  // Returns each text's vector, not normalised.
  virtual std::vector<Vector> pool(std::span<const std::string> texts, std::size_t threads) = 0;
  virtual std::size_t spare_bytes() const = 0;
};

// Model2Vec: a text's vector is the mean of its tokens' rows in one table.
inline bool is_static_model(const Safetensors& tensors) {
  return tensors.has("embeddings") || tensors.has("embedding.weight");
}
void convert_static_model(const Safetensors& tensors, std::size_t tokens, ModelWriter& out);
std::unique_ptr<LocalModel> open_static_model(const ModelFile& file);

// A small BERT from sentence-transformers, such as all-MiniLM-L6-v2. Unlike a static model it takes each
// word's context into account, at hundreds of times the cost. `folder` must contain the model's config.json
// and 1_Pooling/config.json.
void convert_transformer(const Path& folder, const Safetensors& tensors, std::size_t tokens,
                         ModelWriter& out);
std::unique_ptr<LocalModel> open_sentence_model(const ModelFile& file);

// The BERT of reranker.h. `folder` must contain the model's config.json.
void convert_cross_encoder(const Path& folder, const Safetensors& tensors, std::size_t tokens,
                           ModelWriter& out);

// Converts the folder's tokenizer.json, and returns the number of token ids. Throws Error.
std::size_t convert_tokenizer(const Path& folder, ModelWriter& out);

Error damaged_model(const Path& path);

// Throws Error, naming the file, unless it contains a JSON object.
json::Document read_model_json(const Path& path);

}  // namespace om::embedding
