// A mock chat service on loopback that a test drives step by step.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "tests/support/sandbox.h"
#include "tests/wire/cases.h"
#include "tools/om-capture/http/stream.h"
#include "tools/om-capture/net/tls.h"
#include "tools/om-capture/setup/authority.h"

namespace om::test {

enum class Protocol { kHttp2, kHttp1, kPlain };

// A complete request. Only the server's thread may use its stream.
struct Call {
  Head head;
  std::string body;  // For a WebSocket, the bytes received so far.
  std::shared_ptr<capture::Stream> stream;
  bool closed = false;
};

// Its certificate is issued by its own CA, whose file is root().
class Server {
 public:
  using CallPointer = std::shared_ptr<Call>;
  using Script = std::function<void(Loop&, const CallPointer&)>;

  // A `script` answers each request on the server's thread. Without one, requests wait for next().
  explicit Server(const std::string& host, Protocol protocol = Protocol::kHttp2, Script script = {});
  ~Server();

  std::string address() const { return address_.text(); }
  Path root() const;

  // The following methods throw if they have to wait for a minute.
  CallPointer next();
  // Runs `task` repeatedly on the server's thread until it returns true.
  void until(const std::function<bool()>& task);
  void run(const std::function<void()>& task);

  void start(const CallPointer& call, int status = 200, const Headers& headers = {});
  void send(const CallPointer& call, std::string_view bytes);
  void end(const CallPointer& call);
  // Answers the next request with the response of `given`, in small pieces.
  CallPointer replay(const WireCase& given);

 private:
  void receive(const std::shared_ptr<capture::Stream>& stream, Head head);
  void poll();

  Sandbox sandbox_;
  capture::Authority authority_{Store(sandbox_.store())};
  Script script_;
  std::deque<CallPointer> calls_;
  Loop loop_;
  capture::TlsServer tls_;
  Address address_;
  Loop::Timer poller_;
  std::mutex mutex_;
  std::condition_variable done_;
  const std::function<bool()>* task_ = nullptr;
  std::thread thread_;
};

}  // namespace om::test
