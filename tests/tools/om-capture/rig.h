// The real om-capture between the real curl and a Server.
#pragma once

#include <csignal>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/sandbox.h"
#include "tests/tools/om-capture/server.h"

namespace om::test {

using Words = std::vector<std::string>;

// Every host and port is redirected to the server, so no test can reach beyond loopback.
struct Rig {
  explicit Rig(const std::string& host, Protocol protocol = Protocol::kHttp2, Server::Script script = {})
      : server(host, protocol, std::move(script)) {}

  Words command(const Words& flags = {}) const;
  // Returns once the proxy listens.
  void start(const Words& flags = {}) { adopt(sandbox.start(command(flags))); }
  // The same with `rest` after the command in a shell, as in "| om-score".
  void start_in_shell(const std::string& rest);
  void adopt(Process process);
  // Only what was not read yet.
  Result stop(int signal = SIGTERM);

  Path certificate() const;
  std::string url(std::string_view path) const { return "http://" + address + std::string(path); }

  // Through the proxy, trusting its CA alone.
  Process curl(const Words& arguments) const;
  // Sends the request of `given`.
  Process ask(const WireCase& given, Words arguments = {}) const;
  // The same, answered by the server. Throws unless both bodies arrive unchanged.
  void chat(const WireCase& given, Words arguments = {});
  Turn next_turn();

  Sandbox sandbox;
  Server server;
  std::optional<Process> proxy;
  std::string address;
};

// Returns a folder, for PATH, of programs that only add their command line to the file "commands".
Path write_stand_ins(const Sandbox& sandbox, const Words& names);

}  // namespace om::test
