#include "tools/om-serve/http/deadlines.h"

#include <sys/socket.h>

#include <algorithm>

namespace om::serve {

Deadlines::Deadlines(std::chrono::milliseconds allowed, std::string farewell)
    : allowed_(allowed), farewell_(std::move(farewell)), watcher_(&Deadlines::watch, this) {}

Deadlines::~Deadlines() {
  {
    const std::lock_guard lock(mutex_);
    closed_ = true;
  }
  closing_.notify_one();
  watcher_.join();
}

void Deadlines::start(int socket, Awaited awaited) {
  const std::lock_guard lock(mutex_);
  waits_[socket] = {Clock::now() + allowed_, awaited};
}

bool Deadlines::stop(int socket) {
  const std::lock_guard lock(mutex_);
  return waits_.erase(socket) != 0;
}

// All waits are equally long, so one that starts during a sleep ends after it, and start() need wake no one.
void Deadlines::watch() {
  std::unique_lock lock(mutex_);
  while (!closed_) {
    const Clock::time_point present = Clock::now();
    Clock::time_point next = present + allowed_;
    for (auto each = waits_.begin(); each != waits_.end();) {
      const auto [socket, wait] = *each;
      if (wait.end > present) {
        next = std::min(next, wait.end);
        ++each;
        continue;
      }
      if (wait.awaited == Awaited::kRest) ::send(socket, farewell_.data(), farewell_.size(), MSG_DONTWAIT);
      ::shutdown(socket, SHUT_RDWR);
      each = waits_.erase(each);
    }
    closing_.wait_until(lock, next);
  }
}

}  // namespace om::serve
