// BERT's tokenizer, which the English models of Model2Vec and sentence-transformers use. It produces the same
// ids as Hugging Face's, except that a special token in the text, such as "[SEP]", is treated as plain text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/search/embedding/model_file.h"

namespace om::embedding {

using Token = std::uint32_t;

// Not thread-safe.
class WordPiece {
 public:
  // Writes the tokenizer that a tokenizer.json describes to `out`, and returns the number of token ids.
  // Throws Error, without a file name, for any other kind of tokenizer.
  static std::size_t convert(json::Value tokenizer, ModelWriter& out);

  // `file` must outlive this object.
  explicit WordPiece(const ModelFile& file);

  // Returns the first `max_tokens` tokens of `text`.
  std::vector<Token> tokens(std::string_view text, std::size_t max_tokens) const;
  std::optional<Token> find(std::string_view piece) const;
  Token unknown() const { return unknown_; }

 private:
  // The vocabulary is a hash table with open addressing. It stores only a 64-bit hash of each piece.
  struct Slot {
    std::uint64_t hash = 0;  // 0 if it is free.
    std::uint64_t token = 0;
  };

  std::optional<Token> find(std::uint64_t hash) const;
  void add_word(std::string& word, std::vector<Token>& tokens) const;

  ModelFile::Part<Slot> slots_;
  Token unknown_;
  std::size_t longest_word_;
  bool lowers_;
  bool strips_accents_;
  bool splits_chinese_;
};

}  // namespace om::embedding
