#include "common/setup/command.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include "common/base/limits.h"
#include "common/base/strings.h"
#include "common/base/utf8.h"
#include "common/os/file.h"

namespace om::setup {
namespace {

constexpr int kPatienceMilliseconds = 60'000;

struct Pipe {
  std::optional<File> read_end;
  std::optional<File> write_end;

  Pipe() {
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0) throw SystemError("a pipe", "create");
    for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
    read_end = File::adopt(ends[0], "a pipe");
    write_end = File::adopt(ends[1], "a pipe");
  }
};

std::vector<char*> null_terminated(Words& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

Words environment_with(Words variables) {
  const std::size_t own = variables.size();
  for (std::string& inherited : all_variables()) {
    const std::string name = inherited.substr(0, inherited.find('=') + 1);
    const auto replaces = [&](const std::string& variable) { return variable.starts_with(name); };
    if (std::none_of(variables.data(), variables.data() + own, replaces))
      variables.push_back(std::move(inherited));
  }
  return variables;
}

// Is killed if no one has waited for it.
class Child {
 public:
  // `streams` become its descriptors 0, 1 and 2.
  Child(Words words, Words variables, const std::array<int, 3>& streams) {
    const auto program = contains(words.front(), "/") ? Path(words.front()) : find_program(words.front());
    if (!program)
      throw Error(fmt::format("there is no {} command", words.front()), "install it, or add it to PATH");

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int target = 0; const int stream : streams) {
      if (stream != target) posix_spawn_file_actions_adddup2(&actions, stream, target);
      ++target;
    }
    // Our tools ignore SIGPIPE, which a child would inherit.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t restored;
    sigemptyset(&restored);
    sigaddset(&restored, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    const int failure = ::posix_spawn(&id_, program->c_str(), &actions, &attributes,
                                      null_terminated(words).data(), null_terminated(variables).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) throw SystemError(*program, "run", failure);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (id_ == 0) return;
    ::kill(id_, SIGKILL);
    wait();
  }

  int wait() {
    int status = 0;
    while (::waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
    id_ = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }

 private:
  pid_t id_ = 0;
};

// Closes the pipe at its end.
std::string_view drain(std::optional<File>& pipe, std::string& buffer) {
  const std::size_t size = pipe->read_some(buffer.data(), buffer.size());
  if (size == 0) pipe.reset();
  return {buffer.data(), size};
}

// Closes the pipe when all is written, or the reader has gone.
void feed(std::optional<File>& pipe, std::string_view& input) {
  const ssize_t size = ::write(pipe->descriptor(), input.data(), input.size());
  if (size > 0) input.remove_prefix(static_cast<std::size_t>(size));
  if (input.empty() || (size < 0 && errno != EAGAIN && errno != EINTR)) pipe.reset();
}

}  // namespace

bool is_executable(const Path& path) {
  std::error_code ignored;
  return ::access(path.c_str(), X_OK) == 0 && !std::filesystem::is_directory(path, ignored);
}

std::optional<Path> find_program(std::string_view name) {
  const std::string folders = environment("PATH").value_or("");
  for (const std::string_view folder : split(folders, ':')) {
    if (Path path = Path(folder) / name; !folder.empty() && is_executable(path)) return path;
  }
  return std::nullopt;
}

Ended run(const Command& command) {
  Pipe in;
  Pipe out;
  Pipe err;
  Words variables = command.variables;
  variables.emplace_back("LC_ALL=C");
  Child child(command.words, environment_with(std::move(variables)),
              {in.read_end->descriptor(), out.write_end->descriptor(), err.write_end->descriptor()});
  for (auto* theirs : {&in.read_end, &out.write_end, &err.write_end}) theirs->reset();
  ::fcntl(in.write_end->descriptor(), F_SETFL, O_NONBLOCK);

  Ended ended;
  std::string_view input = command.input;
  std::string buffer(64 * kKiB, '\0');
  const auto watch = [](const std::optional<File>& pipe, short events) {
    return pollfd{.fd = pipe ? pipe->descriptor() : -1, .events = events};
  };
  while (out.read_end || err.read_end || in.write_end) {
    std::array watched{watch(in.write_end, POLLOUT), watch(out.read_end, POLLIN),
                       watch(err.read_end, POLLIN)};
    if (::poll(watched.data(), watched.size(), kPatienceMilliseconds) == 0) {
      throw Error(shell_line(command.words) + " does not answer", "run it by hand to see what it waits for");
    }
    if (watched[0].revents != 0) feed(in.write_end, input);
    if (watched[1].revents != 0) {
      const std::string_view piece = drain(out.read_end, buffer);
      command.take_output ? command.take_output(piece) : void(ended.out += piece);
    }
    if (watched[2].revents != 0) ended.err += drain(err.read_end, buffer);
  }
  ended.status = child.wait();
  return ended;
}

std::string run_or_throw(const Command& command) {
  Ended ended = run(command);
  if (ended.ok()) return std::move(ended.out);
  const std::string said = abbreviate(squeeze(ended.err.empty() ? ended.out : ended.err), 300);
  throw Error(fmt::format("{} failed: {}", shell_line(command.words),
                          said.empty() ? fmt::format("status {}", ended.status) : said),
              "mend what it reports, and try again");
}

bool run_attended(const Words& words) {
  return Child(words, all_variables(), {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}).wait() == 0;
}

}  // namespace om::setup
