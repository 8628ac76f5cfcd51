#include "common/search/vectors/segment.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>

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

std::vector<double> QueryVector::cosines(std::string_view numbers) const {
  std::vector<double> cosines;
  while (!numbers.empty()) {
    const std::string_view one = index::take_bytes(numbers, sizeof(float) + numbers_.size());
    cosines.push_back(double{unit_} * unit_in(one) * simd::dot(numbers_, values_in(one)));
  }
  return cosines;
}

Vector vector_in(std::string_view numbers) {
  Vector vector(numbers.size() - sizeof(float));
  simd::add_scaled(vector, values_in(numbers), unit_in(numbers));
  return vector;
}

void Rows::add(const Row& row) {
  starts_.push_back(starts_.back() + row.vectors);
  bits_ += row.bits;
  numbers_ += row.numbers;
  keys_ += index::bytes_of(row.key);
}

void Rows::add(std::span<const Vector> centred, std::uint64_t key) {
  for (const Vector& vector : centred) {
    const std::vector<std::uint8_t> bits = signs_of(vector);
    bits_.append(bits.begin(), bits.end());
    std::vector<std::int8_t> values(vector.size());
    numbers_ += index::bytes_of(std::bit_cast<std::uint32_t>(simd::quantise(vector, values.data())));
    numbers_.append(reinterpret_cast<const char*>(values.data()), values.size());
  }
  add({.key = key, .vectors = static_cast<std::uint32_t>(centred.size())});
}

std::string Rows::file(const SegmentName& name, const Calibration& calibration) const {
  std::string file;
  index::CheckedWriter out([&](std::string_view bytes) { file += bytes; }, seed_of(name, calibration));
  for (const std::uint32_t start : starts_) out.write(index::bytes_of(start));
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

std::uint32_t Segment::start_of(Doc doc) const {
  return reader_.read<std::uint32_t>((doc - first()) * sizeof(std::uint32_t));
}

Segment::Run Segment::vectors_of(Doc from, std::size_t documents) const {
  const std::uint32_t start = start_of(from);
  return {start, start_of(from + static_cast<Doc>(documents)) - start};
}

std::string_view Segment::bits(Run run) const {
  return reader_.read(bits_offset() + run.first * bits_size(), run.count * bits_size());
}

std::string_view Segment::numbers(Run run) const {
  return reader_.read(bits_offset() + vectors_ * bits_size() + run.first * numbers_size(),
                      run.count * numbers_size());
}

std::uint64_t Segment::key(Doc doc) const {
  return reader_.read<std::uint64_t>(bits_offset() + vectors_ * (bits_size() + numbers_size()) +
                                     (doc - first()) * sizeof(std::uint64_t));
}

Row Segment::row(Doc doc) const {
  const Run run = vectors_of(doc);
  return {bits(run), numbers(run), key(doc), run.count};
}

void Segment::distances(const QueryVector& query, Doc from, std::span<std::uint16_t> out) const {
  const Run run = vectors_of(from, out.size());
  const std::string_view signs = bits(run);
  std::vector<std::uint16_t> each(run.count);
  simd::hamming(query.bits(), reinterpret_cast<const std::uint8_t*>(signs.data()), each);

  std::string_view ends =
      reader_.read((from + 1 - first()) * sizeof run.first, out.size() * sizeof run.first);
  std::uint32_t at = 0;
  for (std::uint16_t& least : out) {
    least = std::numeric_limits<std::uint16_t>::max();
    for (const auto end = std::min(index::take<std::uint32_t>(ends) - run.first, run.count); at < end; ++at)
      least = std::min(least, each[at]);
  }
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
