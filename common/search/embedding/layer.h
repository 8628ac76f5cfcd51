// One layer of BERT's encoder. Weights have eight bits, and so has each token's input to a matrix product. A
// token is rounded to a scale of its own, so its results do not depend on the texts that it is processed
// with.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/search/embedding/model_file.h"
#include "common/search/simd/layers.h"

namespace om::embedding {

// The rows of one text among those of a batch, which follow each other without padding.
struct Extent {
  std::size_t tokens;
  std::size_t wanted;  // The number of first tokens whose output is needed.
};

enum class Precision { kAsNeeded, kTwoRowsEach };

// The input of a matrix product: a row of levels for each token. A few tokens, above all [CLS] and [SEP],
// have outliers that make their levels coarse. Those get a second row, for what the first one lost.
class RoundedRows {
 public:
  void set_precision(Precision precision) { precision_ = precision; }
  void clear();
  void add_token(std::span<const float> values);
  void assign(std::span<const float> values, std::size_t width);

  std::size_t tokens() const { return starts_.size() - 1; }
  // A token's rows end where those of the next one start.
  std::size_t first_row(std::size_t token) const { return starts_[token]; }
  std::span<const simd::Level> levels() const { return levels_; }
  std::span<const simd::Scale> scales() const { return scales_; }

 private:
  const simd::Level* add_row(std::span<const float> values);

  Precision precision_ = Precision::kAsNeeded;
  std::vector<simd::Level> levels_;
  std::vector<simd::Scale> scales_;
  std::vector<std::size_t> starts_{0};
  std::vector<float> lost_;
};

// The memory that one thread reuses from layer to layer.
struct Workspace {
  simd::Multiply multiply;
  RoundedRows input;
  RoundedRows wide;
  std::vector<std::int32_t> products;
  std::vector<float> projections;
  std::vector<float> attended;
  std::vector<float> row;
};

// The constructors below check their parts of the file, which must outlive them. The rest is thread-safe.
class Norm {
 public:
  Norm(const ModelFile& file, const std::string& name);

  // Adds `change` to one token's state, and applies layer normalisation.
  void operator()(std::span<float> state, std::span<const float> change) const;

 private:
  std::span<const float> gain_;
  std::span<const float> bias_;
};

class Dense {
 public:
  Dense(const ModelFile& file, const std::string& name, std::size_t width);

  std::size_t outputs() const { return units_.size(); }
  // Leaves the products in `space`, for output() to read.
  void multiply(const RoundedRows& input, Workspace& space) const;
  void output(const RoundedRows& input, std::size_t token, const Workspace& space,
              std::span<float> out) const;

 private:
  std::size_t width_;
  std::span<const float> units_;
  std::span<const std::int8_t> weights_;
  std::span<const float> biases_;
  std::vector<std::int32_t> sums_;
};

class Layer {
 public:
  Layer(const ModelFile& file, std::size_t number);

  // `states` has a row for each token of `texts`, and is left with one for each that is wanted.
  void operator()(std::vector<float>& states, std::span<const Extent> texts, Workspace& space) const;

 private:
  void attend(std::vector<float>& states, std::span<const Extent> texts, Workspace& space) const;
  void feed_forward(std::span<float> states, Workspace& space) const;
  void add_outputs(const Dense& dense, const RoundedRows& input, const Norm& norm, std::span<float> states,
                   Workspace& space) const;

  std::size_t width_;
  std::size_t heads_;
  Dense project_;
  Dense mix_;
  Norm after_attention_;
  Dense widen_;
  Dense narrow_;
  Norm at_end_;
};

}  // namespace om::embedding
