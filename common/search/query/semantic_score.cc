#include "common/search/query/semantic_score.h"

#include <algorithm>

#include "common/base/text/words.h"

namespace om::search {
namespace {

constexpr double kUnknownZScore = 2;
constexpr std::size_t kMinSeeds = 32;
constexpr std::size_t kMaxSeeds = 128;

// A memory is one statement with few words, so its vector is a better guide than its words. For a turn the
// opposite holds.
constexpr SemanticScore::Tuning kMemoryTuning{.min_similarity = 2.5, .weight = 0.4};
constexpr SemanticScore::Tuning kTurnTuning{.min_similarity = 3, .weight = 0.15};
// For a query with fewer words than this, the exact words matter more and the semantic score is scaled down.
constexpr double kWordsOfSentence = 5;

// Removes the words that occur in over a quarter of this user's turns, such as their name or their project's.
// They do not help to tell turns apart, and the model cannot know that.
std::string without_common_words(const Query& query, const index::Table& turns) {
  constexpr index::Doc kEnoughTurns = 100;
  std::string text;
  std::size_t copied = 0;
  std::size_t removed = 0;
  for (const TermFinder::Found& word : TermFinder(query).find(query.text)) {
    if (turns.size() < kEnoughTurns || word.term->rarity >= kMinUsefulRarity || word.begin < copied) continue;
    text.append(query.text, copied, word.begin - copied);
    copied = word.end;
    ++removed;
  }
  return removed < query.words ? text.append(query.text, copied) : query.text;
}

double semantic_scale(const Query& query) {
  double typed = 0;
  for_each_word(query.text, [&](const Word& word) { typed += word.kind == Word::Kind::kPart ? 0 : 1; });
  return query.total_weight * std::min(1.0, typed / kWordsOfSentence);
}

}  // namespace

SemanticScore::Pair SemanticScore::of(const Query& query, const SearchContext& context,
                                      const Selection& turns, const Selection& memories,
                                      vectors::Patience patience) {
  Pair both;
  if (query.words == 0) return both;
  std::vector<vectors::Documents> tables;
  if (!memories.is_empty()) tables.emplace_back(context.memories, context.excluded);
  if (!turns.is_empty()) tables.emplace_back(context.turns, context.excluded);
  std::vector<std::string> wordings{query.text};
  if (std::string bare = without_common_words(query, context.turns.table()); bare != query.text)
    wordings.push_back(std::move(bare));

  std::vector<vectors::QueryComparison> found = context.vector_search.compare(wordings, tables, patience);
  for (std::size_t at = 0; at < found.size(); ++at) {
    SemanticScore& semantic = tables[at].are_turns() ? both.turns : both.memories;
    semantic.comparison_.emplace(std::move(found[at]));
    semantic.tuning_ = tables[at].are_turns() ? kTurnTuning : kMemoryTuning;
    semantic.unit_ = semantic.tuning_.weight * semantic_scale(query);
  }
  return both;
}

std::vector<index::Doc> SemanticScore::seeds(const Selection& selection, std::size_t count) {
  std::vector<index::Doc> docs;
  if (!comparison_) return docs;
  const auto allows = [&](index::Doc doc) { return selection.allows(doc); };
  for (const vectors::Near& near : comparison_->nearest(std::clamp(count, kMinSeeds, kMaxSeeds), allows)) {
    if (makes_hit(near.doc)) docs.push_back(near.doc);
  }
  return docs;
}

bool SemanticScore::makes_hit(index::Doc doc) {
  return comparison_ && similarity(doc) >= tuning_.min_similarity;
}

double SemanticScore::z_score(index::Doc doc) {
  if (!comparison_) return 0;
  const auto measure = comparison_->of(doc);
  return measure ? measure->z_score : kUnknownZScore;
}

std::vector<double> SemanticScore::z_scores_of_passages(index::Doc doc) {
  return comparison_ ? comparison_->z_scores_of_passages(doc) : std::vector<double>();
}

double SemanticScore::similarity(index::Doc doc) {
  const auto measure = comparison_ ? comparison_->of(doc) : std::nullopt;
  return measure ? measure->similarity : 0;
}

}  // namespace om::search
