// Fuzz targets: each takes any bytes to one of our parsers, and throws if that breaks a promise.
//
// `make fuzz` drives them with libFuzzer, and `make test` replays their seeds. To add a target, write a file
// in targets/ and name it in target.cc. To make a finding a regression test, put it in inputs/<target>/.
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
  Texts (*made_seeds)() = nullptr;  // From the fixtures of other tests.

  // Those, and the files in inputs/<name>/.
  Texts seeds() const;
};

// Throws Error, listing the known names.
const Target& target_named(std::string_view name);

// The process's home folder. From the first call on, HOME is its only environment variable.
const test::Sandbox& scratch();

// Not a std::exception, so that no handler in the product can swallow it.
struct Broken {
  std::string promise;
};

inline void require(bool holds, std::string_view promise) {
  if (!holds) throw Broken{std::string(promise)};
}

// `line` must be a record that om-score takes, and that comes out as it went in.
void require_record(const std::string& line);

// The text before the first `separator`, which is taken off too; all of the text if it has none.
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
