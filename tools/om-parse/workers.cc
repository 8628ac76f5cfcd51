#include "tools/om-parse/workers.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "common/base/util/limits.h"
#include "common/base/util/parallel.h"
#include "tools/om-parse/stop.h"

namespace om::parse {
namespace {

constexpr std::size_t kMostBytesAhead = 8 * kMiB;

class WorkerPool {
 public:
  explicit WorkerPool(const Work& work) : work_(work), results_(work.jobs) {}

  ~WorkerPool() {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    if (current_ < work_.jobs) request_stop();
    batch_taken_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  void run() {
    const std::size_t workers = std::min(threads_for(work_.jobs, 1), work_.jobs);
    while (threads_.size() < workers) threads_.emplace_back([this] { run_jobs(); });
    while (current_ < work_.jobs) {
      const std::size_t job = current_;
      Result result = take();
      if (result.batches.empty() && !result.done) work_.idle();
      for (Batch& batch : result.batches) work_.consume(job, std::move(batch));
      if (result.failure) std::rethrow_exception(result.failure);
    }
  }

 private:
  struct Result {
    std::vector<Batch> batches;
    bool done = false;
    std::exception_ptr failure;
  };

  void run_jobs() {
    std::unique_lock lock(mutex_);
    while (next_ < work_.jobs && !stopping_) {
      const std::size_t job = next_++;
      lock.unlock();
      std::exception_ptr failure;
      try {
        work_.produce(job, [&](Batch batch) { give(job, std::move(batch)); });
      } catch (...) {
        failure = std::current_exception();
      }
      lock.lock();
      results_[job].done = true;
      results_[job].failure = failure;
      if (job == current_) batch_added_.notify_one();
    }
  }

  void give(std::size_t job, Batch batch) {
    std::unique_lock lock(mutex_);
    // The job that the consumer is waiting for must never block, or all threads would deadlock.
    batch_taken_.wait(lock, [&] {
      return stopping_ || bytes_ < kMostBytesAhead || (job == current_ && results_[job].batches.empty());
    });
    if (stopping_) throw Stopped();
    bytes_ += batch.bytes;
    results_[job].batches.push_back(std::move(batch));
    if (job == current_) batch_added_.notify_one();
  }

  Result take() {
    std::unique_lock lock(mutex_);
    Result& waiting = results_[current_];
    batch_added_.wait_for(lock, std::chrono::milliseconds(100),
                          [&] { return waiting.done || !waiting.batches.empty(); });
    Result result = std::exchange(waiting, {});
    for (const Batch& batch : result.batches) bytes_ -= batch.bytes;
    if (result.done) ++current_;
    batch_taken_.notify_all();
    return result;
  }

  const Work& work_;
  std::vector<std::thread> threads_;
  std::mutex mutex_;  // Guards all below. Only the consumer changes current_.
  std::condition_variable batch_added_;
  std::condition_variable batch_taken_;
  std::vector<Result> results_;
  std::size_t next_ = 0;
  std::size_t current_ = 0;
  std::size_t bytes_ = 0;
  bool stopping_ = false;
};

}  // namespace

void run_in_order(const Work& work) { WorkerPool(work).run(); }

}  // namespace om::parse
