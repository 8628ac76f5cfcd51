#include "common/search/vectors/lazy_reranker.h"

#include <utility>

namespace om::vectors {

void LazyReranker::open() {
  const std::optional<Stamp> stamp = stamp_of(embedding::reranker_path(store_));
  if (std::exchange(opened_, stamp) != stamp) model_ = embedding::open_reranker(store_);
}

void LazyReranker::give_up(Problem problem) {
  model_.reset();
  problem.cause += "; searching without the reranker";
  problem.remedy = "run om-init --embeddings --yes";
  diagnostics_->warning(problem);
}

}  // namespace om::vectors
