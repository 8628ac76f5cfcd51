// What went wrong, where, and how to mend it.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace om {

// A problem points at private text by file and line, and never quotes it.
struct Problem {
  std::string file;        // Empty when no file is to blame.
  std::uint64_t line = 0;  // From 1; 0 when the whole file is meant.
  std::string cause;
  std::string remedy;
};

// Thrown for what stops the work in hand. Whoever knows the place catches it and adds file and line.
class Error : public std::runtime_error {
 public:
  explicit Error(Problem problem) : std::runtime_error(problem.cause), problem_(std::move(problem)) {}
  explicit Error(std::string cause, std::string remedy = {})
      : Error(Problem{.cause = std::move(cause), .remedy = std::move(remedy)}) {}

  const Problem& problem() const { return problem_; }

  Problem at(std::string file, std::uint64_t line = 0) const {
    return {std::move(file), line, problem_.cause, problem_.remedy};
  }

 private:
  Problem problem_;
};

}  // namespace om
