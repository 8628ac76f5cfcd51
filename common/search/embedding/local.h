// The two kinds of model that run in this process.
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

  // Returns the text's vector, not normalised.
  virtual Vector pool(std::string_view text) = 0;
  virtual std::size_t spare_bytes() const = 0;
};

// Model2Vec: a text's vector is the mean of its tokens' rows in one table.
inline bool is_static_model(const Safetensors& tensors) {
  return tensors.has("embeddings") || tensors.has("embedding.weight");
}
void convert_static_model(const Safetensors& tensors, std::size_t tokens, ModelWriter& out);
std::unique_ptr<LocalModel> open_static_model(const ModelFile& file);

// A small BERT from sentence-transformers, such as all-MiniLM-L6-v2. Unlike a static model it takes each
// word's context into account, at about a thousand times the cost.
class Encoder : public LocalModel {
 public:
  // Encodes the first `max_tokens` tokens of `text` followed by the first `max_context` tokens of `context`,
  // and returns the mean over the tokens of `text` only.
  virtual Vector pool_in_context(std::string_view text, std::size_t max_tokens, std::string_view context,
                                 std::size_t max_context) = 0;
  // Returns the final state of the first token of a pair of texts.
  virtual Vector pool_pair(std::string_view first, std::string_view second, std::size_t max_tokens) = 0;
};

// `folder` must contain the model's config.json and 1_Pooling/config.json.
void convert_transformer(const Path& folder, const Safetensors& tensors, std::size_t tokens,
                         ModelWriter& out);
// `folder` must contain the model's config.json.
void convert_cross_encoder(const Path& folder, const Safetensors& tensors, std::size_t tokens,
                           ModelWriter& out);
std::unique_ptr<Encoder> open_transformer(const ModelFile& file);

Error damaged_model(const Path& path);

// Throws Error, naming the file, unless it contains a JSON object.
json::Document read_model_json(const Path& path);

}  // namespace om::embedding
