// Attention stays in floats. Each lane of a vector register serves one query, so no step sums across lanes.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>
#include <vector>

#include "common/search/simd/dispatch.h"
#include "common/search/simd/layers.h"

namespace om::simd {
namespace {

// One number for each of the queries that are worked on together.
template <std::size_t kLanes>
struct alignas(kLanes * sizeof(float)) Column : std::array<float, kLanes> {};

// A matrix within the projections.
struct Strided {
  const float* first;
  std::size_t row_step;
  std::size_t column_step;
};

// out[row] = the sum of matrix[row][at] * in[at]
template <std::size_t kLanes>
OM_LOOP inline void transform(Strided matrix, const std::vector<Column<kLanes>>& in,
                              std::vector<Column<kLanes>>& out) {
  // NOLINTNEXTLINE(modernize-use-using): GCC ignores this attribute on an alias in a template.
  typedef float Register __attribute__((vector_size(sizeof(Column<kLanes>))));
  constexpr std::size_t kRows = 8;  // Enough independent sums to keep the processor busy.
  const std::size_t last = out.size() - 1;
  for (std::size_t first = 0; first <= last; first += kRows) {
    std::array<const float*, kRows> rows{};
    for (std::size_t row = 0; row < kRows; ++row)
      rows[row] = matrix.first + std::min(first + row, last) * matrix.row_step;
    Register sums[kRows] = {};
    for (std::size_t at = 0; at < in.size(); ++at) {
      Register column;
      std::memcpy(&column, &in[at], sizeof column);
      for (std::size_t row = 0; row < kRows; ++row) sums[row] += rows[row][at * matrix.column_step] * column;
    }
    for (std::size_t row = 0; row < kRows; ++row) {
      const Register sum = sums[row];
      std::memcpy(out[std::min(first + row, last)].data(), &sum, sizeof sum);
    }
  }
}

// 2^x for x <= 0, to about five digits: a polynomial for the fraction, and the whole part as an exponent.
OM_LOOP inline float power_of_two(float x) {
  x = x > -60 ? x : -60;
  const auto whole = static_cast<std::int32_t>(x - 0.5F);
  const float part = x - static_cast<float>(whole);
  const float power = 1 + part * (0.6931210F + part * (0.2402235F + part * (0.0559220F + part * 0.0096664F)));
  return std::bit_cast<float>(std::bit_cast<std::int32_t>(power) + whole * (1 << 23));
}

// Softmax in base 2, without the division. Returns the divisors.
template <std::size_t kLanes>
OM_LOOP inline Column<kLanes> exponentiate(std::vector<Column<kLanes>>& scores) {
  Column<kLanes> largest = scores.front();
  for (const Column<kLanes>& key : scores) {
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < kLanes; ++lane) largest[lane] = std::max(largest[lane], key[lane]);
  }
  Column<kLanes> totals{};
  for (Column<kLanes>& key : scores) {
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      totals[lane] += key[lane] = power_of_two(key[lane] - largest[lane]);
  }
  return totals;
}

}  // namespace

void attend(std::span<const float> projections, std::size_t width, std::size_t heads, std::span<float> out) {
  dispatch([=]<std::size_t kLanes>(Lanes<kLanes>) OM_LOOP {
    const std::size_t step = 3 * width;
    const std::size_t wanted = out.size() / width;
    std::vector<Column<kLanes>> head(width / heads);
    std::vector<Column<kLanes>> scores(projections.size() / step);
    const float scale = std::numbers::log2e_v<float> / std::sqrt(static_cast<float>(head.size()));
    for (std::size_t offset = 0; offset < width; offset += head.size()) {
      const float* const queries = &projections[offset];
      for (std::size_t first = 0; first < wanted; first += kLanes) {
        const std::size_t count = std::min(kLanes, wanted - first);
        for (std::size_t lane = 0; lane < count; ++lane) {
          for (std::size_t at = 0; at < head.size(); ++at)
            head[at][lane] = scale * queries[(first + lane) * step + at];
        }
        transform({queries + width, step, 1}, head, scores);
        const Column<kLanes> totals = exponentiate(scores);
        transform({queries + 2 * width, 1, step}, scores, head);
        for (std::size_t lane = 0; lane < count; ++lane) {
          const float share = 1 / totals[lane];
          for (std::size_t at = 0; at < head.size(); ++at)
            out[(first + lane) * width + offset + at] = share * head[at][lane];
        }
      }
    }
  });
}

}  // namespace om::simd
