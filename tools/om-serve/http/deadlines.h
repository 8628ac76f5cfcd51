// Limits how long a whole request may take to arrive. An idle timeout cannot: a byte now and then defeats it.
#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <string>
#include <thread>

namespace om::serve {

// Safe to share between threads.
class Deadlines {
 public:
  enum class Awaited { kFirstLine, kRest };

  // A socket whose time runs out is shut down. If its request had begun, it is sent `farewell` first.
  Deadlines(std::chrono::milliseconds allowed, std::string farewell);
  ~Deadlines();

  // Starts the socket's time afresh. It must be stopped before it is closed.
  void start(int socket, Awaited awaited);
  // Returns false if it is too late.
  bool stop(int socket);

 private:
  using Clock = std::chrono::steady_clock;
  struct Wait {
    Clock::time_point end;
    Awaited awaited;
  };

  void watch();

  std::chrono::milliseconds allowed_;
  std::string farewell_;
  std::mutex mutex_;
  std::condition_variable closing_;
  bool closed_ = false;
  std::map<int, Wait> waits_;
  std::thread watcher_;
};

}  // namespace om::serve
