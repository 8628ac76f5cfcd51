// How near each turn and memory is to a query in meaning: the reader's side of the cache of vectors.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/search/vectors/vector_table.h"

namespace om::vectors {

// One query against the turns, or the memories. For one thread.
class Nearness {
 public:
  Nearness(VectorTable shelf, const Vector& query, const Calibration& frame, Doc size);

  struct Measure {
    double likeness;  // Against unrelated texts; see frame.h.
    double standing;  // Against the rest of the table, in standard deviations.
  };

  // Nothing for a document that has no vector yet.
  std::optional<Measure> of(Doc doc);
  std::vector<Near> nearest(std::size_t count, const std::function<bool(Doc)>& allows) {
    return shelf_.nearest(probe_, count, allows);
  }

 private:
  VectorTable shelf_;
  Probe probe_;
  double spread_;
  double mean_ = 0;
  double deviation_ = 0;
};

// For one thread. It may be kept. Making one costs nothing, and while embeddings are off so does using it.
class VectorSearch {
 public:
  // `config` and `diagnostics` must outlive it.
  VectorSearch(Store store, const Config& config, Diagnostics& diagnostics)
      : store_(std::move(store)), config_(&config), diagnostics_(&diagnostics) {}

  bool is_on() const;
  // A server gets no longer than this, whatever the config allows it.
  void hurry(std::chrono::milliseconds most) { most_wait_ = most; }

  // For each of `tables`, how near its documents are to the `wordings` of one query taken together. The
  // latest few that have no vector yet are embedded on the way. Empty if embeddings are off or fail, which is
  // only a warning.
  std::vector<Nearness> compare(const std::vector<std::string>& wordings,
                                const std::vector<Documents>& tables);

  // What the cache has, without asking the model. Nothing if embeddings are off, or it has nothing.
  std::optional<VectorTable> shelf(const Documents& documents) const;

 private:
  std::vector<Nearness> compare(const Calibration& frame, const std::vector<std::string>& wordings,
                                const std::vector<Documents>& tables);
  void embed(const Calibration& frame, std::vector<std::string> texts);
  Vector centred(const Calibration& frame, const std::vector<std::string>& texts) const;

  Store store_;
  const Config* config_;
  Diagnostics* diagnostics_;
  std::chrono::milliseconds most_wait_ = std::chrono::milliseconds::max();
  std::unique_ptr<embedding::Embedder> embedder_;
  // A page of hits may take several searches.
  std::unordered_map<std::string, Vector> recent_;
  std::uint64_t recent_frame_ = 0;
};

}  // namespace om::vectors
