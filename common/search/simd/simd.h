// The inner loops of semantic search. Their vector instructions are chosen at run time.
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

}  // namespace om::simd
