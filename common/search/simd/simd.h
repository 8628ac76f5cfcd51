// The inner loops of semantic search. On x86-64 each has an AVX2 version that is chosen at run time. On ARM
// they use NEON, and elsewhere plain C++.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace om::simd {

// Every row, of bits or of numbers, is padded to a multiple of this many bytes.
constexpr std::size_t kStride = 16;

// Writes the Hamming distance between `query` and each of the `rows`, which have the same length as `query`.
void hamming(std::span<const std::uint8_t> query, const std::uint8_t* rows, std::span<std::uint16_t> out);
void hamming_portable(std::span<const std::uint8_t> query, const std::uint8_t* rows,
                      std::span<std::uint16_t> out);

// Scales `values` and rounds them to integers of magnitude up to `limit`. Returns the value that 1
// represents.
float quantise(std::span<const float> values, std::int8_t* out);
float quantise(std::span<const float> values, std::int16_t* out, float limit);

// Returns the largest `limit` for quantise() at which a dot product of `terms` terms cannot overflow.
float safe_limit(std::size_t terms);
std::int32_t dot(std::span<const std::int16_t> a, const std::int8_t* b);

// sum += scale * values
void add_scaled(std::span<float> sum, const std::int8_t* values, float scale);

// out[i][j] = the dot product of inputs[i] and weights[j], all of `width` numbers. There must be an even
// number of `rows` of weights, and a multiple of kInputsAtOnce inputs.
constexpr std::size_t kInputsAtOnce = 4;
void multiply(std::span<const std::int16_t> inputs, const std::int8_t* weights, std::size_t rows,
              std::size_t width, std::int32_t* out);

// out = products * unit * units + bias
void rescale(const std::int32_t* products, float unit, const float* units, const float* bias,
             std::span<float> out);

// Layer normalisation: adds `change`, scales the sums to mean 0 and variance 1, then applies `gain` and
// `bias`.
void add_and_normalise(std::span<float> values, const float* change, const float* gain, const float* bias);

// out = the sum of rows[i] * factors[i], where a row starts every `step` numbers.
void combine(std::span<const float> factors, const float* rows, std::size_t step, std::span<float> out);

// These work in place, and are accurate to about four digits.
void softmax(std::span<float> values);
void gelu(std::span<float> values);

}  // namespace om::simd
