// Products of 8-bit matrices, where a transformer spends most of its time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace om::simd {

// An input rounded to eight bits. x86 multiplies unsigned bytes by signed ones, and ARM two signed ones.
#ifdef __x86_64__
using Level = std::uint8_t;
#else
using Level = std::int8_t;
#endif

// Both matrices have rows of `width` numbers, and no weight is -128.
struct Factors {
  std::span<const Level> inputs;
  std::span<const std::int8_t> weights;
  std::size_t width;
};

// Sets out[i][j] to the dot product of inputs[i] and weights[j]. Runs on the calling thread only.
//
// Without VNNI, x86 adds each two neighbouring products in 16 bits, which saturate. So the result is exact,
// and the same for each way of multiplying, provided that no two neighbouring levels add up to more than
// this.
constexpr int kLargestPair = 258;
using Multiply = void (*)(const Factors& factors, std::int32_t* out);

// A loop that needs no preparation.
void multiply_directly(const Factors& factors, std::int32_t* out);

// Returns oneDNN's product, which is faster but takes some 20 ms to load. Returns multiply_directly() on
// processors other than x86-64, and if oneDNN is not installed.
Multiply load_fastest_multiply();

}  // namespace om::simd
