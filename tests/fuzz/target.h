// Fuzz targets. Each passes arbitrary bytes to one of our parsers, and throws if an invariant is violated.
//
// `make fuzz` runs them with libFuzzer, and `make test` replays their seeds. To add a target, write a file in
// targets/ and list it in target.cc. To turn a failing input into a regression test, put it in
// inputs/<target>/.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tests/support/sandbox.h"

namespace om::fuzz {

using Texts = std::vector<std::string>;

struct Target {
  std::string_view name;
  void (*run)(std::string_view input);
  Texts (*generated_seeds)() = nullptr;  // Generates seeds from the fixtures of other tests.

  // Returns the generated seeds and the files in inputs/<name>/.
  Texts seeds() const;
};

// Throws Error, listing the known names, if there is no such target.
const Target& target_named(std::string_view name);

// Returns the scratch home folder. The first call clears the environment, except for HOME.
const test::Sandbox& scratch();

// Not a std::exception, so that no handler in the product can swallow it.
struct Violation {
  std::string invariant;
};

inline void require(bool holds, std::string_view invariant) {
  if (!holds) throw Violation{std::string(invariant)};
}

// Checks that om-score would accept `line`, and write it back unchanged.
void require_record(const std::string& line);

// Removes and returns the text before the first `separator`, and removes the separator. Without one, takes
// all.
std::string_view take_until(std::string_view& text, std::string_view separator);

// Calls `take` on pieces of 1 to 16 bytes, as a network or a pipe might cut them.
template <typename Take>
void in_pieces(std::string_view bytes, Take take) {
  while (!bytes.empty()) {
    const std::string piece(bytes.substr(0, 1 + (bytes.size() + static_cast<unsigned char>(bytes[0])) % 16));
    take(std::string_view(piece));
    bytes.remove_prefix(piece.size());
  }
}

}  // namespace om::fuzz
