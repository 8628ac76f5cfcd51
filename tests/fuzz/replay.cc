// fuzz_replay TARGET [FILE...]: runs a fuzz target on those files, or on its seeds and saved inputs.
#include <fmt/core.h>

#include "common/base/os/files.h"
#include "common/base/util/utf8.h"
#include "tests/fuzz/target.h"

int main(int argc, char** argv) {
  using namespace om::fuzz;
  scratch();
  const Target& target = target_named(argc > 1 ? argv[1] : "");
  Texts inputs = argc > 2 ? Texts() : target.seeds();
  for (int at = 2; at < argc; ++at) inputs.push_back(om::read_file(argv[at]));

  int failures = 0;
  for (const std::string& input : inputs) {
    const auto fail = [&](std::string_view why) {
      fmt::print("{}\n  on: {}\n", why, om::printable_line(om::clip(input, 300)));
      ++failures;
    };
    try {
      target.run(input);
    } catch (const Violation& violation) {
      fail("invariant violated: " + violation.invariant);
    } catch (const std::exception& error) {
      fail(std::string("thrown: ") + error.what());
    }
  }
  fmt::print("{}: {} of {} inputs failed\n", target.name, failures, inputs.size());
  return failures == 0 && !inputs.empty() ? 0 : 1;
}
