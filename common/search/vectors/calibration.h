// Records which model made the cached vectors, and how to interpret that model's cosines.
//
// Unrelated texts have a cosine near 0 with some models and near 0.8 with others. To calibrate, a fixed list
// of unrelated sentences is embedded once. Their mean is subtracted from every vector, which makes the signs
// of its components informative. The spread of their cosines is the unit of similarity: 0 is chance, 3 is
// related, and about 6 or more means the same subject.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/search/embedding/embedder.h"

namespace om::vectors {

using embedding::Vector;

Path folder_of(const Store& store);

class Calibration {
 public:
  // Throws Error if the model fails.
  static Calibration measure(embedding::Embedder& embedder);
  // Returns nothing if the file is missing or damaged.
  static std::optional<Calibration> load(const Store& store);
  void save(const WriteAccess& access) const;

  // A fixed sentence, and a check of its vector. They detect that a server has changed its model.
  static std::string probe();
  bool recognises(const Vector& of_probe) const;

  const std::string& tag() const { return tag_; }
  bool is_of_transformer() const { return is_of_transformer_; }
  std::uint64_t id() const { return id_; }
  std::size_t dimensions() const { return mean_.size(); }
  // The number of dimensions, padded for the SIMD scan.
  std::size_t width() const;
  double spread() const { return spread_; }

  // Subtracts the mean from the `parts` of one text and returns their normalised sum, of width() numbers.
  // Returns zeros if all parts are zero.
  Vector centred(std::span<const Vector> parts) const;
  std::vector<Vector> each_centred(std::span<const Vector> vectors) const;

 private:
  std::string body() const;

  std::string tag_;
  bool is_of_transformer_ = false;
  Vector mean_;
  Vector probe_;
  float spread_ = 0;
  std::uint64_t id_ = 0;
};

}  // namespace om::vectors
