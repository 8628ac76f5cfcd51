// The error type: what went wrong, where, and how to fix it.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace om {

// A Problem refers to private text by file and line, and never quotes it.
struct Problem {
  std::string file;        // Empty if the problem is not about a file.
  std::uint64_t line = 0;  // Starts at 1. 0 means the whole file.
  std::string cause;
  std::string remedy;
};

// Thrown when the current operation cannot continue. Code that does not know the file and line leaves them
// empty, and a caller that does adds them with at().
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
