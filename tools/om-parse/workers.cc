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

class Crew {
 public:
  explicit Crew(const Work& work) : work_(work), results_(work.jobs) {}

  ~Crew() {
    {
      const std::lock_guard lock(mutex_);
      dismissed_ = true;
    }
    if (current_ < work_.jobs) request_stop();
    taken_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  void run() {
    const std::size_t workers = std::min(threads_for(work_.jobs, 1), work_.jobs);
    while (threads_.size() < workers) threads_.emplace_back([this] { labour(); });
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

  void labour() {
    std::unique_lock lock(mutex_);
    while (next_ < work_.jobs && !dismissed_) {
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
      if (job == current_) given_.notify_one();
    }
  }

  void give(std::size_t job, Batch batch) {
    std::unique_lock lock(mutex_);
    // The job that the consumer waits for may always go on, or nobody would.
    taken_.wait(lock, [&] {
      return dismissed_ || bytes_ < kMostBytesAhead || (job == current_ && results_[job].batches.empty());
    });
    if (dismissed_) throw Stopped();
    bytes_ += batch.bytes;
    results_[job].batches.push_back(std::move(batch));
    if (job == current_) given_.notify_one();
  }

  Result take() {
    std::unique_lock lock(mutex_);
    Result& waiting = results_[current_];
    given_.wait_for(lock, std::chrono::milliseconds(100),
                    [&] { return waiting.done || !waiting.batches.empty(); });
    Result result = std::exchange(waiting, {});
    for (const Batch& batch : result.batches) bytes_ -= batch.bytes;
    if (result.done) ++current_;
    taken_.notify_all();
    return result;
  }

  const Work& work_;
  std::vector<std::thread> threads_;
  std::mutex mutex_;  // Guards all below. Only the consumer changes current_.
  std::condition_variable given_;
  std::condition_variable taken_;
  std::vector<Result> results_;
  std::size_t next_ = 0;
  std::size_t current_ = 0;
  std::size_t bytes_ = 0;
  bool dismissed_ = false;
};

}  // namespace

void run_in_order(const Work& work) { Crew(work).run(); }

}  // namespace om::parse
