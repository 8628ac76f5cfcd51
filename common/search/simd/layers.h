// The steps of a transformer's layer between its matrix products. All but attend() work on one token's row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "common/search/simd/products.h"

namespace om::simd {

// A level stands for (level - zero) * unit.
struct Scale {
  float unit = 0;
  std::int32_t zero = 0;
};

// Rounds an even number of `values` to the finest levels that respect kLargestPair.
Scale round_to_levels(std::span<const float> values, Level* out);
// Writes what that rounding lost.
void remainders(std::span<const float> values, const Level* levels, Scale scale, float* out);
float mean_magnitude(std::span<const float> values);

// For each row of a matrix of weights: the value that 1 represents, the sum of its numbers, and its bias.
struct RowTerms {
  const float* units;
  const std::int32_t* sums;
  const float* biases;
};
void sum_rows(std::span<const std::int8_t> weights, std::span<std::int32_t> sums);

// Turns the products of one input, which was rounded to `scale`, into a dense layer's outputs.
void restore(const std::int32_t* products, Scale scale, RowTerms rows, std::span<float> out);

// Layer normalisation: adds `change`, scales the sums to mean 0 and variance 1, then applies `gain` and
// `bias`.
void add_and_normalise(std::span<float> values, const float* change, const float* gain, const float* bias);

float dot(std::span<const float> a, const float* b);

// Accurate to about five digits.
void gelu(std::span<float> values);

// Self-attention within one text. Each row of `projections` holds a token's query, key and value, each
// `width` long and divided among the heads. `out` gets a row for as many of the first tokens as it has room
// for.
void attend(std::span<const float> projections, std::size_t width, std::size_t heads, std::span<float> out);

}  // namespace om::simd
