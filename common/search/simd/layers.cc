#include "common/search/simd/layers.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "common/search/simd/dispatch.h"

namespace om::simd {
namespace {

// Adding this to a small float leaves the nearest integer in its low bits.
constexpr float kRounder = 0x1.8p23F;

}  // namespace

Scale round_to_levels(std::span<const float> values, Level* out) {
  return dispatch([=](auto /*lanes*/) OM_LOOP {
    const float* const in = values.data();
    const std::size_t size = values.size();
    float lowest = 0;
    float highest_pair = 0;
    for (std::size_t at = 0; at < size; at += 2) {
      lowest = std::min(lowest, std::min(in[at], in[at + 1]));
      highest_pair = std::max(highest_pair, in[at] + in[at + 1]);
    }
    // Rounding adds less than 4 to a pair. No single level can exceed its pair's sum.
    const float unit = std::max((highest_pair - 2 * lowest) / (kLargestPair - 4), 1e-20F);
    const float per_unit = 1 / unit;
    const float zero = std::ceil(-lowest * per_unit) + std::numeric_limits<Level>::min();
    const float shift = zero + kRounder;
    Level* const levels = out;
    for (std::size_t at = 0; at < size; ++at)
      levels[at] = static_cast<Level>(std::bit_cast<std::uint32_t>(in[at] * per_unit + shift));
    return Scale{unit, static_cast<Level>(std::bit_cast<std::uint32_t>(shift))};
  });
}

void remainders(std::span<const float> values, const Level* levels, Scale scale, float* out) {
  dispatch([=](auto /*lanes*/) OM_LOOP {
    const auto [unit, zero] = scale;
    for (std::size_t at = 0; at < values.size(); ++at)
      out[at] = values[at] - static_cast<float>(levels[at] - zero) * unit;
  });
}

float mean_magnitude(std::span<const float> values) {
  return dispatch([=](auto /*lanes*/) OM_LOOP {
    float sum = 0;
    for (const float value : values) sum += std::fabs(value);
    return sum / static_cast<float>(values.size());
  });
}

void sum_rows(std::span<const std::int8_t> weights, std::span<std::int32_t> sums) {
  dispatch([=](auto /*lanes*/) OM_LOOP {
    const std::size_t width = weights.size() / sums.size();
    for (std::size_t row = 0; row < sums.size(); ++row) {
      std::int32_t sum = 0;
      for (const std::int8_t weight : weights.subspan(row * width, width)) sum += weight;
      sums[row] = sum;
    }
  });
}

void restore(const std::int32_t* products, Scale scale, RowTerms rows, std::span<float> out) {
  dispatch([=](auto /*lanes*/) OM_LOOP {
    const auto [unit, zero] = scale;
    for (std::size_t at = 0; at < out.size(); ++at)
      out[at] =
          static_cast<float>(products[at] - zero * rows.sums[at]) * unit * rows.units[at] + rows.biases[at];
  });
}

void add_and_normalise(std::span<float> values, const float* change, const float* gain, const float* bias) {
  dispatch([=](auto /*lanes*/) OM_LOOP {
    const auto size = static_cast<float>(values.size());
    float mean = 0;
    for (std::size_t at = 0; at < values.size(); ++at) mean += values[at] += change[at];
    mean /= size;
    float squares = 0;
    for (const float value : values) squares += (value - mean) * (value - mean);
    const float scale = 1 / std::sqrt(squares / size + 1e-12F);
    for (std::size_t at = 0; at < values.size(); ++at)
      values[at] = (values[at] - mean) * scale * gain[at] + bias[at];
  });
}

float dot(std::span<const float> a, const float* b) {
  return dispatch([=](auto /*lanes*/) OM_LOOP {
    float sum = 0;
    for (std::size_t at = 0; at < a.size(); ++at) sum += a[at] * b[at];
    return sum;
  });
}

// The error function is formula 7.1.28 of Abramowitz and Stegun.
void gelu(std::span<float> values) {
  dispatch([=](auto /*lanes*/) OM_LOOP {
    for (float& value : values) {
      const float x = std::min(std::fabs(value) * 0.70710678F, 6.0F);
      float power = 0.0000430638F;
      for (const float term :
           {0.0002765672F, 0.0001520143F, 0.0092705272F, 0.0422820123F, 0.0705230784F, 1.0F})
        power = power * x + term;
      for (int squaring = 0; squaring < 4; ++squaring) power *= power;
      value = std::max(value, 0.0F) - std::fabs(value) / 2 / power;
    }
  });
}

}  // namespace om::simd
