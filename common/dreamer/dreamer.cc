#include "common/dreamer/dreamer.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <thread>
#include <utility>

#include "common/base/strings.h"
#include "common/index/turn_index.h"
#include "common/os/files.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it.

namespace om {
namespace {

using Clock = std::chrono::steady_clock;

template <typename Test>
bool await(Clock::time_point deadline, Test is_done) {
  while (!is_done()) {
    if (Clock::now() >= deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

std::optional<index::Table> saved_table(const Store& store, std::string_view name) {
  try {
    return index::Table::open(store.index() / name);
  } catch (const index::Unusable&) {
    return std::nullopt;
  }
}

bool is_free(const Store& store, std::string_view lock) {
  return Lock::try_acquire(store.lock_file(lock)).has_value();
}

// Returns 0 if it cannot. An agent waits until all who hold a hook's pipes have gone, and may signal its
// process group, so the child has neither.
pid_t spawn_apart(std::vector<std::string> command) {
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t at = 0; at < command.size(); ++at) arguments[at] = command[at].data();
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  ::posix_spawn_file_actions_init(&files);
  ::posix_spawnattr_init(&attributes);
  for (const int stream : {0, 1, 2})
    ::posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  const int failure = ::posix_spawn(&child, arguments[0], &files, &attributes, arguments.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&files);
  return failure == 0 ? child : 0;
}

}  // namespace

Patience configured_patience(const Config& config, std::string_view key, Patience otherwise) {
  const auto seconds = config.number(key);
  if (!seconds) return otherwise;
  if (!(*seconds >= 0 && *seconds <= 600)) config.refuse(key, "a number of seconds, up to 600");
  return std::chrono::duration_cast<Patience>(std::chrono::duration<double>(*seconds));
}

bool await_lock(const Store& store, std::string_view name, Patience patience) {
  return await(Clock::now() + patience, [&] { return is_free(store, name); });
}

Dreamer::Dreamer(Store store, const Config& config)
    : store_(std::move(store)), enabled_(config.flag("dream.on_demand").value_or(true)) {}

Dreamer::Position Dreamer::position() const {
  const auto turns = saved_table(store_, "turns");
  if (!turns) return {.stored = stamp_of(store_.hippocampus()) ? 1U : 0U};
  Position position{turns->epoch(), turns->size()};
  // The bookmark of consolidate/claims.h, read without the rules that opening the claims would take.
  if (const auto claims = saved_table(store_, "claims")) {
    const json::Document state(claims->state());
    const auto number = [&](std::size_t at) {
      return parse_integer<std::uint64_t>(state.root()["bookmark"][at].numeral()).value_or(0);
    };
    if (number(0) == position.epoch) position.dreamt = std::min(number(1), position.stored);
  }
  return position;
}

bool Dreamer::has_backlog(std::string_view apart_from) const {
  const Position at = position();
  if (at.dreamt == at.stored || apart_from.empty()) return at.dreamt != at.stored;
  try {
    const auto turns = index::Table::open(store_.index() / "turns");
    const std::vector<index::Doc> own = turns.visible_with(index::conversation_term(apart_from));
    for (auto doc = static_cast<index::Doc>(at.dreamt); doc < turns.size(); ++doc) {
      if (!turns.is_hidden(doc) && !std::ranges::binary_search(own, doc)) return true;
    }
    return false;
  } catch (const index::Unusable&) {
    return true;
  }
}

bool Dreamer::catch_up(Patience patience) {
  if (!enabled_) return true;
  const Clock::time_point deadline = Clock::now() + patience;
  const auto await_own = [&] { return await(deadline, [this] { return has_ended(); }); };
  if (!await_own()) return false;
  const auto is_due = [this] {
    const Position at = position();
    return at.dreamt != at.stored && at != tried_;
  };
  try {
    if (!is_due()) return true;
    // Dreams must not queue up behind a long one, or behind a writer that hangs.
    const auto is_idle = [this] { return is_free(store_, "dream") && is_free(store_, "write"); };
    if (!await(std::min(deadline, Clock::now() + patience / 3), is_idle)) return false;
    if (is_due()) start();
  } catch (const SystemError&) {
    return true;  // Nobody can dream in a store that is read-only.
  }
  return await_own();
}

void Dreamer::start() {
  tried_ = position();
  // Never a bare name, which would run whatever the working directory holds.
  if (const Path self = own_executable(); self.is_absolute())
    dream_ = spawn_apart({self.parent_path() / "om-dream", "--store", store_.root()});
}

bool Dreamer::has_ended() {
  if (dream_ != 0 && ::waitpid(dream_, nullptr, WNOHANG) != 0) dream_ = 0;
  return dream_ == 0;
}

void Dreamer::stop(Patience patience) {
  if (await(Clock::now() + patience, [this] { return has_ended(); })) return;
  ::kill(dream_, SIGKILL);
  ::waitpid(std::exchange(dream_, 0), nullptr, 0);
}

}  // namespace om
