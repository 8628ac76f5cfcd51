#include "common/search/query/ranking.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace om::search {
namespace {

using index::Doc;

// What a neighbour lends of a term that a turn lacks, by its distance; and what the turn before lends if it
// asked.
constexpr std::array<std::pair<int, double>, 4> kNeighbours{{{-1, 0.55}, {-2, 0.25}, {1, 0.3}, {2, 0.15}}};
constexpr double kAnswered = 0.85;
// A turn of more terms than this says enough by itself, and borrows less.
constexpr double kShortTurn = 50;
constexpr double kKin = 0.6;
constexpr double kConversation = 0.3;
// What a turn's meaning gains from the nearest turn of its conversation, and from each doubling of its
// length: a model finds "thanks" close to anything.
constexpr double kNearestBeside = 0.7;
constexpr double kSubstance = 0.6;

// The most that each adds, as a share of the score.
constexpr double kOnTheDate = 2;
constexpr double kCoverage = 0.3;
constexpr double kHere = 0.15;
constexpr double kNear = 0.1;
constexpr double kSalient = 0.05;
constexpr double kRecent = 0.05;
// The exponent of a turn's length: "ok" and "thanks" answer little.
constexpr double kLonger = 0.15;
// A memory has no neighbours or conversation to add to it, and is worth more than the turn that it came from.
constexpr double kMemory = 2;

constexpr std::size_t kSeeds = 64;
// A conversation is read this many turns each way from a seed, across this many turns of other conversations.
constexpr std::size_t kReach = 24;
constexpr Doc kLongestGap = 64;

// Consecutive turns of one conversation.
using Stretch = std::vector<Doc>;

void extend(const index::Table& table, Doc from, int step, const std::vector<bool>& taken, Stretch& stretch) {
  const std::uint32_t thread = table.brief(from).thread;
  if (thread == 0) return;
  std::size_t found = 0;
  Doc gap = 0;
  for (Doc doc = from + static_cast<Doc>(step); doc < table.size() && found < kReach && gap < kLongestGap;
       doc += static_cast<Doc>(step)) {
    ++gap;
    if (table.brief(doc).thread != thread || table.is_hidden(doc)) continue;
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

// The weight of each of the query's terms, with its kin, in each document of the stretches.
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
      for (const std::string& kin : query.terms[term].kin) add(table.postings(kin), term, false);
    }
  }

  std::span<const float> of(Doc doc) const {
    return std::span(weights_).subspan(row_of(doc) * terms_, terms_);
  }
  // Whether it has a term of the query itself.
  bool matches(Doc doc) const { return matches_[row_of(doc)]; }

 private:
  std::size_t row_of(Doc doc) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(docs_, doc) - docs_.begin());
  }

  void add(index::PostingCursor cursor, std::size_t term, bool itself) {
    for (std::size_t row = 0; row < docs_.size() && cursor.doc() != index::kNoDoc; ++row) {
      if (!cursor.seek(docs_[row])) continue;
      weights_[row * terms_ + term] += static_cast<float>(cursor.weight() * (itself ? 1 : kKin));
      if (itself) matches_[row] = true;
    }
  }

  std::size_t terms_;
  std::vector<Doc> docs_;
  std::vector<float> weights_;
  std::vector<bool> matches_;
};

// People tell of a thing in the week after it. Without a year, the date may be of any.
bool fits(const DateMention& date, Time time) {
  const Period period{date.period.begin, date.period.end + std::chrono::days(date.relative ? 0 : 7)};
  for (int years = 0; years <= (date.has_year ? 0 : 10); ++years) {
    if (period.holds(time + std::chrono::days(years * 1461 / 4))) return true;
  }
  return false;
}

double priors(const index::Table& table, Doc doc, const Query& query, Time today) {
  const Time time = table.time(doc);
  const std::chrono::duration<double, std::chrono::years::period> age = std::max(today, time) - time;
  const bool named = query.date && fits(*query.date, time);
  const bool exactly = named && query.date->period.holds(time);
  return (1 + kSalient * table.brief(doc).merit / 100) * (1 + kRecent / (1 + 4 * age.count())) *
         (exactly ? 1 + kOnTheDate
          : named ? 1 + 0.8 * kOnTheDate
                  : 1);
}

