// A thread for the work that must not hold up other traffic: decoding, and writing to the disk and stderr.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "common/base/util/limits.h"

namespace om::capture {

// Runs tasks in order, in batches. Waking the thread for each event of a stream would cost more than decoding
// the event, so it waits briefly for more tasks.
class Worker {
 public:
  using Task = std::function<void()>;

  // No task may throw.
  explicit Worker(Task after_each_batch);
  // Runs the tasks that are still queued.
  ~Worker();

  // kLater may wait a quarter of a second, which suits the middle of a stream. Use kSoon for what may end a
  // turn.
  enum class Priority { kSoon, kLater };

  // `bytes` is the size of the data that the task holds. Never blocks.
  void post(Task task, std::size_t bytes = 0, Priority priority = Priority::kSoon);
  // Whether the queue is so large that callers should drop optional work.
  bool is_overloaded() const { return queued_bytes_ > kMaxQueuedBytes; }

 private:
  static constexpr std::size_t kMaxQueuedBytes = 128 * kMiB;

  void run();

  Task after_each_batch_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Task> tasks_;
  std::atomic<std::size_t> queued_bytes_ = 0;  // Includes the batch that is running.
  bool idle_ = false;
  bool hurried_ = false;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace om::capture
