// Awkward inputs that can be generated in any size, each with the command that it stresses.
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
  // The text between « and » is repeated. Within it, # is the number of the repetition, ^ is the previous
  // number, % is a timestamp and @ is a unique word.
  std::string pattern;

  std::string input(std::size_t repeats) const;
};

std::vector<Shape> awkward_shapes();

}  // namespace om::test