class TurnScorer {
 public:
  TurnScorer(const SearchContext& context, const Query& query, const Selection& selection, Meaning& meaning)
      : table_(context.turns.table()),
        query_(query),
        selection_(selection),
        meaning_(meaning),
        today_(context.today),
        bm25_(table_) {
    for (std::size_t term = 0; term < query.terms.size(); ++term) all_worth_ += worth(term);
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
          values_[at * terms + term] = bm25_.saturation(own[term], table_.brief(stretch[at]).length);
      }
    }
    // As one document of ordinary length.
    double conversation = 0;
    for (std::size_t term = 0; term < terms; ++term)
      conversation += worth(term) * bm25_.saturation(totals[term], bm25_.average_length());

    double nearest = 0;
    for (std::size_t at = 0; meaning_ && at < stretch.size(); ++at)
      nearest = std::max(nearest, meaning_.standing(stretch[at]));

    for (std::size_t at = 0; at < stretch.size(); ++at) {
      const Doc doc = stretch[at];
      if ((!weights.matches(doc) && !meaning_.makes_hit(doc)) || !selection_.allows(doc)) continue;
      const double size = std::min((1 + table_.brief(doc).length) / (1 + bm25_.average_length()), 2.0);
      double sum = with_neighbours(stretch, at) + kConversation * conversation;
      if (meaning_)
        sum +=
            meaning_.worth(meaning_.standing(doc) + kNearestBeside * nearest + kSubstance * std::log2(size));
      scored.push_back({doc, sum * std::pow(size, kLonger) * priors(table_, doc, query_, today_)});
    }
  }

 private:
  double worth(std::size_t term) const { return query_.terms[term].weight * query_.terms[term].rarity; }

  // A term that the turn lacks is lent by the neighbour that has most of it to give.
  double with_neighbours(const Stretch& stretch, std::size_t at) const {
    const std::size_t terms = query_.terms.size();
    const bool answers = at > 0 && table_.brief(stretch[at - 1]).asks != 0;
    const double need = std::min(1.0, kShortTurn / (1 + table_.brief(stretch[at]).length));
    double sum = 0;
    double covered = 0;
    for (std::size_t term = 0; term < terms; ++term) {
      const double own = values_[at * terms + term];
      double lent = 0;
      for (const auto& [offset, share] : kNeighbours) {
        const std::size_t other = at + static_cast<std::size_t>(offset);
        if (other >= stretch.size() || query_.terms[term].rarity < kTellingRarity) continue;
        lent = std::max(lent, (answers && offset == -1 ? kAnswered : share) * values_[other * terms + term]);
      }
      sum += worth(term) * (own > 0 ? own : need * lent);
      covered += worth(term) * (own > 0 ? 1 : lent > 0 ? 0.5 : 0);
    }
    return terms == 0 ? 0 : sum * (1 + kCoverage * covered / all_worth_);
  }

  const index::Table& table_;
  const Query& query_;
  const Selection& selection_;
  Meaning& meaning_;
  Time today_;
  Bm25 bm25_;
  double all_worth_ = 0;
  std::vector<double> values_;  // For each turn of the stretch, what each term is worth in it before rarity.
};

// How much of the query stands, in its order or nearly, within a few words: from 0 to 1.
double nearness(std::string_view text, const Query& query, TermFinder& finder) {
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
                               Meaning& meaning, std::size_t count) {
  const index::Table& table = context.turns.table();
  std::vector<Scored> seeds = best_by_bm25(table, query, selection, std::max(count, kSeeds));
  if (query.date && seeds.size() >= kSeeds) {
    Selection then = selection;
    then.narrow(query.date->period);
    for (const Scored& seed : best_by_bm25(table, query, then, kSeeds / 2)) seeds.push_back(seed);
  }
  for (const Doc doc : meaning.seeds(selection, count)) seeds.push_back({doc, 0});
  const std::vector<Stretch> stretches = stretches_around(table, seeds);
  const Weights weights(table, query, stretches);
  TurnScorer scorer(context, query, selection, meaning);
  std::vector<Scored> scored;
  for (const Stretch& stretch : stretches) scorer.score(stretch, weights, scored);
  sort_best_first(scored);
  return scored;
}

std::vector<Scored> rank_memories(const SearchContext& context, const Query& query,
                                  const Selection& selection, Meaning& meaning, std::size_t count) {
  const index::Table& table = context.memories.table();
  std::vector<Scored> scored = best_by_bm25(table, query, selection, std::max(count, kSeeds));
  for (const Doc doc : meaning.seeds(selection, count)) {
    if (std::ranges::count(scored, doc, &Scored::doc) == 0) scored.push_back({doc, 0});
  }
  for (Scored& memory : scored) {
    memory.score += meaning.worth(meaning.standing(memory.doc));
    memory.score *= kMemory * priors(table, memory.doc, query, context.today);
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
      near = std::max(near, nearness(text, query, finder));
    }
  }
  return (1 + kNear * near) * (is_here ? 1 + kHere : 1);
}

}  // namespace om::search
