#include "common/base/os/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "common/base/os/file.h"
#include "common/base/util/limits.h"
#include "common/base/util/shell.h"
#include "common/base/util/strings.h"

namespace om::process {
namespace {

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

// Reads what is available, and closes the pipe at the end of the input.
std::string_view drain(std::optional<File>& pipe, std::string& buffer) {
  const std::size_t size = pipe->read_some(buffer.data(), buffer.size());
  if (size == 0) pipe.reset();
  return {buffer.data(), size};
}

// Writes what fits, and closes the pipe when all is written or the reader has closed its end.
void feed(std::optional<File>& pipe, std::string_view& input) {
  const ssize_t size = ::write(pipe->descriptor(), input.data(), input.size());
  if (size > 0) input.remove_prefix(static_cast<std::size_t>(size));
  if (input.empty() || (size < 0 && errno != EAGAIN && errno != EINTR)) pipe.reset();
}

Ended communicate(const Command& command, Child& child, std::optional<File>& in, std::optional<File>& out,
                  std::optional<File>& err) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  Clock::time_point last_activity = start;
  Ended ended;
  std::string_view input = command.input;
  std::string buffer(64 * kKiB, '\0');
  const auto watch = [](const std::optional<File>& pipe, short events) {
    return pollfd{.fd = pipe ? pipe->descriptor() : -1, .events = events};
  };
  for (;;) {
    // Wait for the child and not for the pipes, which a process that it started may keep open indefinitely.
    const bool is_over = child.has_ended();
    std::array watched{watch(in, POLLOUT), watch(out, POLLIN), watch(err, POLLIN)};
    const int ready = ::poll(watched.data(), watched.size(), is_over ? 0 : out || err ? 100 : 1);
    if (ready == 0 && is_over) break;
    if (ready > 0) last_activity = Clock::now();
    if (Clock::now() - last_activity > command.longest_silence ||
        (command.longest_run && Clock::now() - start > *command.longest_run))
      throw TimedOut(shell_line(command.words) + " does not answer",
                     "run it by hand to see what it waits for");

    if (watched[0].revents != 0) feed(in, input);
    if (watched[1].revents != 0) {
      const std::string_view piece = drain(out, buffer);
      command.take_output ? command.take_output(piece) : void(ended.out += piece);
    }
    if (watched[2].revents != 0) ended.err += drain(err, buffer);
    if (ended.out.size() + ended.err.size() > kMaxRecordBytes)
      throw Error(fmt::format("the command printed more than the limit of {} MiB", kMaxRecordBytes / kMiB));
  }
  ended.status = child.wait();
  return ended;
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

Child::Child(Words words, Words variables, const std::array<int, 3>& streams, Group group) : group_(group) {
  const auto program = contains(words.front(), "/") ? Path(words.front()) : find_program(words.front());
  if (!program)
    throw Error(fmt::format("there is no {} command", words.front()), "install it, or add it to PATH");
  variables = environment_with(std::move(variables));

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int target = 0; const int stream : streams) {
    if (stream != target) posix_spawn_file_actions_adddup2(&actions, stream, target);
    ++target;
  }
  // The tools ignore SIGPIPE, and a child would inherit that.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t restored;
  sigemptyset(&restored);
  sigaddset(&restored, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &restored);
  posix_spawnattr_setflags(
      &attributes,
      static_cast<short>(POSIX_SPAWN_SETSIGDEF | (group == Group::kOwn ? POSIX_SPAWN_SETPGROUP : 0)));

  const int failure = ::posix_spawn(&id_, program->c_str(), &actions, &attributes,
                                    null_terminated(words).data(), null_terminated(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw SystemError(*program, "run", failure);
}

void Child::reap(int options) {
  if (status_) return;
  int status = 0;
  pid_t found = 0;
  while ((found = ::waitpid(id_, &status, options)) < 0 && errno == EINTR) continue;
  if (found != 0) status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool Child::has_ended() {
  reap(WNOHANG);
  return status_.has_value();
}

int Child::wait() {
  reap(0);
  return *status_;
}

void Child::kill() {
  if (status_) return;  // Its process id may have been reused.
  ::kill(group_ == Group::kOwn ? -id_ : id_, SIGKILL);
  wait();
}

Child start_detached(const Words& words) {
  // Our caller may have passed us more than three descriptors, and may be waiting for them to close.
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/dev/fd", ignored)) {
    const int descriptor = parse_integer<int>(entry.path().filename().native()).value_or(0);
    if (descriptor > STDERR_FILENO) ::fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  }
  const File nothing("/dev/null", O_RDWR);
  return {words, {}, {nothing.descriptor(), nothing.descriptor(), nothing.descriptor()}, Group::kOwn};
}

void run_detached_pipeline(const Words& first, const Words& second, std::chrono::milliseconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  const File nothing("/dev/null", O_RDWR);
  const int null = nothing.descriptor();
  Pipe pipe;
  Child writer(first, {}, {null, pipe.write_end->descriptor(), null}, Group::kOwn);
  pipe.write_end.reset();

  pollfd output{.fd = pipe.read_end->descriptor(), .events = POLLIN};
  int waiting = 0;
  if (::poll(&output, 1, static_cast<int>(limit.count())) > 0 &&
      ::ioctl(output.fd, FIONREAD, &waiting) == 0 && waiting == 0) {
    writer.wait();
    return;
  }
  Child reader(second, {}, {output.fd, null, null}, Group::kOwn);
  pipe.read_end.reset();
  while (!(writer.has_ended() && reader.has_ended()) && std::chrono::steady_clock::now() < deadline)
    ::poll(nullptr, 0, 1);
}

bool run_attended(const Words& words) {
  return Child(words, {}, {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}, Group::kOurs).wait() == 0;
}

Ended run_to_end(const Command& command) {
  Pipe in;
  Pipe out;
  Pipe err;
  Child child(command.words, command.variables,
              {in.read_end->descriptor(), out.write_end->descriptor(), err.write_end->descriptor()},
              command.group);
  for (auto* theirs : {&in.read_end, &out.write_end, &err.write_end}) theirs->reset();
  ::fcntl(in.write_end->descriptor(), F_SETFL, O_NONBLOCK);
  try {
    return communicate(command, child, in.write_end, out.read_end, err.read_end);
  } catch (...) {
    child.kill();
    throw;
  }
}

}  // namespace om::process
