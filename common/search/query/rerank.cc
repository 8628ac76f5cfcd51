#include "common/search/query/rerank.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "common/base/util/strings.h"
#include "common/search/query/readings.h"

namespace om::search {
namespace {

// The model's time is proportional to the tokens that it reads: in one pair of query and text, in the first
// round, and in all.
constexpr std::size_t kTokensOfPair = 160;
constexpr std::size_t kTokensOfFirstRound = 3800;
constexpr std::size_t kTokensInAll = 5500;
constexpr std::size_t kTokensOfQuery = kTokensOfPair / 2;
constexpr std::size_t kMarkerTokens = 3;
// This many of the best hits are read a second time.
constexpr std::size_t kMostReadAgain = 20;

// A score is multiplied by exp(kLogitWeight * logit). A fraction of the best logit in a hit's conversation is
// added to its own, because the rest of an answer is usually near.
constexpr double kLogitWeight = 0.13;
constexpr double kShareOfConversation = 0.3;
// A passage is shown instead of one that matches better by words and meaning if its logit is this much
// higher.
constexpr double kClearLead = 1.5;

// A hit without a word of the query needs more than this logit, or this similarity (see calibration.h). A
// turn has many passages, and so more chances to be similar by accident.
constexpr double kLogitOfNoAnswer = -10;
constexpr double kClearSimilarityOfMemory = 3.5;
constexpr double kClearSimilarityOfTurn = 4.5;

// The model would look for the words "last week" in the text.
std::string without_relative_date(const Query& query) {
  if (!query.date || !query.date->relative) return query.text;
  return squeeze(
      std::string(query.text).replace(query.date->begin, query.date->end - query.date->begin, " "));
}

class Reranking {
 public:
  Reranking(std::vector<Hit>& hits, const Query& query, const SearchContext& context, SemanticScore& semantic)
      : hits_(hits),
        table_(context.turns.table()),
        query_(without_relative_date(query)),
        logits_(hits.size()) {
    TermFinder finder(query);
    for (Hit& hit : hits) {
      const Readings& readings = readings_.emplace_back(context, hit, finder, semantic);
      if (readings.size() > 0) hit.passage = readings.to_show(0);
    }
  }

  // The first round reads the best passage of each hit. The second returns to those that then lead, and reads
  // a short one with the conversation before it, and of a long one the next passages.
  void read(embedding::Reranker& model) {
    for (std::size_t hit = 0; hit < hits_.size(); ++hit) {
      if (readings_[hit].size() > 0) plan(model, {hit, 0}, readings_[hit].text(0), kTokensOfFirstRound);
    }
    read_planned(model);

    const std::vector<std::size_t> leading = leaders();
    for (std::size_t position = 1, before = 0; spent_ > before && !is_full_; ++position) {
      before = spent_;
      for (const std::size_t hit : leading) {
        const Readings& readings = readings_[hit];
        if (readings.is_long() && position < readings.size()) {
          plan(model, {hit, position}, readings.text(position), kTokensInAll);
        } else if (!readings.is_long() && position == 1) {
          plan(model, {hit, std::nullopt}, readings.text_in_context(), kTokensInAll);
        }
      }
    }
    read_planned(model);
  }

  // The new score of each hit. One that was not read counts as the worst that was.
  std::vector<double> scores() const {
    std::optional<double> least;
    std::map<std::uint32_t, double> best_in;
    for (std::size_t hit = 0; hit < hits_.size(); ++hit) {
      if (!logits_[hit]) continue;
      least = std::min(least.value_or(*logits_[hit]), *logits_[hit]);
      double& best = best_in.try_emplace(thread_of(hit), *logits_[hit]).first->second;
      best = std::max(best, *logits_[hit]);
    }
    std::vector<double> scores;
    for (std::size_t hit = 0; hit < hits_.size(); ++hit) {
      const double own = logits_[hit] ? *logits_[hit] - *least : 0;
      const double nearby = logits_[hit] && thread_of(hit) != 0 ? best_in[thread_of(hit)] - *least : own;
      scores.push_back(hits_[hit].score * std::exp(kLogitWeight * (own + kShareOfConversation * nearby)));
    }
    return scores;
  }

