#include "common/capture/worker.h"

#include <utility>

namespace om::capture {
namespace {

constexpr std::chrono::milliseconds kGatheringTime{25};
constexpr std::chrono::milliseconds kLongestWait{250};
constexpr std::size_t kBatchBytes = 256 * kKiB;  // With this much queued, the worker wakes at once.
constexpr std::size_t kTaskOverhead = 128;

}  // namespace

Worker::Worker(Task after_each_batch)
    : after_each_batch_(std::move(after_each_batch)), thread_([this] { run(); }) {}

Worker::~Worker() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void Worker::post(Task task, std::size_t bytes, Priority priority) {
  bytes += kTaskOverhead;
  std::unique_lock lock(mutex_);
  tasks_.push_back(std::move(task));
  const std::size_t before = queued_bytes_.fetch_add(bytes);
  const bool hurries = priority == Priority::kSoon && !std::exchange(hurried_, true);
  const bool wakes =
      std::exchange(idle_, false) || hurries || (before < kBatchBytes && before + bytes >= kBatchBytes);
  lock.unlock();
  if (wakes) changed_.notify_one();
}

void Worker::run() {
  std::vector<Task> batch;
  std::unique_lock lock(mutex_);
  while (!stopping_ || !tasks_.empty()) {
    idle_ = tasks_.empty();
    changed_.wait(lock, [this] { return stopping_ || !tasks_.empty(); });
    const auto is_due = [this] { return stopping_ || queued_bytes_ >= kBatchBytes; };
    changed_.wait_for(lock, kLongestWait, [&] { return hurried_ || is_due(); });
    if (hurried_) changed_.wait_for(lock, kGatheringTime, is_due);
    hurried_ = false;
    batch.swap(tasks_);
    const std::size_t bytes = queued_bytes_;
    lock.unlock();
    for (Task& task : batch) std::exchange(task, nullptr)();
    batch.clear();
    after_each_batch_();
    lock.lock();
    queued_bytes_ -= bytes;
  }
}

}  // namespace om::capture
