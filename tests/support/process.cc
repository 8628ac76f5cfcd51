#include "tests/support/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>
#include <utility>

namespace om::test {
namespace {

struct Pipe {
  File read;
  File write;
};

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) throw SystemError("pipe", "create");
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  return {File::adopt(ends[0], "pipe"), File::adopt(ends[1], "pipe")};
}

struct Spawning {
  Spawning() {
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawnattr_init(&attributes);
  }
  Spawning(const Spawning&) = delete;
  Spawning& operator=(const Spawning&) = delete;
  ~Spawning() {
    ::posix_spawn_file_actions_destroy(&actions);
    ::posix_spawnattr_destroy(&attributes);
  }

  posix_spawn_file_actions_t actions{};
  posix_spawnattr_t attributes{};
};

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

void drain(std::optional<File>& pipe, std::string& text) {
  std::array<char, 65536> buffer;
  const std::size_t count = pipe->read_some(buffer.data(), buffer.size());
  text.append(buffer.data(), count);
  if (count == 0) pipe.reset();
}

double in_seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

}  // namespace

Process::Process(const std::vector<std::string>& command, const Environment& environment,
                 const Path& directory) {
  std::signal(SIGPIPE, SIG_IGN);
  std::vector<std::string> arguments = command;
  std::vector<std::string> variables;
  for (const auto& [name, value] : environment) variables.emplace_back(name).append("=").append(value);
  const std::vector<char*> argv = pointers_to(arguments);
  const std::vector<char*> envp = pointers_to(variables);
  Pipe in = make_pipe();
  Pipe out = make_pipe();
  Pipe err = make_pipe();

  // Avoid fork(), whose cost grows with the size of this process and would distort every benchmark.
  Spawning spawning;
  sigset_t usual;
  sigemptyset(&usual);
  sigaddset(&usual, SIGPIPE);
  ::posix_spawnattr_setsigdefault(&spawning.attributes, &usual);
  ::posix_spawnattr_setflags(&spawning.attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  ::posix_spawn_file_actions_adddup2(&spawning.actions, in.read.descriptor(), 0);
  ::posix_spawn_file_actions_adddup2(&spawning.actions, out.write.descriptor(), 1);
  ::posix_spawn_file_actions_adddup2(&spawning.actions, err.write.descriptor(), 2);
  ::posix_spawn_file_actions_addchdir_np(&spawning.actions, directory.c_str());
  if (const int code =
          ::posix_spawn(&id_, argv[0], &spawning.actions, &spawning.attributes, argv.data(), envp.data())) {
    throw SystemError(command.front(), "start", code);
  }
  ::fcntl(in.write.descriptor(), F_SETFL, O_NONBLOCK);
  in_ = std::move(in.write);
  out_ = std::move(out.read);
  err_ = std::move(err.read);
}

Process::Process(Process&& other) noexcept
    : time_limit(other.time_limit),
      id_(std::exchange(other.id_, 0)),
      in_(std::move(other.in_)),
      out_(std::move(other.out_)),
      err_(std::move(other.err_)),
      result_(std::move(other.result_)) {}

Process::~Process() {
  if (id_ <= 0) return;
  ::kill(-id_, SIGKILL);
  ::waitpid(id_, nullptr, 0);
}

void Process::write(std::string_view input) {
  unsent_ = input;
  pump_until([this] { return unsent_.empty() || !in_; });
  unsent_ = {};
}

void Process::signal(int number) const {
  if (id_ > 0) ::kill(id_, number);
}

std::string Process::read_line() { return take_line(result_.out); }
std::string Process::read_error_line() { return take_line(result_.err); }

std::string Process::read(std::size_t size) {
  pump_until([&] { return result_.out.size() >= size; });
  std::string bytes = result_.out.substr(0, size);
  result_.out.erase(0, size);
  return bytes;
}

std::string Process::take_line(std::string& text) {
  pump_until([&] { return text.find('\n') != std::string::npos; });
  std::string line = text.substr(0, text.find('\n'));
  text.erase(0, line.size() + 1);
  return line;
}

Result Process::finish() {
  in_.reset();
  pump_until([this] { return !out_ && !err_; });
  int status = 0;
  rusage usage{};
  ::wait4(std::exchange(id_, 0), &status, 0, &usage);
  result_.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  result_.cpu_seconds = in_seconds(usage.ru_utime) + in_seconds(usage.ru_stime);
  result_.peak_megabytes = static_cast<double>(usage.ru_maxrss) / (kIsMacOs ? 1e6 : 1e3);
  return std::move(result_);
}

void Process::pump_until(const std::function<bool()>& done) {
  const auto deadline = std::chrono::steady_clock::now() + time_limit;
  while (!done()) {
    const bool sending = in_ && !unsent_.empty();
    if ((!sending && !out_ && !err_) || std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error("the process did not answer.\nstdout: " + result_.out +
                               "\nstderr: " + result_.err);
    }
    std::array<pollfd, 3> watched{{{sending ? in_->descriptor() : -1, POLLOUT, 0},
                                   {out_ ? out_->descriptor() : -1, POLLIN, 0},
                                   {err_ ? err_->descriptor() : -1, POLLIN, 0}}};
    if (::poll(watched.data(), watched.size(), 200) <= 0) continue;
    if (watched[0].revents != 0) {
      const ssize_t count = ::write(in_->descriptor(), unsent_.data(), unsent_.size());
      if (count >= 0) unsent_.remove_prefix(static_cast<std::size_t>(count));
      if (count < 0 && errno == EPIPE) in_.reset();
    }
    if (watched[1].revents != 0) drain(out_, result_.out);
    if (watched[2].revents != 0) drain(err_, result_.err);
  }
}

}  // namespace om::test
