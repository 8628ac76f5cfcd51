// The two kinds of model that run in this process.
#pragma once

#include <memory>
#include <string_view>

#include "common/search/embedding/embedder.h"
#include "common/search/embedding/model_file.h"
#include "common/search/embedding/safetensors.h"

namespace om::embedding {

// For one thread. Its file must outlive it. Any call may throw index::Unusable.
class LocalModel {
 public:
  virtual ~LocalModel() = default;

  // A vector of any length.
  virtual Vector pool(std::string_view text) = 0;
  virtual std::size_t spare_bytes() const = 0;
};

// Model2Vec: a text is the mean of its tokens' rows in one table.
inline bool is_static_model(const Safetensors& tensors) {
  return tensors.has("embeddings") || tensors.has("embedding.weight");
}
void convert_static_model(const Safetensors& tensors, std::size_t tokens, ModelWriter& out);
std::unique_ptr<LocalModel> open_static_model(const ModelFile& file);

// A small BERT from sentence-transformers, such as all-MiniLM-L6-v2. It reads words in their context, at
// about a thousand times the cost.
class Encoder : public LocalModel {
 public:
  // The mean over the first `most` tokens of `text`, read with the first `most_context` of `context` beside
  // them.
  virtual Vector pool_in_context(std::string_view text, std::size_t most, std::string_view context,
                                 std::size_t most_context) = 0;
};

// `folder` has its config.json and 1_Pooling/config.json.
void convert_transformer(const Path& folder, const Safetensors& tensors, std::size_t tokens,
                         ModelWriter& out);
std::unique_ptr<Encoder> open_transformer(const ModelFile& file);

// Throws Error, naming the file, unless it holds an object.
json::Document read_model_json(const Path& path);

}  // namespace om::embedding
