// A thread for all that the relay must never wait for: decoding, the disk, and stderr.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "common/base/util/limits.h"

namespace om::capture {

// Runs tasks in order, a batch at a time. Waking it for each event of a stream would cost more than decoding
// the event, so it lets work gather for a moment.
class Worker {
 public:
  using Task = std::function<void()>;

  // No task may throw.
  explicit Worker(Task after_each_batch);
  // Runs what is still queued.
  ~Worker();

  // The middle of a stream can wait a quarter of a second; what may end a turn should not.
  enum class Priority { kSoon, kLater };

  // `bytes` is what the task holds. Never waits.
  void post(Task task, std::size_t bytes = 0, Priority priority = Priority::kSoon);
  // So much is waiting that whatever can be dropped should be.
  bool is_swamped() const { return queued_bytes_ > kMaxQueuedBytes; }

 private:
  static constexpr std::size_t kMaxQueuedBytes = 128 * kMiB;

  void run();

  Task after_each_batch_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Task> tasks_;
  std::atomic<std::size_t> queued_bytes_ = 0;  // With those of the batch in hand.
  bool idle_ = false;
  bool hurried_ = false;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace om::capture
