#include <bit>
#include <cstring>

#include "common/search/simd/simd.h"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace om::simd {
namespace {

[[gnu::always_inline]] inline int differing_bits(const std::uint8_t* a, const std::uint8_t* b,
                                                 std::size_t bytes) {
  int count = 0;
  for (std::size_t at = 0; at < bytes; at += sizeof(std::uint64_t)) {
    std::uint64_t x = 0;
    std::uint64_t y = 0;
    std::memcpy(&x, a + at, sizeof x);
    std::memcpy(&y, b + at, sizeof y);
    count += std::popcount(x ^ y);
  }
  return count;
}

#if defined(__x86_64__)

// Looks up the bit count of each 4-bit nibble in a table, 64 nibbles at a time.
[[gnu::target("avx2,popcnt")]] void hamming_avx2(std::span<const std::uint8_t> query,
                                                 const std::uint8_t* rows, std::span<std::uint16_t> out) {
  const __m256i table =
      _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
  const __m256i low = _mm256_set1_epi8(0x0F);
  const std::size_t wide = query.size() / sizeof(__m256i) * sizeof(__m256i);
  for (std::uint16_t& distance : out) {
    __m256i sums = _mm256_setzero_si256();
    for (std::size_t at = 0; at < wide; at += sizeof(__m256i)) {
      const __m256i bits = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(query.data() + at)) ^
                           _mm256_loadu_si256(reinterpret_cast<const __m256i*>(rows + at));
      const __m256i counts = _mm256_add_epi8(_mm256_shuffle_epi8(table, bits & low),
                                             _mm256_shuffle_epi8(table, _mm256_srli_epi16(bits, 4) & low));
      sums += _mm256_sad_epu8(counts, _mm256_setzero_si256());
    }
    const __m128i halves = _mm256_castsi256_si128(sums) + _mm256_extracti128_si256(sums, 1);
    distance = static_cast<std::uint16_t>(
        halves[0] + halves[1] + differing_bits(query.data() + wide, rows + wide, query.size() - wide));
    rows += query.size();
  }
}

#elif defined(__aarch64__)

void hamming_neon(std::span<const std::uint8_t> query, const std::uint8_t* rows,
                  std::span<std::uint16_t> out) {
  for (std::uint16_t& distance : out) {
    uint16x8_t sums = vdupq_n_u16(0);
    for (std::size_t at = 0; at < query.size(); at += kStride)
      sums = vpadalq_u8(sums, vcntq_u8(veorq_u8(vld1q_u8(query.data() + at), vld1q_u8(rows + at))));
    distance = vaddvq_u16(sums);
    rows += query.size();
  }
}

#endif

}  // namespace

void hamming_portable(std::span<const std::uint8_t> query, const std::uint8_t* rows,
                      std::span<std::uint16_t> out) {
  for (std::uint16_t& distance : out) {
    distance = static_cast<std::uint16_t>(differing_bits(query.data(), rows, query.size()));
    rows += query.size();
  }
}

void hamming(std::span<const std::uint8_t> query, const std::uint8_t* rows, std::span<std::uint16_t> out) {
#if defined(__x86_64__)
  (__builtin_cpu_supports("avx2") ? hamming_avx2 : hamming_portable)(query, rows, out);
#elif defined(__aarch64__)
  hamming_neon(query, rows, out);
#else
  hamming_portable(query, rows, out);
#endif
}

}  // namespace om::simd
