#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "common/search/simd/simd.h"

// Marks a lambda passed to dispatch(), so that it is compiled once for each instruction set.
#define OM_LOOP __attribute__((always_inline))

namespace om::simd {
namespace {

#if defined(__x86_64__)
template <typename Loop>
[[gnu::target("avx2")]] auto with_avx2(Loop loop) {
  return loop();
}
#endif

// Runs `loop` with the widest vector instructions that this processor has. The result is the same with any of
// them.
template <typename Loop>
auto dispatch(Loop loop) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2")) return with_avx2(loop);
#endif
  return loop();
}

template <typename Integer>
float quantise_to(std::span<const float> values, Integer* out, float limit) {
  return dispatch([=]() OM_LOOP {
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
  return dispatch([=]() OM_LOOP {
    std::int32_t sum = 0;
    for (std::size_t at = 0; at < a.size(); ++at) sum += a[at] * std::int16_t{b[at]};
    return sum;
  });
}

void add_scaled(std::span<float> sum, const std::int8_t* values, float scale) {
  dispatch([=]() OM_LOOP {
    float* const out = sum.data();
    const std::int8_t* const in = values;
    const float factor = scale;
    for (std::size_t at = 0, size = sum.size(); at < size; ++at)
      out[at] += factor * static_cast<float>(in[at]);
  });
}

// Multiplies two rows by four inputs at a time, so that the speed is limited by arithmetic and not by loads.
void multiply(std::span<const std::int16_t> inputs, const std::int8_t* weights, std::size_t rows,
              std::size_t width, std::int32_t* out) {
  std::vector<std::int16_t> widened(2 * width);
  dispatch([=, pair = widened.data(), count = inputs.size() / width]() OM_LOOP {
    for (std::size_t row = 0; row < rows; row += 2) {
      std::copy_n(weights + row * width, 2 * width, pair);
      for (std::size_t first = 0; first < count; first += kInputsAtOnce) {
        const std::int16_t* const in = inputs.data() + first * width;
        std::array<std::int32_t, kInputsAtOnce> even{};
        std::array<std::int32_t, kInputsAtOnce> odd{};
        for (std::size_t at = 0; at < width; ++at) {
          for (std::size_t each = 0; each < kInputsAtOnce; ++each) {
            even[each] += in[each * width + at] * pair[at];
            odd[each] += in[each * width + at] * pair[width + at];
          }
        }
        for (std::size_t each = 0; each < kInputsAtOnce; ++each) {
          out[(first + each) * rows + row] = even[each];
          out[(first + each) * rows + row + 1] = odd[each];
        }
      }
    }
  });
}

void rescale(const std::int32_t* products, float unit, const float* units, const float* bias,
             std::span<float> out) {
  for (std::size_t at = 0; at < out.size(); ++at)
    out[at] = static_cast<float>(products[at]) * unit * units[at] + bias[at];
}

void add_and_normalise(std::span<float> values, const float* change, const float* gain, const float* bias) {
  const auto size = static_cast<float>(values.size());
  float mean = 0;
  float squares = 0;
  for (std::size_t at = 0; at < values.size(); ++at) mean += values[at] += change[at];
  mean /= size;
  for (const float value : values) squares += (value - mean) * (value - mean);
  const float scale = 1 / std::sqrt(squares / size + 1e-12F);
  for (std::size_t at = 0; at < values.size(); ++at)
    values[at] = (values[at] - mean) * scale * gain[at] + bias[at];
}

// Works on a few registers' worth of columns at a time, so that the sums stay in registers.
void combine(std::span<const float> factors, const float* rows, std::size_t step, std::span<float> out) {
  dispatch([=]() OM_LOOP {
    constexpr std::size_t kAtOnce = kStride;
    std::size_t done = 0;
    for (; done + kAtOnce <= out.size(); done += kAtOnce) {
      std::array<float, kAtOnce> sums{};
      for (std::size_t row = 0; row < factors.size(); ++row) {
#pragma GCC unroll 2
        for (std::size_t at = 0; at < kAtOnce; ++at) sums[at] += factors[row] * rows[row * step + done + at];
      }
      std::ranges::copy(sums, out.data() + done);
    }
    for (; done < out.size(); ++done) {
      float sum = 0;
      for (std::size_t row = 0; row < factors.size(); ++row) sum += factors[row] * rows[row * step + done];
      out[done] = sum;
    }
  });
}

void softmax(std::span<float> values) {
  dispatch([=]() OM_LOOP {
    const float largest = std::ranges::max(values);
    // Computes e^x as (e^(x/64))^64; five terms of the Taylor series are enough for e^(x/64).
    for (float& value : values) {
      const float x = std::max(value - largest, -30.0F) / 64;
      value = 1 + x * (1 + x * (1.0F / 2 + x * (1.0F / 6 + x * (1.0F / 24))));
      for (int squaring = 0; squaring < 6; ++squaring) value *= value;
    }
    float sum = 0;
    for (const float value : values) sum += value;
    for (float& value : values) value /= sum;
  });
}

// The error function is formula 7.1.28 of Abramowitz and Stegun.
void gelu(std::span<float> values) {
  dispatch([=]() OM_LOOP {
    for (float& value : values) {
      const float x = std::min(std::fabs(value) * 0.70710678F, 6.0F);
      float power = 0.0000430638F;
      for (const float term :
           {0.0002765672F, 0.0001520143F, 0.0092705272F, 0.0422820123F, 0.0705230784F, 1.0F})
        power = power * x + term;
      for (int squaring = 0; squaring < 4; ++squaring) power *= power;
      value *= (1 + std::copysign(1 - 1 / power, value)) / 2;
    }
  });
}

}  // namespace om::simd
