#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "common/search/simd/dispatch.h"
#include "common/search/simd/simd.h"

namespace om::simd {
namespace {

template <typename Integer>
float quantise_to(std::span<const float> values, Integer* out, float limit) {
  return dispatch([=](auto /*lanes*/) OM_LOOP {
    // Non-negative floats sort like their bit patterns, and the compiler can vectorise a maximum of integers.
    std::int32_t largest = 0;
    for (const float value : values)
      largest = std::max(largest, std::bit_cast<std::int32_t>(std::fabs(value)));
    const float unit = std::bit_cast<float>(largest) / limit;
    if (!std::isnormal(unit) || !std::isfinite(1 / unit)) {
      std::fill_n(out, values.size(), 0);
      return 0.0F;
    }
    const float per_unit = 1 / unit;
    Integer* next = out;
    for (const float value : values)
      *next++ =
          static_cast<Integer>(static_cast<std::int32_t>(value * per_unit + std::copysign(0.5F, value)));
    return unit;
  });
}

}  // namespace

float quantise(std::span<const float> values, std::int8_t* out) { return quantise_to(values, out, 127); }
float quantise(std::span<const float> values, std::int16_t* out, float limit) {
  return quantise_to(values, out, limit);
}

float safe_limit(std::size_t terms) {
  return static_cast<float>(
      std::min<std::size_t>(std::numeric_limits<std::int32_t>::max() / 128 / terms, 32767));
}

std::int32_t dot(std::span<const std::int16_t> a, const std::int8_t* b) {
  return dispatch([=](auto /*lanes*/) OM_LOOP {
    std::int32_t sum = 0;
    for (std::size_t at = 0; at < a.size(); ++at) sum += a[at] * std::int16_t{b[at]};
    return sum;
  });
}

void add_scaled(std::span<float> sum, const std::int8_t* values, float scale) {
  dispatch([=](auto /*lanes*/) OM_LOOP {
    float* const out = sum.data();
    const std::int8_t* const in = values;
    const float factor = scale;
    for (std::size_t at = 0, size = sum.size(); at < size; ++at)
      out[at] += factor * static_cast<float>(in[at]);
  });
}

}  // namespace om::simd
