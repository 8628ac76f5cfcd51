// A plain HTTP server on loopback that gives scripted replies and records the requests.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "common/base/os/file.h"

namespace om::test {

// Handles one request at a time, on its own thread.
class ScriptedServer {
 public:
  struct Request {
    std::string method;
    std::string path;
    std::map<std::string, std::string> headers;  // Names in lower case.
    std::string body;
    std::chrono::steady_clock::time_point time;
  };

  struct Reply {
    int status = 200;
    std::string body;
    std::vector<std::string> headers;  // Each as "Name: value".
    bool cut = false;                  // The connection ends half-way through the body.
    bool held = false;                 // Nothing is sent until release(), or until the client hangs up.
  };

  // Runs on the server's thread, so it must not use Catch2's assertions.
  using Script = std::function<Reply(const Request&)>;

  explicit ScriptedServer(Script script);
  // Sends these replies in order, and then repeats the last one.
  explicit ScriptedServer(std::vector<Reply> replies);
  ~ScriptedServer();

  // "http://127.0.0.1:PORT"
  const std::string& url() const { return url_; }
  std::vector<Request> requests() const;
  // Waits until `count` requests have arrived. Throws after a minute.
  void await(std::size_t count) const;
  void release() { released_ = true; }

 private:
  void serve(File client);

  Script script_;
  File listener_;
  std::string url_;
  mutable std::mutex mutex_;
  std::vector<Request> requests_;
  std::atomic<bool> released_ = false;
  std::atomic<bool> stopped_ = false;
  std::thread thread_;
};

}  // namespace om::test
