#include "common/cli/output.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "common/base/os/file.h"
#include "common/base/util/limits.h"

namespace om::cli {

void Output::write(std::string_view text) {
  buffer_ += text;
  if (buffer_.size() >= 64 * kKiB) flush();
}

void Output::line(std::string_view text) {
  buffer_ += text;
  write("\n");
}

void Output::flush() {
  const int code = write_all(STDOUT_FILENO, buffer_);
  buffer_.clear();
  if (code == EPIPE) throw OutputClosed();
  if (code != 0) throw SystemError("stdout", "write", code);
}

bool Output::is_terminal() { return ::isatty(STDOUT_FILENO) != 0; }

bool Output::has_colour() {
  return is_terminal() && !environment("NO_COLOR") && environment("TERM") != "dumb";
}

std::size_t Output::width() {
  winsize size{};
  return ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace om::cli
