// The local judge's model: all-MiniLM-L6-v2, fine-tuned by tests/memory/judge/train.py to predict whether a
// sentence will still matter in a month.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/extract/claims/candidates.h"
#include "common/search/embedding/transformer.h"

namespace om::judge {

// The model's input for one candidate sentence. After changing it, retrain with `make judge`.
struct Input {
  std::string text;
  std::string context;
};
Input input_of(const extract::Candidate& candidate, bool is_coding);

struct Opinion {
  double lasting_probability = 0;  // The probability that the sentence will still matter.
  Category category = Category::kKnowledge;
};

// Not thread-safe. Any call throws index::Unusable if the file is damaged.
class Classifier {
 public:
  explicit Classifier(const File& file);

  std::vector<Opinion> operator()(std::span<const Input> inputs, std::size_t threads);

 private:
  embedding::Sequence sequence_of(const Input& input) const;
  Opinion opinion_of(const embedding::Vector& pooled) const;

  embedding::ModelFile file_;
  embedding::Transformer transformer_;
  embedding::ModelFile::Part<float>
      weights_;  // One row for `lasting_probability`, then one for each category.
  embedding::ModelFile::Part<float> biases_;
};

constexpr std::size_t kOutputs = 1 + kCategoryNames.size();

}  // namespace om::judge
