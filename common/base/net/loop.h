// The event loop that runs all network I/O. Wraps Boost.Asio, so that callers need not include it.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "common/base/http/url.h"
#include "common/base/net/channel.h"

namespace om {

// Only post() and stop() may be called from other threads.
class Loop {
 public:
  using Task = std::function<void()>;
  // Destroying a timer cancels its task.
  using Timer = std::shared_ptr<void>;
  // Receives a channel, or the reason why there is none.
  using Connected = std::function<void(std::shared_ptr<Channel>, const std::string& failure)>;

  Loop();
  ~Loop();

  // Returns the bound address; with port 0 the system picks a port. Throws SystemError. If accepting a
  // connection fails, `accepted` gets the failure and listening continues. For a connection from another user
  // it gets both a channel and a failure.
  Address listen(const Address& address, Connected accepted);
  // Tries each address of the host, and starts the next attempt soon if one does not respond.
  void connect(const Address& address, Connected connected);

  // Runs `task` as soon as the current event has been handled.
  void defer(Task task);
  // Runs `task` on the loop's thread.
  void post(Task task);
  [[nodiscard]] Timer after(std::chrono::milliseconds delay, Task task);

  // Makes SIGINT, SIGTERM and SIGHUP call stop(). A second signal kills the process.
  void stop_on_signals();
  // kBatched delays events that arrive in a rapid burst by up to half a millisecond, which saves most of
  // their CPU time.
  enum class Wakeups { kImmediate, kBatched };
  // Runs until stop(), and then ends every channel with a failure.
  void run(Wakeups wakeups = Wakeups::kImmediate);
  void stop();

  struct State;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace om
