// The file format of an installed model. It is memory-mapped, and its weights are used without parsing.
//
//   named parts | their directory and the model's settings, in JSON | the offset of that JSON
//
// Checksums are verified as the file is read (see index/checked.h), so any call may throw index::Unusable.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "common/base/json/document.h"
#include "common/base/json/writer.h"
#include "common/base/os/mapping.h"
#include "common/search/index/checked.h"

namespace om::embedding {

// Not thread-safe.
class ModelFile {
 public:
  // An array of T within the file. The ModelFile must outlive it.
  template <typename T>
  class Part {
   public:
    Part(const index::CheckedReader& reader, std::uint64_t offset, std::uint64_t bytes)
        : reader_(&reader), offset_(offset), size_(bytes / sizeof(T)) {}

    std::size_t size() const { return size_; }
    std::span<const T> read(std::size_t first, std::size_t count) const {
      if (first > size_ || count > size_ - first) throw index::Unusable();
      return {
          reinterpret_cast<const T*>(reader_->read(offset_ + first * sizeof(T), count * sizeof(T)).data()),
          count};
    }
    std::span<const T> all() const { return read(0, size_); }
    const T& operator[](std::size_t at) const { return read(at, 1).front(); }

   private:
    const index::CheckedReader* reader_;
    std::uint64_t offset_;
    std::size_t size_;
  };

  explicit ModelFile(const File& file);
  ModelFile(const ModelFile&) = delete;
  ModelFile& operator=(const ModelFile&) = delete;

  json::Value setting(std::string_view name) const { return header_.root()["settings"][name]; }
  std::size_t count(std::string_view name) const {
    return static_cast<std::size_t>(setting(name).integer().value_or(0));
  }
  // A hash of the model's contents, which does not depend on where it was installed from.
  std::string_view digest() const { return header_.root()["digest"].str(); }

  template <typename T>
  Part<T> part(std::string_view name) const {
    const auto [offset, bytes] = locate(name);
    return {reader_, offset, bytes};
  }

  void check_all() const { reader_.read(0, reader_.size()); }

 private:
  std::pair<std::uint64_t, std::uint64_t> locate(std::string_view name) const;

  Mapping mapping_;
  index::CheckedReader reader_;
  json::Document header_;
};

// A matrix quantised to eight bits, with a scale factor (`units`) for each row.
struct Matrix {
  Matrix(const ModelFile& file, const std::string& name);

  std::size_t rows() const { return units.size(); }
  void add_row(std::size_t row, std::span<float> sum) const;

  ModelFile::Part<std::int8_t> numbers;
  ModelFile::Part<float> units;
};

class ModelWriter {
 public:
  ModelWriter();
  ModelWriter(const ModelWriter&) = delete;
  ModelWriter& operator=(const ModelWriter&) = delete;

  // The JSON object to which callers add the model's settings.
  json::Writer& settings() { return settings_; }

  template <typename Range>
  void add(std::string_view name, const Range& values) {
    add_bytes(name, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof *values.data()});
  }
  void add_matrix(const std::string& name, std::span<const float> values, std::size_t width);

  // Returns the contents of the file.
  std::string finish();

 private:
  void add_bytes(std::string_view name, std::string_view bytes);

  std::string bytes_;
  index::CheckedWriter out_;
  json::Writer settings_;
  json::Writer parts_;
  std::uint64_t digest_ = 0;
};

}  // namespace om::embedding
