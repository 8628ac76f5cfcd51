// The entry point for all searches of the store. It never waits for a writer. If the index is stale or
// damaged, it repairs it: on disk if the store is unlocked and writable, otherwise in memory.
#pragma once

#include <algorithm>
#include <optional>

#include "common/base/util/diagnostics.h"
#include "common/search/query/search_context.h"
#include "common/search/vectors/vector_search.h"
#include "common/store/config/config.h"

namespace om::search {

// Not thread-safe. It can be reused: each read() sees everything that writers have acknowledged by then.
class Recall {
 public:
  // `config` and `diagnostics` must outlive this object.
  Recall(Store store, const Config& config, Diagnostics& diagnostics)
      : store_(std::move(store)),
        config_(&config),
        diagnostics_(&diagnostics),
        vector_search_(store_, config, diagnostics) {}

  // Returns `work(context)`. If the index turns out to be stale or damaged, `work` is called again from the
  // start. Fading is computed as of `as_of`.
  template <typename Work>
  auto read(Work work, Time as_of = Time::max()) {
    return index::retry_until_usable(index::RefreshMode::kAsSaved, [&](index::RefreshMode mode) {
      open(mode);
      const Time today = now();
      const Fading fading(store_, *config_, std::min(as_of, today));
      const Excluded excluded(exclusions(), turns_->table());
      return work(SearchContext{*turns_, *memories_, fading, today, vector_search_, excluded});
    });
  }

  const Store& store() const { return store_; }

 private:
  void open(index::RefreshMode least);
  // Reads the config file again, so that a server applies new exclusions without a restart.
  Exclusions exclusions();

  Store store_;
  const Config* config_;
  Diagnostics* diagnostics_;
  vectors::VectorSearch vector_search_;
  std::optional<index::TurnIndex> turns_;
  std::optional<index::MemoryIndex> memories_;
  bool has_warned_ = false;
};

}  // namespace om::search
