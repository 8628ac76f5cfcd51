#include "common/search/query/ranking.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace om::search {
namespace {

using index::Doc;

// If a turn lacks a term, it gets this fraction of the term's score in the turn at each offset. kAnswered
// replaces the fraction for the previous turn if that ended with a question.
constexpr std::array<std::pair<int, double>, 4> kNeighbours{{{-1, 0.55}, {-2, 0.25}, {1, 0.3}, {2, 0.15}}};
constexpr double kAnswered = 0.85;
// A turn with more terms than this gets proportionally less from its neighbours.
constexpr double kShortTurn = 50;
// The weight of a variant of a term (see QueryTerm), and of the whole conversation's score.
constexpr double kVariantWeight = 0.6;
constexpr double kConversationWeight = 0.3;
// Added to a turn's z-score: a fraction of the best z-score in its conversation, and a bonus for each
// doubling of its length, because models find a short text such as "thanks" similar to everything.
constexpr double kBestInConversation = 0.7;
constexpr double kLengthBonus = 0.6;

// The largest bonus for each property, as a fraction of the score.
constexpr double kDateBonus = 2;
constexpr double kCoverageBonus = 0.3;
constexpr double kProjectBonus = 0.15;
constexpr double kProximityBonus = 0.1;
constexpr double kSalienceBonus = 0.05;
constexpr double kRecencyBonus = 0.05;
// The exponent applied to a turn's relative length. Short turns such as "ok" and "thanks" are rarely useful.
constexpr double kLengthExponent = 0.15;
// The score factor for memories. They get nothing from neighbours, and should outrank the turns they came
// from.
constexpr double kMemoryFactor = 2;

// The least number of candidates ("seeds") that the first pass is asked for.
constexpr std::size_t kSeeds = 64;
// Up to kMaxNeighbours turns on each side of a candidate are scored with it. The scan for them stops after
// kLongestGap consecutive turns of other conversations.
constexpr std::size_t kMaxNeighbours = 24;
constexpr Doc kLongestGap = 64;

// Consecutive turns of one conversation.
using Stretch = std::vector<Doc>;

void extend(const index::Table& table, Doc from, int step, const std::vector<bool>& taken, Stretch& stretch) {
  const std::uint32_t thread = table.stats(from).thread;
  if (thread == 0) return;
  std::size_t found = 0;
  Doc gap = 0;
  for (Doc doc = from + static_cast<Doc>(step);
       doc < table.size() && found < kMaxNeighbours && gap < kLongestGap; doc += static_cast<Doc>(step)) {
    ++gap;
    if (table.stats(doc).thread != thread || table.is_hidden(doc)) continue;
    if (taken[doc]) return;
    stretch.push_back(doc);
    ++found;
    gap = 0;
  }
}

std::vector<Stretch> stretches_around(const index::Table& table, std::span<const Scored> seeds) {
  std::vector<Stretch> stretches;
  std::vector<bool> taken(table.size());
  for (const Scored& seed : seeds) {
    if (taken[seed.doc]) continue;
    Stretch& stretch = stretches.emplace_back(1, seed.doc);
    extend(table, seed.doc, -1, taken, stretch);
    extend(table, seed.doc, +1, taken, stretch);
    std::ranges::sort(stretch);
    for (const Doc doc : stretch) taken[doc] = true;
  }
  return stretches;
}

// The weight of each query term, including its variants, in each document of the stretches.
class Weights {
 public:
  Weights(const index::Table& table, const Query& query, const std::vector<Stretch>& stretches)
      : terms_(query.terms.size()) {
    for (const Stretch& stretch : stretches) docs_.insert(docs_.end(), stretch.begin(), stretch.end());
    std::ranges::sort(docs_);
    weights_.resize(docs_.size() * terms_);
    matches_.resize(docs_.size());
    for (std::size_t term = 0; term < terms_; ++term) {
      add(table.postings(query.terms[term].text), term, true);
      for (const std::string& variant : query.terms[term].variants) add(table.postings(variant), term, false);
    }
  }

  std::span<const float> of(Doc doc) const {
    return std::span(weights_).subspan(row_of(doc) * terms_, terms_);
  }
  // Whether the document has a query term, not counting variants.
  bool matches(Doc doc) const { return matches_[row_of(doc)]; }

