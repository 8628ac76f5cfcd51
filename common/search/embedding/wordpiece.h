// BERT's tokenizer, which the English models of Model2Vec and sentence-transformers share. It gives the ids
// that Hugging Face's gives, but that text such as "[SEP]" is only text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/search/embedding/model_file.h"

namespace om::embedding {

using Token = std::uint32_t;

// For one thread.
class WordPiece {
 public:
  // Adds what a tokenizer.json describes, and returns the number of ids. Throws Error, with no place, if it
  // is a tokenizer of another kind.
  static std::size_t convert(json::Value tokenizer, ModelWriter& out);

  // `file` must outlive it.
  explicit WordPiece(const ModelFile& file);

  // The first `most` tokens of `text`.
  std::vector<Token> tokens(std::string_view text, std::size_t most) const;
  std::optional<Token> find(std::string_view piece) const;
  Token unknown() const { return unknown_; }

 private:
  // The vocabulary is a hash table with open addressing. A piece is known by 64 bits of its hash.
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
  bool parts_chinese_;
};

}  // namespace om::embedding
