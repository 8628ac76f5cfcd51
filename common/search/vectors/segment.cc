#include "common/search/vectors/segment.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/search/simd/simd.h"

namespace om::vectors {
namespace {

std::vector<std::uint8_t> signs_of(const Vector& vector) {
  std::vector<std::uint8_t> bits(vector.size() / 8);
  for (std::size_t at = 0; at < vector.size(); ++at) bits[at / 8] |= (vector[at] > 0 ? 1U : 0U) << at % 8;
  return bits;
}

float unit_in(std::string_view numbers) { return std::bit_cast<float>(index::take<std::uint32_t>(numbers)); }

const std::int8_t* values_in(std::string_view numbers) {
  return reinterpret_cast<const std::int8_t*>(numbers.data() + sizeof(float));
}

std::uint64_t seed_of(const SegmentName& name, const Calibration& calibration) {
  return hash(name.text(), calibration.id());
}

}  // namespace

std::optional<SegmentName> SegmentName::parse(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '-');
  if (parts.size() != 4) return std::nullopt;
  const SegmentName name{std::string(parts[0]), parse_integer<Doc>(parts[1]).value_or(0),
                         parse_integer<Doc>(parts[2]).value_or(0),
                         parse_integer<std::uint64_t>(parts[3], 16).value_or(0)};
  return name.first < name.end && name.text() == text ? std::optional(name) : std::nullopt;
}

std::string SegmentName::text() const { return fmt::format("{}-{}-{}-{}", table, first, end, to_hex(stamp)); }

QueryVector::QueryVector(const Vector& centred)
    : bits_(signs_of(centred)),
      numbers_(centred.size()),
      unit_(simd::quantise(centred, numbers_.data(), simd::safe_limit(centred.size()))) {}

double QueryVector::cosine(std::string_view numbers) const {
  return double{unit_} * unit_in(numbers) * simd::dot(numbers_, values_in(numbers));
}

Vector vector_in(std::string_view numbers) {
  Vector vector(numbers.size() - sizeof(float));
  simd::add_scaled(vector, values_in(numbers), unit_in(numbers));
  return vector;
}

void Rows::add(const Row& row) {
  bits_ += row.bits;
  numbers_ += row.numbers;
  keys_ += index::bytes_of(row.key);
}

void Rows::add(const Vector& centred, std::uint64_t key) {
  const std::vector<std::uint8_t> bits = signs_of(centred);
  std::string numbers(sizeof(float) + centred.size(), '\0');
  const float unit = simd::quantise(centred, reinterpret_cast<std::int8_t*>(&numbers[sizeof(float)]));
  std::memcpy(numbers.data(), &unit, sizeof unit);
  add({{reinterpret_cast<const char*>(bits.data()), bits.size()}, numbers, key});
}

std::string Rows::file(const SegmentName& name, const Calibration& calibration) const {
  std::string file;
  index::CheckedWriter out([&](std::string_view bytes) { file += bytes; }, seed_of(name, calibration));
  for (const std::string* section : {&bits_, &numbers_, &keys_}) out.write(*section);
  out.finish();
  return file;
}

Segment::Segment(SegmentName name, const Calibration& calibration, const File& file)
    : name_(std::move(name)),
      width_(calibration.width()),
      mapping_(file),
      reader_(mapping_.bytes(), seed_of(name_, calibration)) {
  key(end() - 1);  // Throws if the file is truncated or has another calibration.
}

Segment::Segment(SegmentName name, const Calibration& calibration, const Rows& rows)
    : name_(std::move(name)),
      width_(calibration.width()),
      owned_(rows.file(name_, calibration)),
      reader_(owned_, seed_of(name_, calibration)) {}

std::string_view Segment::bits(Doc from, std::size_t count) const {
  return reader_.read((from - first()) * bits_size(), count * bits_size());
}

void Segment::distances(const QueryVector& query, Doc from, std::span<std::uint16_t> out) const {
  simd::hamming(query.bits(), reinterpret_cast<const std::uint8_t*>(bits(from, out.size()).data()), out);
}

std::string_view Segment::numbers(Doc doc) const {
  return reader_.read(size() * bits_size() + (doc - first()) * numbers_size(), numbers_size());
}

std::uint64_t Segment::key(Doc doc) const {
  return reader_.read<std::uint64_t>(size() * (bits_size() + numbers_size()) +
                                     (doc - first()) * sizeof(std::uint64_t));
}

Segments open_segments(const Store& store, const Calibration& calibration, std::string_view table) {
  Segments segments;
  // A listed file may have been merged and deleted since. The next listing then has the merged file.
  for (int listings = 0; listings < 3; ++listings) {
    bool all_there = true;
    segments.clear();
    for (const std::string& text : list_directory(folder_of(store))) {
      auto name = SegmentName::parse(text);
      if (!name || name->table != table) continue;
      const auto file = File::open_if_exists(folder_of(store) / text);
      all_there &= file.has_value();
      try {
        if (file) segments.push_back(std::make_shared<Segment>(std::move(*name), calibration, *file));
      } catch (const index::Unusable&) {
        continue;
      }
    }
    if (all_there) break;
  }
  return segments;
}

}  // namespace om::vectors
