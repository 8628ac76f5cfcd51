// Writes small made-up models in Hugging Face's formats, so that no test or benchmark has to download one.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/os/platform.h"

namespace om::test {

using Numbers = std::vector<float>;

struct Array {
  std::vector<std::size_t> shape;
  Numbers values;
};
using Arrays = std::map<std::string, Array>;

// Returns pseudo-random numbers between -`size` and `size`, determined by `seed`.
Numbers noise(std::string_view seed, std::size_t count, float size = 1);

// `header` describes `data`.
std::string safetensors_file(std::string_view header, std::string_view data);
std::string safetensors_file(const Arrays& arrays);

// The ids of [UNK], [CLS] and [SEP] come before those of `pieces`.
constexpr std::size_t kFirstPiece = 3;
std::string tokenizer_file(const std::vector<std::string>& pieces);

// A toy embedding in which words of one topic, such as "cook" and "vegetarian", are close together, and all
// other words are ignored.
constexpr std::size_t kTopicDimensions = 96;
Numbers topic_vector(std::string_view text, std::string_view model = "");
void write_topic_model(const Path& folder, std::string_view model = "");

void write_static_model(const Path& folder, const std::vector<std::string>& pieces, std::size_t width);

struct BertShape {
  std::size_t width, wide, heads, layers;
};
// Writes a BERT model with random weights, and returns the weights.
Arrays write_bert(const Path& folder, const std::vector<std::string>& pieces, BertShape shape);
// The same with a pooler and a classifier, as a reranker has.
Arrays write_cross_encoder(const Path& folder, const std::vector<std::string>& pieces, BertShape shape);

}  // namespace om::test
