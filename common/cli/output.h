// Standard output.
#pragma once

#include <exception>
#include <string>
#include <string_view>

namespace om::cli {

// Thrown when the reader has gone, as after `| head`. Tool::run ends quietly on it.
struct OutputClosed : std::exception {};

// Buffered, for one thread. A failed write throws OutputClosed or SystemError.
class Output {
 public:
  void write(std::string_view text);
  void line(std::string_view text);
  void flush();

  static bool is_terminal();
  // On a terminal that can show it, unless NO_COLOR is set.
  static bool has_colour();
  // Columns of the terminal; 80 if unknown.
  static std::size_t width();

 private:
  std::string buffer_;
};

}  // namespace om::cli
