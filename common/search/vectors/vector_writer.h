// Computes the vectors of turns and memories, and writes them to the cache in local/index/vectors/.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>

#include "common/base/util/diagnostics.h"
#include "common/search/vectors/vector_table.h"

namespace om::vectors {

struct FillOptions {
  std::chrono::milliseconds time{0};  // The time limit for embedding. The rest waits for the next fill().
  bool may_use_network = false;       // To call a server, or to download a missing model.
  std::function<void(std::uint64_t waiting)> progress;
};

// Construct this before any step that may delete the index. It keeps the existing cache files mapped, and
// reuses their vectors for documents whose text is unchanged. That way forgetting can delete the whole cache
// from disk without everything being embedded again.
class VectorWriter {
 public:
  // `config` and `diagnostics` must outlive this object.
  VectorWriter(Store store, const Config& config, const embedding::Choice& choice, Diagnostics& diagnostics);

  // Embeds memories and then turns, latest first. Saves every few seconds, and holds the store's lock only
  // while it saves. Returns at once if another process is filling the cache. On failure it saves its work and
  // throws Error.
  void fill(const FillOptions& options);

 private:
  class Run;

  void open_model(const FillOptions& options);

  Store store_;
  const Config* config_;
  embedding::Choice choice_;
  Diagnostics* diagnostics_;
  std::unique_ptr<embedding::Embedder> embedder_;
  std::optional<Calibration> calibration_;
  Segments former_;
};

}  // namespace om::vectors
