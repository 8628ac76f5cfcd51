// Reads files on several cores, and passes on the results in the order of the files.
#pragma once

#include <cstddef>
#include <functional>

#include "tools/om-parse/batch.h"

namespace om::parse {

struct Work {
  std::size_t jobs = 0;
  // On a worker thread. Delivering blocks while too much is waiting for the consumer, to bound memory.
  std::function<void(std::size_t job, const Deliver&)> produce;
  // On the calling thread: every batch of job 0, then of job 1, and so on.
  std::function<void(std::size_t job, Batch)> consume;
  // On the calling thread, several times a second while it has nothing to consume.
  std::function<void()> idle;
};

// If any of the functions throws, all work is stopped and this rethrows the exception.
void run_in_order(const Work& work);

}  // namespace om::parse
