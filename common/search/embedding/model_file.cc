#include "common/search/embedding/model_file.h"

#include <vector>

#include "common/base/util/hash.h"
#include "common/search/simd/simd.h"

namespace om::embedding {
namespace {

// Increase this after any change to the file format.
constexpr std::uint64_t kModelVersion = 1;
constexpr std::size_t kPartAlignment = 64;

}  // namespace

ModelFile::ModelFile(const File& file) : mapping_(file), reader_(mapping_.bytes(), kModelVersion) {
  const std::uint64_t end = reader_.size() - sizeof(std::uint64_t);
  const auto start = reader_.read<std::uint64_t>(end);
  header_.parse(reader_.read(start, end - start));
}

std::pair<std::uint64_t, std::uint64_t> ModelFile::locate(std::string_view name) const {
  const json::Value place = header_.root()["parts"][name];
  if (place.size() != 2) throw index::Unusable();
  return {place[std::size_t{0}].integer().value_or(0), place[1].integer().value_or(0)};
}

Matrix::Matrix(const ModelFile& file, const std::string& name)
    : numbers(file.part<std::int8_t>(name)), units(file.part<float>(name + ".units")) {}

void Matrix::add_row(std::size_t row, std::span<float> sum) const {
  simd::add_scaled(sum, numbers.read(row * sum.size(), sum.size()).data(), units[row]);
}

ModelWriter::ModelWriter() : out_([this](std::string_view bytes) { bytes_ += bytes; }, kModelVersion) {
  settings_.begin_object();
  parts_.begin_object();
}

void ModelWriter::add_bytes(std::string_view name, std::string_view bytes) {
  out_.write(std::string(-out_.size() % kPartAlignment, '\0'));
  parts_.key(name).begin_array().value(out_.size()).value(bytes.size()).end_array();
  out_.write(bytes);
  digest_ = hash(bytes, digest_);
}

void ModelWriter::add_matrix(const std::string& name, std::span<const float> values, std::size_t width) {
  std::vector<std::int8_t> numbers(values.size());
  std::vector<float> units(values.size() / width);
  for (std::size_t row = 0; row < units.size(); ++row)
    units[row] = simd::quantise(values.subspan(row * width, width), &numbers[row * width]);
  add(name, numbers);
  add(name + ".units", units);
}

std::string ModelWriter::finish() {
  const std::string settings = settings_.end_object().take();
  const std::uint64_t start = out_.size();
  json::Writer header;
  header.begin_object().field("digest", to_hex(hash(settings, digest_))).key("settings").raw(settings);
  out_.write(header.key("parts").raw(parts_.end_object().take()).end_object().take());
  out_.write(index::bytes_of(start));
  out_.finish();
  return std::move(bytes_);
}

}  // namespace om::embedding
