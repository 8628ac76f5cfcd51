// Compiles a loop once for each instruction set, and runs the best version that the processor has.
#pragma once

#include <cstddef>
#include <type_traits>

#if defined(__aarch64__) && defined(__linux__) && !defined(__ARM_FEATURE_DOTPROD)
#include <sys/auxv.h>
#define OM_ASKS_FOR_DOTPROD
#endif

// Marks a lambda passed to dispatch(), and each function that it calls.
#define OM_LOOP __attribute__((always_inline))

namespace om::simd {

// The number of floats in a vector register.
template <std::size_t kCount>
using Lanes = std::integral_constant<std::size_t, kCount>;

#ifdef __x86_64__
template <typename Loop>
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,avx512vnni,fma")]] auto with_vnni(Loop loop) {
  return loop(Lanes<16>());
}

template <typename Loop>
[[gnu::target("avx2,fma")]] auto with_avx2(Loop loop) {
  return loop(Lanes<8>());
}
#elif defined(OM_ASKS_FOR_DOTPROD)
template <typename Loop>
[[gnu::target("arch=armv8.2-a+dotprod")]] auto with_dotprod(Loop loop) {
  return loop(Lanes<4>());
}
#endif

// Returns loop(lanes). Floats may differ in their last digits from one processor to another.
template <typename Loop>
auto dispatch(Loop loop) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vnni")) return with_vnni(loop);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return with_avx2(loop);
#elif defined(OM_ASKS_FOR_DOTPROD)
  if ((::getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0) return with_dotprod(loop);
#endif
  return loop(Lanes<4>());
}

}  // namespace om::simd
