// A cross-encoder, which reads a query together with a passage and says how well the passage answers it.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/store/files/store.h"

namespace om::embedding {

// Not thread-safe.
class Reranker {
 public:
  virtual ~Reranker() = default;

  // Returns a score for each passage: higher is better, and it does not depend on the other passages. Of the
  // query and a passage together at most `max_tokens` tokens are read, and the longer of the two is cut
  // first. The time is proportional to the tokens read. Uses all cores. Throws Error if the model is damaged.
  virtual std::vector<float> score(std::string_view query, std::span<const std::string> passages,
                                   std::size_t max_tokens) = 0;

  // Counts no further than `most`. A pair takes three tokens more than its two texts.
  virtual std::size_t count_tokens(std::string_view text, std::size_t most) const = 0;
};

// Where the result of convert_reranker() is installed.
Path reranker_path(const Store& store);

// Returns the contents of a model file. `folder` must contain the model.safetensors, tokenizer.json and
// config.json of a BERT with one output, such as cross-encoder/ms-marco-MiniLM-L6-v2. Throws Error.
std::string convert_reranker(const Path& folder);

// Returns null if no reranker is installed. Throws Error if it is damaged.
std::unique_ptr<Reranker> open_reranker(const Store& store);

}  // namespace om::embedding
