#include "common/memory/dream/dream_trigger.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "common/base/os/files.h"
#include "common/memory/cortex/dream_cursor.h"
#include "common/search/index/turn_index.h"

namespace om::memory {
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

bool is_free(const Store& store, std::string_view lock) {
  return Lock::try_acquire(store.lock_file(lock)).has_value();
}

}  // namespace

WaitLimit configured_wait_limit(const Config& config, std::string_view key, WaitLimit otherwise) {
  const auto seconds = config.number(key);
  if (!seconds) return otherwise;
  if (!(*seconds >= 0 && *seconds <= 600)) config.refuse(key, "a number of seconds, up to 600");
  return std::chrono::duration_cast<WaitLimit>(std::chrono::duration<double>(*seconds));
}

bool await_lock(const Store& store, std::string_view name, WaitLimit wait_limit) {
  return await(Clock::now() + wait_limit, [&] { return is_free(store, name); });
}

DreamTrigger::DreamTrigger(Store store, const Config& config)
    : store_(std::move(store)), enabled_(config.flag("dream.on_demand").value_or(true)) {}

DreamTrigger::Position DreamTrigger::position() const {
  try {
    const auto turns = index::Table::open(store_.index() / "turns");
    return {turns.epoch(), turns.size(), processed_turn_count(store_, turns)};
  } catch (const index::Unusable&) {
    return {.stored = stamp_of(store_.hippocampus()) ? 1U : 0U};
  }
}

bool DreamTrigger::has_backlog(std::string_view apart_from) const {
  const Position at = position();
  if (at.processed == at.stored || apart_from.empty()) return at.processed != at.stored;
  try {
    const auto turns = index::Table::open(store_.index() / "turns");
    const std::vector<index::Doc> own = turns.visible_with(index::conversation_term(apart_from));
    for (auto doc = static_cast<index::Doc>(at.processed); doc < turns.size(); ++doc) {
      if (!turns.is_hidden(doc) && !std::ranges::binary_search(own, doc)) return true;
    }
    return false;
  } catch (const index::Unusable&) {
    return true;
  }
}

bool DreamTrigger::catch_up(WaitLimit wait_limit) {
  if (!enabled_) return true;
  const Clock::time_point deadline = Clock::now() + wait_limit;
  const auto await_own = [&] { return await(deadline, [this] { return has_ended(); }); };
  if (!await_own()) return false;
  const auto is_due = [this] {
    const Position at = position();
    return at.processed != at.stored && at != tried_;
  };
  try {
    if (!is_due()) return true;
    // Do not let dreams pile up behind a long dream or a stuck writer.
    const auto is_idle = [this] { return is_free(store_, "dream") && is_free(store_, "write"); };
    if (!await(std::min(deadline, Clock::now() + wait_limit / 3), is_idle)) return false;
    if (is_due()) start();
  } catch (const SystemError&) {
    return true;  // The store is read-only, or om-dream is missing.
  }
  return await_own();
}

void DreamTrigger::start() {
  tried_ = position();
  // Require an absolute path. A relative one could run a program from the working directory.
  const Path self = own_executable();
  if (!self.is_absolute()) return;
  // Pass --no-model, because a reader is waiting and a model may take minutes.
  dream_.emplace(
      process::start_detached({self.parent_path() / "om-dream", "--no-model", "--store", store_.root()}));
}

bool DreamTrigger::has_ended() { return !dream_ || dream_->has_ended(); }

void DreamTrigger::stop(WaitLimit wait_limit) {
  if (!await(Clock::now() + wait_limit, [this] { return has_ended(); })) dream_->kill();
}

}  // namespace om::memory
