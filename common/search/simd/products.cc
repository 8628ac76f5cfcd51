#include "common/search/simd/products.h"

#include <algorithm>
#include <array>

#include "common/search/simd/dispatch.h"

#ifdef OM_DNNL
#include <dlfcn.h>
#include <dnnl.h>

#include <new>
#endif

namespace om::simd {
namespace {

// Multiplying several inputs by several rows of weights at once makes each load serve several products.
constexpr std::size_t kTileInputs = 4;
constexpr std::size_t kTileRows = 4;

// The starts of the rows from `first` on. Beyond the end of the matrix, its last row is repeated.
template <std::size_t kCount, typename Number>
std::array<const Number*, kCount> rows_from(std::span<const Number> matrix, std::size_t first,
                                            std::size_t width) {
  std::array<const Number*, kCount> rows{};
  for (std::size_t at = 0; at < kCount; ++at)
    rows[at] = &matrix[std::min((first + at) * width, matrix.size() - width)];
  return rows;
}

#ifdef OM_DNNL
// Versions 2 and 3 of oneDNN have the same gemm. It is never unloaded.
struct OneDnn {
  OneDnn() {
    for (const char* name : {OM_DNNL, "libdnnl.so.3", "libdnnl.so.2"}) {
      void* const library = ::dlopen(name, RTLD_LAZY | RTLD_LOCAL);
      if (library == nullptr) continue;
      gemm = reinterpret_cast<decltype(gemm)>(::dlsym(library, "dnnl_gemm_u8s8s32"));
      limit_threads = reinterpret_cast<decltype(limit_threads)>(::dlsym(library, "omp_set_num_threads"));
      return;
    }
  }

  decltype(&::dnnl_gemm_u8s8s32) gemm = nullptr;
  void (*limit_threads)(int) = nullptr;  // Null if it was built without OpenMP.
};

const OneDnn& onednn() {
  static const OneDnn loaded;
  return loaded;
}

void multiply_with_onednn(const Factors& factors, std::int32_t* out) {
  // The callers divide the work. OpenMP's own threads would spin while idle, and would not survive a fork.
  if (onednn().limit_threads != nullptr) onednn().limit_threads(1);
  const auto width = static_cast<dnnl_dim_t>(factors.width);
  const dnnl_dim_t inputs = std::ssize(factors.inputs) / width;
  const dnnl_dim_t rows = std::ssize(factors.weights) / width;
  const std::int32_t no_offset = 0;
  const dnnl_status_t status =
      onednn().gemm('N', 'T', 'F', inputs, rows, width, 1, factors.inputs.data(), width, 0,
                    factors.weights.data(), width, 0, 0, out, rows, &no_offset);
  if (status != dnnl_success) throw std::bad_alloc();  // With valid sizes, nothing else can fail.
}
#endif

}  // namespace

void multiply_directly(const Factors& factors, std::int32_t* out) {
  dispatch([=](auto /*lanes*/) OM_LOOP {
    const std::size_t width = factors.width;
    const std::size_t inputs = factors.inputs.size() / width;
    const std::size_t rows = factors.weights.size() / width;
    for (std::size_t row = 0; row < rows; row += kTileRows) {
      const auto weights = rows_from<kTileRows>(factors.weights, row, width);
      for (std::size_t input = 0; input < inputs; input += kTileInputs) {
        const auto levels = rows_from<kTileInputs>(factors.inputs, input, width);
        std::array<std::array<std::int32_t, kTileRows>, kTileInputs> sums{};
        for (std::size_t at = 0; at < width; ++at) {
          for (std::size_t i = 0; i < kTileInputs; ++i) {
            for (std::size_t j = 0; j < kTileRows; ++j) sums[i][j] += levels[i][at] * weights[j][at];
          }
        }
        for (std::size_t i = 0; i < kTileInputs; ++i) {
          for (std::size_t j = 0; j < kTileRows; ++j) {
            if (input + i < inputs && row + j < rows) out[(input + i) * rows + row + j] = sums[i][j];
          }
        }
      }
    }
  });
}

Multiply load_fastest_multiply() {
#ifdef OM_DNNL
  if (onednn().gemm != nullptr) return multiply_with_onednn;
#endif
  return multiply_directly;
}

}  // namespace om::simd
