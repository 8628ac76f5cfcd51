// Measures how CPU time grows when an awkward input is made ten times larger. The time of the cheapest run is
// subtracted, so that start-up cost does not hide quadratic growth. An argument selects the shapes whose
// names contain it.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "tests/bench/shapes.h"
#include "tests/support/sandbox.h"

namespace om::test {
namespace {

constexpr double kMeasurable = 0.02;
constexpr std::size_t kLargestInput = 20 * kMiB;
// Caches and sorting make some linear work grow more than tenfold. Quadratic work grows a hundredfold.
constexpr double kTooSteep = 25;

double cpu_seconds(const Shape& shape, const std::string& input) {
  const Sandbox box;
  box.write("in", input);
  box.quietly(shape.job.before);
  const Result result = box.shell("ulimit -t 10; { " + shape.job.measured + "; } >/dev/null");
  // Status 1 is a search without hits; a status above 128 means that the CPU time limit was reached.
  if (result.status > 1 && result.status < 128) throw Error(shape.name + ": " + result.err.substr(0, 500));
  return result.cpu_seconds;
}

// Returns the factor by which the CPU time grew.
double measure(const Shape& shape) {
  double fixed = std::min(cpu_seconds(shape, shape.input(1)), cpu_seconds(shape, shape.input(1)));
  std::size_t repeats = 10;
  std::string input;
  double small = 0;
  do {
    repeats *= small < kMeasurable / 8 ? 4 : 2;
    input = shape.input(repeats);
    const double whole = cpu_seconds(shape, input);
    fixed = std::min(fixed, whole);  // The smallest input may do more: "I like a" makes a memory.
    small = whole - fixed;
  } while (small < std::max(kMeasurable, fixed) && 40 * input.size() < kLargestInput);

  const std::string tenfold = shape.input(10 * repeats);
  double large = cpu_seconds(shape, tenfold) - fixed;
  if (large > 15 * small && large < 2) {  // Noise can only add time, so measure again.
    small = std::min(small, cpu_seconds(shape, input) - fixed);
    large = std::min(large, cpu_seconds(shape, tenfold) - fixed);
  }
  const double factor = large / std::max(small, 0.001);
  fmt::print("  {:44} {:8} kB {:6.0f} ms {:8} kB {:6.0f} ms {:6.1f}{}\n", shape.name, input.size() / 1000,
             1000 * small, tenfold.size() / 1000, 1000 * large, factor,
             factor > kTooSteep ? "  too steep" : "");
  std::fflush(stdout);
  return factor;
}

}  // namespace
}  // namespace om::test

int main(int argc, char** argv) {
  fmt::print("growth: CPU time of an input, of ten times as much, and the factor\n");
  std::vector<double> factors;
  for (const om::test::Shape& shape : om::test::awkward_shapes()) {
    if (om::contains(shape.name, argc > 1 ? argv[1] : "")) factors.push_back(om::test::measure(shape));
  }
  if (factors.empty()) return 1;
  std::ranges::sort(factors);
  fmt::print("  {} shapes: the median factor is {:.1f}, the largest {:.1f}\n", factors.size(),
             factors[factors.size() / 2], factors.back());
}
