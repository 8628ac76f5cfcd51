// Holds data that a later exchange may need, such as a prompt that may be answered again.
#pragma once

#include <chrono>
#include <list>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "common/base/util/limits.h"

namespace om::wire {

// A map of bounded size. The oldest entries are evicted when the budget is exceeded, and every entry expires
// after kLifetime, so a proxy that runs for months does not grow.
template <typename Value>
class Recent {
 public:
  explicit Recent(std::size_t budget = 512 * kKiB) : budget_(budget) {}
  Recent(const Recent&) = delete;
  Recent& operator=(const Recent&) = delete;

  // `bytes` is the approximate size of `value`. The newest entry is kept even if it exceeds the budget.
  Value& put(std::string key, Value value, std::size_t bytes) {
    erase(key);
    bytes += key.size() + sizeof(Entry);
    while (!entries_.empty() && spent_ + bytes > budget_) erase(entries_.front().key);
    entries_.push_back({std::move(key), std::move(value), bytes, Clock::now() + kLifetime});
    index_.emplace(entries_.back().key, std::prev(entries_.end()));
    spent_ += bytes;
    return entries_.back().value;
  }

  // The result is valid until the next put() or erase(). An empty key is never found.
  Value* find(std::string_view key) {
    const auto found = index_.find(key);
    if (key.empty() || found == index_.end() || found->second->expiry < Clock::now()) return nullptr;
    return &found->second->value;
  }

  void erase(std::string_view key) {
    if (const auto node = index_.extract(key)) {
      spent_ -= node.mapped()->bytes;
      entries_.erase(node.mapped());
    }
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::hours kLifetime{12};

  struct Entry {
    std::string key;
    Value value;
    std::size_t bytes;
    Clock::time_point expiry;
  };

  std::size_t budget_;
  std::size_t spent_ = 0;
  std::list<Entry> entries_;  // Oldest first.
  std::unordered_map<std::string_view, typename std::list<Entry>::iterator> index_;
};

}  // namespace om::wire
