// The part of a dream that uses embeddings. It computes vectors for new records, and supersedes memories that
// are certain duplicates or contradictions. Each result is journalled, so devices without embeddings get the
// same memories.
#pragma once

#include <optional>
#include <vector>

#include "common/memory/cortex/dreamlog.h"
#include "common/search/vectors/vector_writer.h"

namespace om::memory {

// Construct it before the dream, which may delete the vectors, and run it afterwards. It does nothing if
// embeddings are off, and reports embedding errors as warnings.
class EmbeddingPass {
 public:
  // `config` and `diagnostics` must outlive it.
  EmbeddingPass(Store store, const Config& config, Diagnostics& diagnostics);

  std::vector<Change> run(const vectors::FillOptions& limits);

  // Whether the last run() left records without vectors for lack of time.
  bool has_backlog() const { return has_backlog_; }

  // The limits for a dream in a script or on the schedule, for one on a terminal, and for one that a reader
  // is waiting for.
  vectors::FillOptions background_limits() const;
  vectors::FillOptions terminal_limits() const;
  static vectors::FillOptions foreground_limits() { return {.time = std::chrono::milliseconds(100)}; }

 private:
  vectors::FillResult fill(const vectors::FillOptions& limits);
  bool journal_certain_pairs();

  Store store_;
  const Config* config_;
  Diagnostics* diagnostics_;
  std::optional<vectors::VectorWriter> vector_writer_;
  double seconds_ = 0;
  bool has_filler_ = false;
  bool has_backlog_ = false;
};

}  // namespace om::memory
