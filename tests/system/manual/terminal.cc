#include "tests/system/manual/terminal.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#if __has_include(<pty.h>)
#include <pty.h>
#else
#include <util.h>
#endif

#include <array>
#include <csignal>
#include <vector>

namespace om::test {
namespace {

constexpr int kPatienceMilliseconds = 60'000;

std::string_view answer_to(std::string_view screen) {
  if (screen.ends_with("Go ahead? [y/N] ") || screen.ends_with("[N]o: ")) return "y\n";
  return screen.ends_with("[y/N] ") ? "n\n" : "";
}

}  // namespace

Result run_on_terminal(const Sandbox& sandbox, const std::string& script) {
  const std::string bash = find_program("bash").value_or("/bin/bash");
  std::vector<std::string> variables;
  for (const auto& [name, value] : sandbox.environment)
    variables.emplace_back(name).append("=").append(value);
  std::vector<char*> envp;
  envp.reserve(variables.size() + 1);
  for (std::string& variable : variables) envp.push_back(variable.data());
  envp.push_back(nullptr);

  int descriptor = -1;
  winsize size{.ws_row = 24, .ws_col = 80};
  const pid_t shell = ::forkpty(&descriptor, nullptr, nullptr, &size);
  if (shell < 0) throw SystemError("a terminal", "open");
  if (shell == 0) {
    if (::chdir(sandbox.home().c_str()) == 0)
      ::execle(bash.c_str(), "bash", "-e", "-o", "pipefail", "-c", script.c_str(), nullptr, envp.data());
    ::_exit(127);
  }

  File terminal = File::adopt(descriptor, "terminal");
  Result result;
  std::array<char, 4096> buffer{};
  for (pollfd readable{.fd = descriptor, .events = POLLIN};;) {
    if (::poll(&readable, 1, kPatienceMilliseconds) == 0) {
      ::kill(-shell, SIGKILL);
      result.out += "\n[Killed: it is waiting for input, or runs until it is stopped.]";
      break;
    }
    // Once the shell has exited, this fails on Linux and returns 0 elsewhere.
    const ssize_t count = ::read(descriptor, buffer.data(), buffer.size());
    if (count <= 0) break;
    result.out.append(buffer.data(), static_cast<std::size_t>(count));
    terminal.write(answer_to(result.out));
  }
  int status = 0;
  ::waitpid(shell, &status, 0);
  result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return result;
}

}  // namespace om::test
