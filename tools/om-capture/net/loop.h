// The event loop, on which all relaying happens. Asio stays behind this header.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "common/base/http/url.h"
#include "tools/om-capture/net/channel.h"

namespace om::capture {

// For one thread, but for stop().
class Loop {
 public:
  using Task = std::function<void()>;
  // Destroying it cancels the task.
  using Timer = std::shared_ptr<void>;
  // Gets a channel, or else why there is none.
  using Connected = std::function<void(std::shared_ptr<Channel>, const std::string& failure)>;

  Loop();
  ~Loop();

  // Returns the address that it bound, whose port is the system's choice if 0 was asked for. Throws
  // SystemError. A failure to accept is passed on, and accepting goes on. Another user's connection comes
  // with both a channel and a failure.
  Address listen(const Address& address, Connected accepted);
  // Tries each address of the host, without waiting long for one that is silent.
  void connect(const Address& address, Connected connected);

  // Runs `task` as soon as the event in hand is dealt with.
  void defer(Task task);
  [[nodiscard]] Timer after(std::chrono::milliseconds delay, Task task);

  // SIGINT, SIGTERM and SIGHUP then call stop(); a second one kills.
  void stop_on_signals();
  // Until stop(). Before it returns, every channel is ended with a failure.
  // A thrifty loop adds up to half a millisecond to events that come faster than that, and saves most of
  // their CPU time.
  enum class Pace { kEager, kThrifty };
  void run(Pace pace = Pace::kEager);
  void stop();

  struct State;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace om::capture
