// Awkward inputs that can be made in any size, each with the work that it is awkward for.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace om::test {

// Shell commands, which find the input in the file "in".
struct Job {
  std::string measured;
  std::string before = ":";
};

struct Shape {
  std::string name;
  Job job;
  // What stands between « and » is repeated. In there, # is the number of the repeat, ^ that of the one
  // before, % a time and @ a word of its own.
  std::string pattern;

  std::string input(std::size_t repeats) const;
};

std::vector<Shape> awkward_shapes();

}  // namespace om::test
