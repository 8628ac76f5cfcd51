// Which model a cache's vectors are from, and how to read its cosines.
//
// Models differ: with one, unrelated texts have a cosine near 0, with another near 0.8. So a fixed list of
// unrelated sentences is embedded once. Their mean is taken off every vector, without which its signs would
// say little, and the spread of their cosines is the unit of likeness: 0 is chance, 3 is related, and from
// about 6 on texts are about the same thing.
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
  // Nothing if there is none, or it is damaged.
  static std::optional<Calibration> load(const Store& store);
  void save(const WriteAccess& access) const;

  // A sentence whose vector shows whether a server still has the same model.
  static std::string probe();
  bool recognises(const Vector& of_probe) const;

  const std::string& tag() const { return tag_; }
  std::uint64_t id() const { return id_; }
  std::size_t dimensions() const { return mean_.size(); }
  // The dimensions, padded for the scan.
  std::size_t width() const;
  double spread() const { return spread_; }

  // The direction that the `parts` of one text have together, of width(). All zero if they are.
  Vector centred(std::span<const Vector> parts) const;

 private:
  std::string body() const;

  std::string tag_;
  Vector mean_;
  Vector probe_;
  float spread_ = 0;
  std::uint64_t id_ = 0;
};

}  // namespace om::vectors
