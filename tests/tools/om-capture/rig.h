// Runs the real om-capture between the real curl and a test Server.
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
  // Returns when the proxy is listening.
  void start(const Words& flags = {}) { adopt(sandbox.start(command(flags))); }
  // Like start(), but in a shell with `rest` after the command, such as "| om-score".
  void start_in_shell(const std::string& rest);
  void adopt(Process process);
  // The result has only the output that was not read yet.
  Result stop(int signal = SIGTERM);

  Path certificate() const;
  std::string url(std::string_view path) const { return "http://" + address + std::string(path); }

  // Runs curl through the proxy, trusting only its CA.
  Process curl(const Words& arguments) const;
  // Sends the request of `given`.
  Process ask(const WireCase& given, Words arguments = {}) const;
  // Like ask(), and has the server answer. Throws unless both bodies arrive unchanged.
  void chat(const WireCase& given, Words arguments = {});
  Turn next_turn();

  Sandbox sandbox;
  Server server;
  std::optional<Process> proxy;
  std::string address;
};

// Returns a folder for PATH with stub programs, which only append their command line to the file "commands".
Path write_stand_ins(const Sandbox& sandbox, const Words& names);

}  // namespace om::test
