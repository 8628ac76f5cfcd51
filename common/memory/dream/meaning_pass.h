// The embeddings' part of a dream: vectors for what is new, and an end to the sure twins and conflicts that
// they show. Each such end is a line in the journal, so devices without embeddings come to the same memories.
#pragma once

#include <optional>
#include <vector>

#include "common/memory/cortex/dreamlog.h"
#include "common/search/vectors/vector_writer.h"

namespace om::memory {

// Make it before the dream, which may sweep the vectors away, and run it after. It does nothing while
// embeddings are off, and whatever goes wrong with them is only a warning.
class MeaningPass {
 public:
  // `config` and `diagnostics` must outlive it.
  MeaningPass(Store store, const Config& config, Diagnostics& diagnostics);

  std::vector<Change> run(const vectors::FillOptions& pace);

  // For a dream that nobody waits for, and for one that somebody does.
  vectors::FillOptions leisurely() const;
  static vectors::FillOptions hasty() { return {.time = std::chrono::milliseconds(100)}; }

 private:
  void fill(const vectors::FillOptions& pace);
  bool journal_sure_pairs();

  Store store_;
  const Config* config_;
  Diagnostics* diagnostics_;
  std::optional<vectors::VectorWriter> vector_writer_;
  double seconds_ = 0;
};

}  // namespace om::memory
