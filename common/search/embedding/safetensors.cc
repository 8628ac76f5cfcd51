#include "common/search/embedding/safetensors.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "common/base/os/file.h"
#include "common/base/util/limits.h"

namespace om::embedding {
namespace {

static_assert(std::endian::native == std::endian::little, "as the format is");

// Much larger than any real weight, and small enough that sums of products cannot overflow.
constexpr float kLargestWeight = 1e6;

template <typename T>
T load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <typename T>
float from_plain(const char* bytes) {
  return static_cast<float>(std::clamp<double>(static_cast<double>(load<T>(bytes)), -1e30, 1e30));
}

float from_bfloat16(const char* bytes) {
  return std::bit_cast<float>(std::uint32_t{load<std::uint16_t>(bytes)} << 16);
}

// Shifts the bits into a float's layout, then multiplies by 2^112 to correct for the different exponent bias.
float from_half(const char* bytes) {
  const std::uint32_t bits = load<std::uint16_t>(bytes);
  if ((bits & 0x7C00) == 0x7C00) return NAN;
  return std::bit_cast<float>((bits & 0x8000) << 16 | (bits & 0x7FFF) << 13) * 0x1p112F;
}

struct Encoding {
  std::string_view name;
  std::size_t bytes;
  float (*decode)(const char*);
};

constexpr Encoding kEncodings[] = {
    {"F32", 4, from_plain<float>},        {"F16", 2, from_half},
    {"BF16", 2, from_bfloat16},           {"F64", 8, from_plain<double>},
    {"I8", 1, from_plain<std::int8_t>},   {"I32", 4, from_plain<std::int32_t>},
    {"I64", 8, from_plain<std::int64_t>},
};

// Returns 0 unless `number` is a positive integer.
std::uint64_t size_in(json::Value number) {
  return static_cast<std::uint64_t>(std::max<std::int64_t>(number.integer().value_or(0), 0));
}

}  // namespace

Safetensors::Safetensors(Path path) : path_(std::move(path)) {
  const File file = File::open_to_read(path_);
  const std::string start = file.read_at(0, sizeof(std::uint64_t));
  const std::uint64_t size = start.size() < sizeof size ? 0 : load<std::uint64_t>(start.data());
  if (size > 16 * kMiB || !header_.parse(file.read_at(sizeof size, size)).is_object())
    refuse("is not a safetensors file");
  data_start_ = sizeof size + size;
}

Tensor Safetensors::read(std::string_view name) const {
  if (!has(name)) refuse(fmt::format("has no tensor \"{}\"", name));
  const json::Value about = header_.root()[name];
  const auto* const encoding = std::ranges::find(kEncodings, about["dtype"].str(), &Encoding::name);
  if (encoding == std::end(kEncodings))
    refuse(fmt::format("stores \"{}\" in an unsupported number format", name));

  const json::Value shape = about["shape"];
  Tensor tensor{.rows = size_in(shape[std::size_t{0}]), .width = shape.size() == 1 ? 1 : size_in(shape[1])};
  const std::uint64_t begin = size_in(about["data_offsets"][std::size_t{0}]);
  const std::uint64_t end = size_in(about["data_offsets"][1]);
  const File file = File::open_to_read(path_);
  if (end > file.stamp().size || data_start_ + end > file.stamp().size) refuse("is cut short");
  if (shape.size() > 2 || begin >= end || tensor.width == 0 || tensor.rows > (end - begin) / tensor.width ||
      tensor.rows * tensor.width * encoding->bytes != end - begin) {
    refuse(fmt::format("gives \"{}\" a shape that does not fit its data", name));
  }

  const std::string bytes = file.read_at(data_start_ + begin, end - begin);
  if (bytes.size() != end - begin) refuse("is cut short");
  tensor.values.resize(tensor.rows * tensor.width);
  const char* next = bytes.data();
  for (float& value : tensor.values) {
    value = encoding->decode(next);
    next += encoding->bytes;
    if (!(std::fabs(value) <= kLargestWeight))
      refuse(fmt::format("has numbers out of range in \"{}\"", name));
  }
  if (difference_ && difference_->has(name)) {
    const std::vector<float> steps = difference_->read(name, tensor.rows, tensor.width);
    const std::vector<float> units = difference_->read(fmt::format("{}.units", name), tensor.rows);
    for (std::size_t at = 0; at < steps.size(); ++at)
      tensor.values[at] += steps[at] * units[at / tensor.width];
  }
  return tensor;
}

std::vector<float> Safetensors::read(std::string_view name, std::size_t rows, std::size_t width) const {
  Tensor tensor = read(name);
  if (tensor.rows != rows || tensor.width != width) {
    refuse(fmt::format("has {} by {} numbers in \"{}\", where the model needs {} by {}", tensor.rows,
                       tensor.width, name, rows, width));
  }
  return std::move(tensor.values);
}

void Safetensors::refuse(std::string cause) const {
  throw Error({.file = path_, .cause = std::move(cause), .remedy = "fetch the model again, or try another"});
}

}  // namespace om::embedding
