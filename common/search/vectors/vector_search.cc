#include "common/search/vectors/vector_search.h"

#include <algorithm>
#include <cmath>

#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/search/embedding/hub.h"
#include "common/search/vectors/last_error.h"

namespace om::vectors {
namespace {

constexpr double kDefaultWait = 1;
// After a timeout the server is skipped for this long, so that not every prompt waits for it.
constexpr std::chrono::seconds kPauseAfterTimeout{30};
constexpr std::size_t kMaxRecent = 1024;
constexpr Doc kMaxUnembedded = 256;
constexpr std::size_t kLastFewTurns = 4 * kKiB;

// The mean and deviation of a table's cosines are estimated from kSample of its documents, plus a prior that
// counts as kPriorCount unrelated documents.
constexpr Doc kSample = 128;
constexpr double kPriorCount = 16;

// The latest documents that have no vector yet, up to `spare` bytes of text.
struct Unembedded {
  Unembedded(const Documents& documents, const VectorTable& cached, std::size_t& spare) {
    const std::vector<Range> gaps = cached.gaps();
    if (gaps.empty()) return;
    range = {gaps.front().end, gaps.front().end};
    while (range.first > gaps.front().first && passages.size() < kMaxUnembedded) {
      std::vector<std::string> texts = documents.passages(range.first - 1);
      std::size_t bytes = 0;
      for (const std::string& text : texts) bytes += text.size();
      if (bytes > spare) break;
      spare -= bytes;
      passages.push_back(std::move(texts));
      --range.first;
    }
    std::ranges::reverse(passages);
  }

