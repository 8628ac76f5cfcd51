#include "common/search/vectors/vector_search.h"

#include <algorithm>
#include <cmath>

#include "common/search/vectors/last_error.h"

namespace om::vectors {
namespace {

constexpr double kDefaultWait = 1;
// A server that has timed out is not asked again for so long, or each prompt would wait for it anew.
constexpr std::chrono::seconds kRest{30};
constexpr std::size_t kMostRecent = 1024;
constexpr Doc kMostLatecomers = 256;

// A table's cosines are estimated from so many of its documents, and so many unrelated ones.
constexpr Doc kSample = 128;
constexpr double kImagined = 16;

// The latest documents that lack vectors, as far as `spare` bytes go.
struct Latecomers {
  Latecomers(const Documents& documents, const VectorTable& shelf, std::size_t& spare) {
    const std::vector<Range> gaps = shelf.gaps();
    if (gaps.empty()) return;
    range = {gaps.front().end, gaps.front().end};
    while (range.first > gaps.front().first && passages.size() < kMostLatecomers) {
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

Nearness::Nearness(VectorTable shelf, const Vector& query, const Calibration& frame, Doc size)
    : shelf_(std::move(shelf)), probe_(query), spread_(frame.spread()) {
  double count = kImagined;
  double squares = kImagined * spread_ * spread_;
  const std::uint64_t samples = std::min(size, kSample);
  for (std::uint64_t at = 0; at < samples; ++at) {
    const double cosine = shelf_.cosine(probe_, static_cast<Doc>(at * size / samples)).value_or(0);
    if (cosine == 0) continue;
    ++count;
    mean_ += cosine;
    squares += cosine * cosine;
  }
  mean_ /= count;
  deviation_ = std::sqrt(squares / count - mean_ * mean_);
}

std::optional<Nearness::Measure> Nearness::of(Doc doc) {
  const auto cosine = shelf_.cosine(probe_, doc);
  if (!cosine) return std::nullopt;
  return Measure{*cosine / spread_, (*cosine - mean_) / deviation_};
}

bool VectorSearch::is_on() const try {
  return embedding::configured_choice(*config_).has_value();
} catch (const Error&) {
  return false;  // om-status names the setting.
}

std::optional<VectorTable> VectorSearch::shelf(const Documents& documents) const {
  const auto frame = is_on() ? Calibration::load(store_) : std::nullopt;
  if (!frame) return std::nullopt;
  return VectorTable(store_, documents, open_segments(store_, *frame, documents.name()));
}

std::vector<Nearness> VectorSearch::compare(const std::vector<std::string>& wordings,
                                            const std::vector<Documents>& tables) {
  if (!is_on() || tables.empty()) return {};
  const auto give_up = [this](Problem problem) {
    problem.cause += "; searching by words alone";
    diagnostics_->warning(problem);
    return std::vector<Nearness>();
  };
  const auto trouble = last_trouble(store_);
  if (trouble && trouble->timed_out && std::chrono::abs(now() - trouble->time) < kRest)
    return give_up(trouble->problem);
  try {
    const auto frame = Calibration::load(store_);
    if (!embedder_ || !frame || embedder_->tag() != frame->tag()) {
      const std::chrono::duration<double> wait(
          std::clamp(config_->number("embeddings.wait").value_or(kDefaultWait), 0.01, 600.0));
      embedder_ = open_embedder(store_, *config_, *embedding::configured_choice(*config_),
                                std::min(most_wait_, std::chrono::ceil<std::chrono::milliseconds>(wait)));
    }
    if (!frame || embedder_->tag() != frame->tag())
      return give_up({.cause = "there are no vectors from this model yet", .remedy = "run om-dream"});
    std::vector<Nearness> found = compare(*frame, wordings, tables);
    // Damage to a model shows only with some words, and a dream has yet to mend it.
    if (trouble && embedder_->may_change()) clear_trouble(store_);
    return found;
  } catch (const Error& error) {
    embedder_.reset();
    note_trouble(store_, error);
    return give_up(error.problem());
  }
}

std::vector<Nearness> VectorSearch::compare(const Calibration& frame,
                                            const std::vector<std::string>& wordings,
                                            const std::vector<Documents>& tables) {
  std::vector<VectorTable> shelves;
  std::vector<Latecomers> latecomers;
  std::vector<std::string> texts = wordings;
  std::size_t spare = embedder_->spare_bytes();
  for (const Documents& documents : tables) {
    const VectorTable& shelf =
        shelves.emplace_back(store_, documents, open_segments(store_, frame, documents.name()));
    for (const auto& passages : latecomers.emplace_back(documents, shelf, spare).passages)
      texts.insert(texts.end(), passages.begin(), passages.end());
  }
  embed(frame, std::move(texts));

  const Vector query = centred(frame, wordings);
  std::vector<Nearness> found;
  for (std::size_t at = 0; at < tables.size(); ++at) {
    Rows rows;
    for (const auto& passages : latecomers[at].passages) rows.add(centred(frame, passages), 0);
    const auto [first, end] = latecomers[at].range;
    if (first < end) shelves[at].add(std::make_shared<Segment>(SegmentName{"", first, end}, frame, rows));
    found.emplace_back(std::move(shelves[at]), query, frame, tables[at].table().size());
  }
  return found;
}

void VectorSearch::embed(const Calibration& frame, std::vector<std::string> texts) {
  if (std::exchange(recent_frame_, frame.id()) != frame.id() || recent_.size() > kMostRecent) recent_.clear();
  std::erase_if(texts, [this](const std::string& text) { return recent_.contains(text); });
  if (texts.empty()) return;
  if (embedder_->may_change()) texts.push_back(Calibration::probe());
  std::vector<Vector> vectors = embedder_->embed(texts);
  if (embedder_->may_change() && !frame.recognises(vectors.back()))
    throw Error("the server has another model than the one that the vectors are from", "run om-dream");
  for (std::size_t at = 0; at < texts.size(); ++at)
    recent_.emplace(std::move(texts[at]), std::move(vectors[at]));
}

Vector VectorSearch::centred(const Calibration& frame, const std::vector<std::string>& texts) const {
  std::vector<Vector> parts;
  parts.reserve(texts.size());
  for (const std::string& text : texts) parts.push_back(recent_.at(text));
  return frame.centred(parts);
}

}  // namespace om::vectors