 private:
  std::size_t row_of(Doc doc) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(docs_, doc) - docs_.begin());
  }

  void add(index::PostingCursor cursor, std::size_t term, bool itself) {
    for (std::size_t row = 0; row < docs_.size() && cursor.doc() != index::kNoDoc; ++row) {
      if (!cursor.seek(docs_[row])) continue;
      weights_[row * terms_ + term] += static_cast<float>(cursor.weight() * (itself ? 1 : kVariantWeight));
      if (itself) matches_[row] = true;
    }
  }

  std::size_t terms_;
  std::vector<Doc> docs_;
  std::vector<float> weights_;
  std::vector<bool> matches_;
};

// Also accepts the following week, because people talk about an event after it. A date without a year matches
// that date in earlier years too.
bool matches_date(const DateMention& date, Time time) {
  const Period period{date.period.begin, date.period.end + std::chrono::days(date.relative ? 0 : 7)};
  for (int years = 0; years <= (date.has_year ? 0 : 10); ++years) {
    if (period.holds(time + std::chrono::days(years * 1461 / 4))) return true;
  }
  return false;
}

// The score factor from a document's salience, its age, and a date in the query.
double priors(const index::Table& table, Doc doc, const Query& query, Time today) {
  const Time time = table.time(doc);
  const std::chrono::duration<double, std::chrono::years::period> age = std::max(today, time) - time;
  const bool named = query.date && matches_date(*query.date, time);
  const bool exactly = named && query.date->period.holds(time);
  return (1 + kSalienceBonus * table.stats(doc).merit / 100) * (1 + kRecencyBonus / (1 + 4 * age.count())) *
         (exactly ? 1 + kDateBonus
          : named ? 1 + 0.8 * kDateBonus
                  : 1);
}

class TurnScorer {
 public:
  TurnScorer(const SearchContext& context, const Query& query, const Selection& selection,
             SemanticScore& semantic)
      : table_(context.turns.table()),
        query_(query),
        selection_(selection),
        semantic_(semantic),
        today_(context.today),
        bm25_(table_) {
    for (std::size_t term = 0; term < query.terms.size(); ++term) total_importance_ += importance(term);
  }

  void score(const Stretch& stretch, const Weights& weights, std::vector<Scored>& scored) {
    const std::size_t terms = query_.terms.size();
    values_.assign(stretch.size() * terms, 0);
    std::vector<double> totals(terms);
    for (std::size_t at = 0; at < stretch.size(); ++at) {
      const auto own = weights.of(stretch[at]);
      for (std::size_t term = 0; term < terms; ++term) {
        totals[term] += own[term];
        if (own[term] != 0)
          values_[at * terms + term] = bm25_.saturation(own[term], table_.stats(stretch[at]).length);
      }
    }
    // Score the whole stretch as one document of average length.
    double conversation = 0;
    for (std::size_t term = 0; term < terms; ++term)
      conversation += importance(term) * bm25_.saturation(totals[term], bm25_.average_length());

    double nearest = 0;
    for (std::size_t at = 0; semantic_ && at < stretch.size(); ++at)
      nearest = std::max(nearest, semantic_.z_score(stretch[at]));

    for (std::size_t at = 0; at < stretch.size(); ++at) {
      const Doc doc = stretch[at];
      if ((!weights.matches(doc) && !semantic_.makes_hit(doc)) || !selection_.allows(doc)) continue;
      const double size = std::min((1 + table_.stats(doc).length) / (1 + bm25_.average_length()), 2.0);
      double sum = with_neighbours(stretch, at) + kConversationWeight * conversation;
      if (semantic_)
        sum += semantic_.score_for(semantic_.z_score(doc) + kBestInConversation * nearest +
                                   kLengthBonus * std::log2(size));
      scored.push_back({doc, sum * std::pow(size, kLengthExponent) * priors(table_, doc, query_, today_)});
    }
  }

 private:
  double importance(std::size_t term) const { return query_.terms[term].weight * query_.terms[term].rarity; }