  Range range;
  std::vector<std::vector<std::string>> passages;
};

}  // namespace

bool is_in_latin_script(std::string_view text) {
  return 2 * static_cast<std::size_t>(std::ranges::count_if(text, is_ascii)) > count_characters(text);
}

QueryComparison::QueryComparison(VectorTable cached, const Vector& query, const Calibration& calibration,
                                 Doc size)
    : vectors_(std::move(cached)), query_(query), spread_(calibration.spread()) {
  double count = kPriorCount;
  double squares = kPriorCount * spread_ * spread_;
  const std::uint64_t samples = std::min(size, kSample);
  for (std::uint64_t at = 0; at < samples; ++at) {
    const double cosine = vectors_.cosine(query_, static_cast<Doc>(at * size / samples)).value_or(0);
    if (cosine == 0) continue;
    ++count;
    mean_ += cosine;
    squares += cosine * cosine;
  }
  mean_ /= count;
  deviation_ = std::sqrt(squares / count - mean_ * mean_);
}

std::optional<QueryComparison::Measure> QueryComparison::of(Doc doc) {
  const auto cosine = vectors_.cosine(query_, doc);
  if (!cosine) return std::nullopt;
  return Measure{*cosine / spread_, (*cosine - mean_) / deviation_};
}

std::vector<double> QueryComparison::z_scores_of_passages(Doc doc) {
  std::vector<double> values = vectors_.cosines(query_, doc).value_or(std::vector<double>());
  for (double& value : values) value = (value - mean_) / deviation_;
  return values;
}

bool VectorSearch::is_on() const try {
  return !is_turned_off_ && embedding::configured_choice(*config_).has_value();
} catch (const Error&) {
  return false;  // om-status reports the invalid setting.
}

bool VectorSearch::is_quick() const {
  if (!is_on()) return false;
  const auto calibration = Calibration::load(store_);
  return !embedding::configured_choice(*config_)->url.empty() ||
         (calibration && !calibration->is_of_transformer());
}

std::optional<VectorTable> VectorSearch::cached_vectors(const Documents& documents) const {
  const auto calibration = is_on() ? Calibration::load(store_) : std::nullopt;
  if (!calibration) return std::nullopt;
  return VectorTable(store_, documents, open_segments(store_, *calibration, documents.name()));
}

std::vector<QueryComparison> VectorSearch::compare(const std::vector<std::string>& wordings,
                                                   const std::vector<Documents>& tables, Patience patience) {
  if (!is_on() || tables.empty()) return {};
  const bool knows_only_english = embedding::configured_choice(*config_)->model == embedding::kDefaultModel;
  if (knows_only_english && !is_in_latin_script(wordings.front())) return {};
  const auto give_up = [this](Problem problem) {
    problem.cause += "; searching by words alone";
    diagnostics_->warning(problem);
    return std::vector<QueryComparison>();
  };
  const auto last_error = read_last_error(store_);
  if (last_error && last_error->timed_out && std::chrono::abs(now() - last_error->time) < kPauseAfterTimeout)
    return give_up(last_error->problem);
  try {
    const auto calibration = Calibration::load(store_);
    if (!embedder_ || !calibration || embedder_->tag() != calibration->tag()) {
      const std::chrono::duration<double> wait(
          std::clamp(config_->number("embeddings.wait").value_or(kDefaultWait), 0.01, 600.0));
      embedder_ = open_embedder(store_, *config_, *embedding::configured_choice(*config_),
                                std::min(max_wait_, std::chrono::ceil<std::chrono::milliseconds>(wait)));
    }
    if (!calibration || embedder_->tag() != calibration->tag())
      return give_up({.cause = "there are no vectors from this model yet", .remedy = "run om-dream"});
    std::vector<QueryComparison> found = compare(*calibration, wordings, tables, patience);
    // Keep the error of a local model: its damage may affect only other words, and om-dream has to repair it.
    if (last_error && embedder_->may_change()) clear_last_error(store_);
    return found;
  } catch (const Error& error) {
    embedder_.reset();
    save_last_error(store_, error);
    return give_up(error.problem());
  }
}

std::vector<QueryComparison> VectorSearch::compare(const Calibration& calibration,
                                                   const std::vector<std::string>& wordings,
                                                   const std::vector<Documents>& tables, Patience patience) {
  std::vector<VectorTable> caches;
  std::vector<Unembedded> unembedded;
  std::vector<std::string> texts = wordings;
  std::size_t spare = embedder_->spare_bytes();
  if (patience == Patience::kSome && embedder_->is_transformer()) spare = std::max(spare, kLastFewTurns);
  for (const Documents& documents : tables) {
    const VectorTable& cached =
        caches.emplace_back(store_, documents, open_segments(store_, calibration, documents.name()));
    for (const auto& passages : unembedded.emplace_back(documents, cached, spare).passages)
      texts.insert(texts.end(), passages.begin(), passages.end());
  }
  embed(calibration, std::move(texts));

  const Vector query = calibration.centred(embedded(wordings));
  std::vector<QueryComparison> found;
  missed_ = 0;
  for (std::size_t at = 0; at < tables.size(); ++at) {
    Rows rows;
    for (const auto& passages : unembedded[at].passages)
      rows.add(calibration.each_centred(embedded(passages)), 0);
    const auto [first, end] = unembedded[at].range;
    if (first < end)
      caches[at].add(std::make_shared<Segment>(SegmentName{"", first, end}, calibration, rows));
    for (const Range& gap : caches[at].gaps()) missed_ += gap.end - gap.first;
    found.emplace_back(std::move(caches[at]), query, calibration, tables[at].table().size());
  }
  return found;
}

void VectorSearch::embed(const Calibration& calibration, std::vector<std::string> texts) {
  if (std::exchange(recent_calibration_, calibration.id()) != calibration.id() || recent_.size() > kMaxRecent)
    recent_.clear();
  std::erase_if(texts, [this](const std::string& text) { return recent_.contains(text); });
  if (texts.empty()) return;
  if (embedder_->may_change()) texts.push_back(Calibration::probe());
  std::vector<Vector> vectors = embedder_->embed(texts);
  if (embedder_->may_change() && !calibration.recognises(vectors.back()))
    throw Error("the server's model has changed since the vectors were made", "run om-dream");
  for (std::size_t at = 0; at < texts.size(); ++at)
    recent_.emplace(std::move(texts[at]), std::move(vectors[at]));
}

std::vector<Vector> VectorSearch::embedded(const std::vector<std::string>& texts) const {
  std::vector<Vector> vectors;
  vectors.reserve(texts.size());
  for (const std::string& text : texts) vectors.push_back(recent_.at(text));
  return vectors;
}

}  // namespace om::vectors
