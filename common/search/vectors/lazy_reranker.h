// The store's reranker, opened when a search first needs it and kept until its file changes.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/base/os/files.h"
#include "common/base/util/diagnostics.h"
#include "common/search/embedding/reranker.h"

namespace om::vectors {

// Not thread-safe. Construction is cheap. If the model fails, that is reported once, as a warning.
class LazyReranker {
 public:
  // `diagnostics` must outlive this object.
  LazyReranker(Store store, Diagnostics& diagnostics)
      : store_(std::move(store)), diagnostics_(&diagnostics) {}

  // Calls `work` with the model. Returns false if there is none, or it fails.
  template <typename Work>
  bool use(Work work) try {
    open();
    if (model_) work(*model_);
    return model_ != nullptr;
  } catch (const Error& error) {
    give_up(error.problem());
    return false;
  }

 private:
  void open();
  void give_up(Problem problem);

  Store store_;
  Diagnostics* diagnostics_;
  std::optional<Stamp> opened_;
  std::unique_ptr<embedding::Reranker> model_;
};

}  // namespace om::vectors
