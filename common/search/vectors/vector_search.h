// Compares a query with the cached vectors of turns and memories. For writing the cache, see vector_writer.h.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/search/vectors/lazy_reranker.h"
#include "common/search/vectors/vector_table.h"

namespace om::vectors {

// Compares one query with either the turns or the memories. Not thread-safe.
class QueryComparison {
 public:
  QueryComparison(VectorTable cached, const Vector& query, const Calibration& calibration, Doc size);

  struct Measure {
    double similarity;  // The cosine in units of the spread among unrelated texts; see calibration.h.
    double z_score;     // The cosine's distance from the table's mean, in standard deviations.
  };

  // Measures the document's nearest passage. Returns nothing for a document that has no vector yet.
  std::optional<Measure> of(Doc doc);
  std::vector<double> z_scores_of_passages(Doc doc);
  std::vector<Near> nearest(std::size_t count, const std::function<bool(Doc)>& allows) {
    return vectors_.nearest(query_, count, allows);
  }

 private:
  VectorTable vectors_;
  QueryVector query_;
  double spread_;
  double mean_ = 0;
  double deviation_ = 0;
};

// To a model that knows only English, all texts in another script look alike.
bool is_in_latin_script(std::string_view text);

// How much text a search may embed: what causes no noticeable delay, or also the last few turns.
enum class Patience { kLittle, kSome };

// Not thread-safe. It can be reused. Construction is cheap, and so is every call while embeddings are off.
class VectorSearch {
 public:
  // `config` and `diagnostics` must outlive this object.
  VectorSearch(Store store, const Config& config, Diagnostics& diagnostics)
      : store_(std::move(store)),
        config_(&config),
        diagnostics_(&diagnostics),
        reranker_(store_, diagnostics) {}

  bool is_on() const;
  // Whether a comparison can be made without running a transformer in this process. Opens no model.
  bool is_quick() const;
  LazyReranker& reranker() { return reranker_; }
  // For a caller that cannot wait for a model at all.
  void turn_off() { is_turned_off_ = true; }
  // Limits the time to wait for a server, even if the config allows more.
  void limit_wait(std::chrono::milliseconds limit) { max_wait_ = limit; }

  // Returns one comparison for each of `tables`, against the combined `wordings` of one query. Also embeds
  // the latest few documents that have no vector yet. Returns none if embeddings are off, or fail; a failure
  // is reported as a warning.
  std::vector<QueryComparison> compare(const std::vector<std::string>& wordings,
                                       const std::vector<Documents>& tables, Patience patience);

  // The number of documents that the last comparison had to leave out, for lack of vectors.
  std::size_t missed() const { return missed_; }

  // Returns the cached vectors without calling the model. Returns nothing if embeddings are off or there is
  // no cache.
  std::optional<VectorTable> cached_vectors(const Documents& documents) const;

 private:
  std::vector<QueryComparison> compare(const Calibration& calibration,
                                       const std::vector<std::string>& wordings,
                                       const std::vector<Documents>& tables, Patience patience);
  void embed(const Calibration& calibration, std::vector<std::string> texts);
  std::vector<Vector> embedded(const std::vector<std::string>& texts) const;

  Store store_;
  const Config* config_;
  Diagnostics* diagnostics_;
  LazyReranker reranker_;
  std::chrono::milliseconds max_wait_ = std::chrono::milliseconds::max();
  bool is_turned_off_ = false;
  std::unique_ptr<embedding::Embedder> embedder_;
  // Recently embedded texts, kept because one page of hits may need several searches.
  std::unordered_map<std::string, Vector> recent_;
  std::uint64_t recent_calibration_ = 0;
  std::size_t missed_ = 0;
};

}  // namespace om::vectors
