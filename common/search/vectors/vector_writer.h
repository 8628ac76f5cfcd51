// Computes the vectors of turns and memories, and writes them to the cache in local/index/vectors/.
#pragma once

#include <chrono>
#include <exception>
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
  bool waits = false;                 // Whether `time` may be spent waiting for another writer.
  std::function<void(std::uint64_t waiting)> progress;
};

// Of the results for two tables, the later one in this list counts.
enum class FillResult {
  kIdle,        // No record was waiting, or there is no model to embed them with.
  kFinished,    // Records were waiting, and now have their vectors.
  kUnfinished,  // The time ran out.
  kBusy,        // Another process is writing vectors.
};

inline bool leaves_work(FillResult result) {
  return result == FillResult::kUnfinished || result == FillResult::kBusy;
}

// Construct this before any step that may delete the index. It keeps the existing cache files mapped, and
// reuses their vectors for documents whose text is unchanged. That way forgetting can delete the whole cache
// from disk without everything being embedded again.
class VectorWriter {
 public:
  // `config` and `diagnostics` must outlive this object.
  VectorWriter(Store store, const Config& config, const embedding::Choice& choice, Diagnostics& diagnostics);

  // Embeds memories and then turns, newest first. Saves every few seconds, and holds the store's lock only
  // while it saves. Saves nothing that it read before something was forgotten. On failure it saves its work
  // and throws Error.
  FillResult fill(const FillOptions& options);

 private:
  class Run;

  void open_model(const FillOptions& options);
  void create_cache() const;
  void require_cache() const;
  void attempt(const std::function<void()>& work);
  FillResult fill_tables(const FillOptions& options, std::chrono::steady_clock::time_point deadline);

  Store store_;
  const Config* config_;
  embedding::Choice choice_;
  Diagnostics* diagnostics_;
  std::unique_ptr<embedding::Embedder> embedder_;
  std::optional<Calibration> calibration_;
  Segments former_;
  std::exception_ptr failure_;  // The first one of this fill().
};

}  // namespace om::vectors
