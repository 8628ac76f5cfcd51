// A pseudo-terminal, for commands that behave differently when a person is watching.
#pragma once

#include <fcntl.h>

#include <array>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "common/base/os/file.h"

namespace om::test {

class Terminal {
 public:
  Terminal()
      : screen_(File::adopt(::posix_openpt(O_RDWR | O_NOCTTY), "a terminal")), device_(open_device()) {}

  // For a shell's redirections.
  std::string name() const { return device_.path(); }
  void type(std::string_view keys) { screen_.write(keys); }

  // Returns what was written since the last call, which must be no more than a few thousand bytes.
  std::string shown() {
    device_.write(kEnd);
    std::string text;
    for (std::array<char, 256> buffer{}; !text.ends_with(kEnd);)
      text.append(buffer.data(), screen_.read_some(buffer.data(), buffer.size()));
    return text.substr(0, text.size() - kEnd.size());
  }

 private:
  static constexpr std::string_view kEnd = "<end>";

  File open_device() const {
    if (::grantpt(screen_.descriptor()) != 0 || ::unlockpt(screen_.descriptor()) != 0)
      throw std::runtime_error("cannot open a terminal");
    return {::ptsname(screen_.descriptor()), O_RDWR | O_NOCTTY};  // NOLINT(concurrency-mt-unsafe)
  }

  File screen_;
  File device_;
};

}  // namespace om::test