  std::optional<double> logit(std::size_t hit) const { return logits_[hit]; }

 private:
  struct Planned {
    std::size_t hit;
    std::optional<std::size_t> position;  // Nothing for the reading in context.
  };

  std::uint32_t thread_of(std::size_t hit) const {
    return hits_[hit].turn() ? table_.stats(hits_[hit].doc).thread : 0;
  }

  std::vector<std::size_t> leaders() const {
    std::vector<std::size_t> order(hits_.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [this](std::size_t hit) { return !logits_[hit]; });
    const std::vector<double> so_far = scores();
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t hit) { return so_far[hit]; });
    order.resize(std::min(order.size(), kMostReadAgain));
    return order;
  }

  // Once a text does not fit in `budget`, no later one is taken, so that none is read in place of a better
  // one.
  void plan(const embedding::Reranker& model, Planned planned, std::string text, std::size_t budget) {
    if (is_full_ || text.empty()) return;
    const std::size_t tokens =
        std::min(kTokensOfPair, kMarkerTokens + model.count_tokens(query_, kTokensOfQuery) +
                                    model.count_tokens(text, kTokensOfPair));
    is_full_ = spent_ + tokens > budget;
    if (is_full_) return;
    spent_ += tokens;
    planned_.push_back(planned);
    texts_.push_back(std::move(text));
  }

  void read_planned(embedding::Reranker& model) {
    const std::vector<float> found = model.score(query_, texts_, kTokensOfPair);
    for (std::size_t at = 0; at < found.size(); ++at) {
      const auto [hit, position] = planned_[at];
      std::optional<double>& logit = logits_[hit];
      if (!position) {
        logit = std::midpoint<double>(*logit, found[at]);
      } else if (!logit || found[at] > *logit) {
        if (logit && found[at] > *logit + kClearLead) hits_[hit].passage = readings_[hit].to_show(*position);
        logit = found[at];
      }
    }
    planned_.clear();
    texts_.clear();
    is_full_ = false;
  }

  std::vector<Hit>& hits_;
  const index::Table& table_;
  std::string query_;
  std::vector<Readings> readings_;
  std::vector<std::optional<double>> logits_;
  std::vector<Planned> planned_;
  std::vector<std::string> texts_;  // One for each of `planned_`.
  std::size_t spent_ = 0;
  bool is_full_ = false;
};

}  // namespace

void rerank(std::vector<Hit>& hits, const Query& query, const SearchContext& context, SemanticScore& turns) {
  std::ranges::stable_sort(hits, std::greater(), &Hit::score);
  Reranking reranking(hits, query, context, turns);
  const auto read = [&](embedding::Reranker& model) { reranking.read(model); };
  if (hits.empty() || !vectors::is_in_latin_script(query.text)) return;
  if (!context.vector_search.reranker().use(read)) return;

  const std::vector<double> scores = reranking.scores();
  std::vector<Hit> kept;
  for (std::size_t at = 0; at < hits.size(); ++at) {
    hits[at].score = scores[at];
    if (reranking.logit(at) > kLogitOfNoAnswer || !is_vague(hits[at], query, context))
      kept.push_back(std::move(hits[at]));
  }
  hits = std::move(kept);
}

bool is_vague(const Hit& hit, const Query& query, const SearchContext& context) {
  const index::Table& table = hit.turn() ? context.turns.table() : context.memories.table();
  const double clear = hit.turn() ? kClearSimilarityOfTurn : kClearSimilarityOfMemory;
  const auto is_in_hit = [&](const QueryTerm& term) { return table.postings(term.text).seek(hit.doc); };
  return hit.similarity > 0 && hit.similarity < clear && std::ranges::none_of(query.terms, is_in_hit);
}

}  // namespace om::search
