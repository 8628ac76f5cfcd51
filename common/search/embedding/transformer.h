// BERT's encoder, which runs the sentence models, the reranker and the local judge.
#pragma once

#include <limits>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "common/search/embedding/embedder.h"
#include "common/search/embedding/layer.h"
#include "common/search/embedding/wordpiece.h"

namespace om::embedding {

struct Sequence {
  std::vector<Token> tokens;  // At most Transformer::max_tokens().
  std::size_t pooled = 1;     // The result is the mean over this many of the first tokens.
  std::size_t second_text =
      std::numeric_limits<std::size_t>::max();  // Where it starts, in a reranker's pair.
};

// Not thread-safe. Its ModelFile must outlive it. Any call may throw index::Unusable.
class Transformer {
 public:
  // Reads none of the weights yet.
  explicit Transformer(const ModelFile& file);

  const WordPiece& tokenizer() const { return tokenizer_; }
  std::size_t width() const { return width_; }
  std::size_t max_tokens() const { return positions_.size() / width_; }

  // The first `max_tokens` tokens of `text` between [CLS] and [SEP], all of them pooled.
  Sequence single(std::string_view text, std::size_t max_tokens) const;
  // [CLS] first [SEP] second [SEP], in at most `max_tokens` tokens. The longer text is cut first.
  Sequence pair(std::string_view first, std::string_view second, std::size_t max_tokens) const;

  // Returns each sequence's pooled final states, which depend on neither the other sequences nor `threads`.
  std::vector<Vector> encode(std::span<const Sequence> sequences, std::size_t threads);

 private:
  using Batch = std::vector<std::size_t>;  // Positions among the sequences.

  std::vector<float> first_states(std::span<const Sequence> sequences, const Batch& batch);
  void encode_batch(std::span<const Sequence> sequences, const Batch& batch, Workspace& space,
                    std::span<Vector> out);

  const ModelFile& file_;
  std::mutex reading_;  // Guards `file_`, which records the blocks that it has checked.
  WordPiece tokenizer_;
  Token start_;
  Token separator_;
  std::size_t width_;
  Matrix words_;
  ModelFile::Part<float> positions_;
  Norm at_start_;
  std::vector<Layer> layers_;
  std::size_t tokens_so_far_ = 0;
};

}  // namespace om::embedding
