#include "tools/om-parse/stop.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>

#include "common/base/os/file.h"

namespace om::parse {
namespace {

std::atomic<bool> stopping = false;
// A signal may arrive on any thread, or just before poll(); a byte in a pipe wakes the sleeper regardless.
std::array<int, 2> wake_pipe{-1, -1};

void on_signal(int /*number*/) {
  if (!stopping.exchange(true)) write_all(wake_pipe[1], "!");
}

}  // namespace

void stop_on_signals() {
  if (::pipe(wake_pipe.data()) != 0) throw SystemError("", "make a pipe");
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART | SA_RESETHAND;  // A second signal ends the process at once.
  for (const int number : {SIGTERM, SIGINT, SIGHUP}) {
    struct sigaction before {};
    ::sigaction(number, nullptr, &before);
    if (before.sa_handler != SIG_IGN) ::sigaction(number, &action, nullptr);  // nohup ignores SIGHUP.
  }
}

void request_stop() { stopping = true; }
bool stop_requested() { return stopping; }

void throw_if_stopped() {
  if (stopping) throw Stopped();
}

bool sleep_unless_stopped(std::chrono::duration<double> time) {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  std::array<pollfd, 2> watched{{{.fd = wake_pipe[0], .events = POLLIN}, {.fd = STDOUT_FILENO}}};
  while (!stopping) {
    const double left = (time - std::chrono::duration<double>(Clock::now() - start)).count();
    if (left <= 0) return true;
    if (::poll(watched.data(), watched.size(), static_cast<int>(std::min(left, 3600.0) * 1000) + 1) <= 0)
      continue;
    if ((watched[1].revents & (POLLERR | POLLHUP)) != 0) return false;
    if (watched[1].revents != 0) watched[1].fd = -1;  // Not all systems can poll a terminal or a device.
  }
  return false;
}

}  // namespace om::parse
