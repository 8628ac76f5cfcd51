// Buffered standard output.
#pragma once

#include <exception>
#include <string>
#include <string_view>

namespace om::cli {

// Thrown when the reader has closed the pipe, as `| head` does. Tool::run() then exits without a message.
struct OutputClosed : std::exception {};

// Not thread-safe. A failed write throws OutputClosed or SystemError.
class Output {
 public:
  void write(std::string_view text);
  void line(std::string_view text);
  void flush();

  static bool is_terminal();
  // Whether stdout is a terminal that supports colour, and NO_COLOR is not set.
  static bool has_colour();
  // Returns the number of columns of the terminal, or 80 if it is unknown.
  static std::size_t width();

 private:
  std::string buffer_;
};

}  // namespace om::cli
