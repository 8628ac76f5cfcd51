// A child process with pipes for its three streams.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/os/file.h"

namespace om::test {

using Environment = std::map<std::string, std::string>;

struct Result {
  int status = 0;  // The exit status, or 128 plus the signal.
  std::string out;
  std::string err;
  double cpu_seconds = 0;
  double peak_megabytes = 0;  // Resident size. At least this process's size when it started the child.
};

// No call hangs: after waiting for `time_limit`, it throws an error that includes the child's output. The
// destructor kills a child that is still running, and its process group.
class Process {
 public:
  // command[0] is a path. The child gets `environment` and nothing else.
  Process(const std::vector<std::string>& command, const Environment& environment, const Path& directory);
  Process(Process&& other) noexcept;
  ~Process();

  pid_t id() const { return id_; }
  void write(std::string_view input);
  void signal(int number) const;

  // Each returns the next line of stdout or stderr, without its newline.
  std::string read_line();
  std::string read_error_line();
  // Returns the next `size` bytes of stdout.
  std::string read(std::size_t size);
  // Closes our end of the child's stdout, as when the reader of a pipe exits.
  void close_output() { out_.reset(); }

  // Closes stdin and waits for the child to exit. The result holds the output that has not been read yet.
  Result finish();

  std::chrono::seconds time_limit{120};

 private:
  void pump_until(const std::function<bool()>& done);
  std::string take_line(std::string& text);

  pid_t id_ = 0;
  std::optional<File> in_, out_, err_;
  std::string_view unsent_;
  Result result_;
};

}  // namespace om::test