  // For a term that the turn lacks, uses the largest contribution of any neighbour.
  double with_neighbours(const Stretch& stretch, std::size_t at) const {
    const std::size_t terms = query_.terms.size();
    const bool answers = at > 0 && table_.stats(stretch[at - 1]).asks != 0;
    const double need = std::min(1.0, kShortTurn / (1 + table_.stats(stretch[at]).length));
    double sum = 0;
    double covered = 0;
    for (std::size_t term = 0; term < terms; ++term) {
      const double own = values_[at * terms + term];
      double from_neighbours = 0;
      for (const auto& [offset, share] : kNeighbours) {
        const std::size_t other = at + static_cast<std::size_t>(offset);
        if (other >= stretch.size() || query_.terms[term].rarity < kMinUsefulRarity) continue;
        from_neighbours = std::max(
            from_neighbours, (answers && offset == -1 ? kAnswered : share) * values_[other * terms + term]);
      }
      sum += importance(term) * (own > 0 ? own : need * from_neighbours);
      covered += importance(term) * (own > 0 ? 1 : from_neighbours > 0 ? 0.5 : 0);
    }
    return terms == 0 ? 0 : sum * (1 + kCoverageBonus * covered / total_importance_);
  }

  const index::Table& table_;
  const Query& query_;
  const Selection& selection_;
  SemanticScore& semantic_;
  Time today_;
  Bm25 bm25_;
  double total_importance_ = 0;
  std::vector<double> values_;  // The BM25 saturation of each term in each turn of the stretch.
};

// Returns the fraction, from 0 to 1, of the query's words that occur within a few words of another query
// word.
double proximity(std::string_view text, const Query& query, TermFinder& finder) {
  constexpr std::size_t kWindow = 3;
  const auto found = finder.find(text);
  std::vector<bool> paired(query.words);
  for (std::size_t at = 1; at < found.size(); ++at) {
    const auto [before, after] = std::pair(found[at - 1].term->word, found[at].term->word);
    if (before == after || found[at].position - found[at - 1].position > kWindow) continue;
    paired[after] = true;
  }
  return std::min(1.0, static_cast<double>(std::count(paired.begin(), paired.end(), true)) /
                           static_cast<double>(query.words - 1));
}

}  // namespace

std::vector<Scored> rank_turns(const SearchContext& context, const Query& query, const Selection& selection,
                               SemanticScore& semantic, std::size_t count) {
  const index::Table& table = context.turns.table();
  std::vector<Scored> seeds = best_by_bm25(table, query, selection, std::max(count, kSeeds));
  if (query.date && seeds.size() >= kSeeds) {
    Selection then = selection;
    then.narrow(query.date->period);
    for (const Scored& seed : best_by_bm25(table, query, then, kSeeds / 2)) seeds.push_back(seed);
  }
  for (const Doc doc : semantic.seeds(selection, count)) seeds.push_back({doc, 0});
  const std::vector<Stretch> stretches = stretches_around(table, seeds);
  const Weights weights(table, query, stretches);
  TurnScorer scorer(context, query, selection, semantic);
  std::vector<Scored> scored;
  for (const Stretch& stretch : stretches) scorer.score(stretch, weights, scored);
  sort_best_first(scored);
  return scored;
}

std::vector<Scored> rank_memories(const SearchContext& context, const Query& query,
                                  const Selection& selection, SemanticScore& semantic, std::size_t count) {
  const index::Table& table = context.memories.table();
  std::vector<Scored> scored = best_by_bm25(table, query, selection, std::max(count, kSeeds));
  for (const Doc doc : semantic.seeds(selection, count)) {
    if (std::ranges::count(scored, doc, &Scored::doc) == 0) scored.push_back({doc, 0});
  }
  for (Scored& memory : scored) {
    memory.score += semantic.score_for(semantic.z_score(memory.doc));
    memory.score *= kMemoryFactor * priors(table, memory.doc, query, context.today);
  }
  sort_best_first(scored);
  return scored;
}

double factor_from_record(const Hit& hit, const Query& query, const Project& here, TermFinder& finder) {
  const bool is_here = std::visit([&](const auto& record) { return here.owns(record); }, hit.record);
  double near = 0;
  if (query.words > 1) {
    for (const std::string_view text :
         hit.turn() ? texts_of(*hit.turn()) : std::vector<std::string_view>{hit.memory()->text}) {
      near = std::max(near, proximity(text, query, finder));
    }
  }
  return (1 + kProximityBonus * near) * (is_here ? 1 + kProjectBonus : 1);
}

}  // namespace om::search
