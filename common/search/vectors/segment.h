// A segment of the vector cache: an immutable file with the vectors of consecutive documents, one for each of
// their passages.
//
//   for each document, the number of its first vector, and then the number of vectors
//   for each vector, its sign bits, for the scan
//   for each vector, a scale factor and 8-bit numbers, for rescoring
//   for each document, a hash of its text
//
// All other metadata is in the file name: "turns-<first>-<end>-<stamp>". The checksums (see index/checked.h)
// depend on that name and on the Calibration, so the folder needs no manifest and no fsync(), and vectors
// from different models are never mixed.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/base/os/mapping.h"
#include "common/search/index/checked.h"
#include "common/search/index/postings.h"
#include "common/search/vectors/calibration.h"

namespace om::vectors {

using index::Doc;

struct SegmentName {
  std::string table;
  Doc first = 0;
  Doc end = 0;
  std::uint64_t stamp = 0;

  static std::optional<SegmentName> parse(std::string_view text);
  std::string text() const;
};

// One document's part of each section.
struct Row {
  std::string_view bits;
  std::string_view numbers;
  std::uint64_t key = 0;
  std::uint32_t vectors = 0;
};

// A vector in the form needed to compare it quickly with many stored ones.
class QueryVector {
 public:
  explicit QueryVector(const Vector& centred);

  std::span<const std::uint8_t> bits() const { return bits_; }
  // Returns the cosine with each vector in a document's `numbers`.
  std::vector<double> cosines(std::string_view numbers) const;

 private:
  std::vector<std::uint8_t> bits_;
  std::vector<std::int16_t> numbers_;
  float unit_;
};

// `numbers` must hold exactly one vector.
Vector vector_in(std::string_view numbers);

// Collects the rows of a new segment.
class Rows {
 public:
  void add(const Row& row);
  void add(std::span<const Vector> centred, std::uint64_t key);

  Doc size() const { return static_cast<Doc>(keys_.size() / sizeof(std::uint64_t)); }
  std::string file(const SegmentName& name, const Calibration& calibration) const;

 private:
  std::vector<std::uint32_t> starts_{0};
  std::string bits_;
  std::string numbers_;
  std::string keys_;
};

// Not thread-safe. Any call may throw index::Unusable.
class Segment {
 public:
  Segment(SegmentName name, const Calibration& calibration, const File& file);
  Segment(SegmentName name, const Calibration& calibration, const Rows& rows);
  Segment(const Segment&) = delete;
  Segment& operator=(const Segment&) = delete;

  const SegmentName& name() const { return name_; }
  Doc first() const { return name_.first; }
  Doc end() const { return name_.end; }
  Doc size() const { return end() - first(); }
  std::uint64_t bytes() const { return reader_.size(); }

  // Writes the Hamming distance to `query` of each document's nearest vector, starting at `from`.
  void distances(const QueryVector& query, Doc from, std::span<std::uint16_t> out) const;
  std::string_view numbers(Doc doc) const { return numbers(vectors_of(doc)); }
  std::uint64_t key(Doc doc) const;
  Row row(Doc doc) const;
  void check_all() const { reader_.read(0, reader_.size()); }

 private:
  struct Run {
    std::uint32_t first;
    std::uint32_t count;
  };

  std::uint32_t start_of(Doc doc) const;
  Run vectors_of(Doc from, std::size_t documents = 1) const;
  std::string_view bits(Run run) const;
  std::string_view numbers(Run run) const;
  std::uint64_t bits_offset() const { return (size() + std::uint64_t{1}) * sizeof(std::uint32_t); }
  std::uint64_t bits_size() const { return width_ / 8; }
  std::uint64_t numbers_size() const { return sizeof(float) + width_; }

  SegmentName name_;
  std::uint64_t width_;
  Mapping mapping_;
  std::string owned_;
  index::CheckedReader reader_;
  std::uint64_t vectors_ = start_of(end());
};

using Segments = std::vector<std::shared_ptr<const Segment>>;

// Opens every cached segment with that table name and calibration, even if it no longer matches the table.
Segments open_segments(const Store& store, const Calibration& calibration, std::string_view table);

}  // namespace om::vectors
