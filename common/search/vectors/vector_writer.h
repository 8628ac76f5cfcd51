// Gives turns and memories their vectors: the writer's side of the cache in local/index/vectors/.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>

#include "common/base/util/diagnostics.h"
#include "common/search/vectors/vector_table.h"

namespace om::vectors {

struct Pace {
  std::chrono::milliseconds time{0};  // For the model. What is left waits for the next filling.
  bool may_use_network = false;       // To ask a server, or to fetch a model that this machine lacks.
  std::function<void(std::uint64_t waiting)> progress;
};

// Make it before anything that may delete the index. It keeps the files that are there mapped, and a document
// whose text is unchanged gets its vector back from them. So forgetting leaves nothing on the disk, and yet
// does not cost the model's work again.
class VectorWriter {
 public:
  // `config` and `diagnostics` must outlive it.
  VectorWriter(Store store, const Config& config, const embedding::Choice& choice, Diagnostics& diagnostics);

  // Memories first, then turns, the latest first. Holds the store's lock only to save, which it does every
  // few seconds. Returns at once if another process is filling. Throws Error, with all that was done saved.
  void fill(const Pace& pace);

 private:
  class Run;

  void open_model(const Pace& pace);

  Store store_;
  const Config* config_;
  embedding::Choice choice_;
  Diagnostics* diagnostics_;
  std::unique_ptr<embedding::Embedder> embedder_;
  std::optional<Calibration> frame_;
  Segments former_;
};

}  // namespace om::vectors
