#include "common/search/query/meaning.h"

#include <algorithm>

#include "common/base/text/words.h"

namespace om::search {
namespace {

constexpr double kUnknownStanding = 2;
constexpr std::size_t kFewestSeeds = 32;
constexpr std::size_t kMostSeeds = 128;

// A memory is one statement, which a vector holds well, and has few words to be found by. A turn is the other
// way round.
constexpr Meaning::Trust kInMemories{.least_likeness = 2.5, .deviation = 0.4};
constexpr Meaning::Trust kInTurns{.least_likeness = 3, .deviation = 0.15};
// Someone who types fewer words than this wants those words, and the fewer the more so.
constexpr double kSentence = 5;

// A model cannot know that a word is in a quarter of this user's chats, as their name or their project's may
// be, and tells them little apart.
std::string without_habits(const Query& query, const index::Table& turns) {
  constexpr index::Doc kEnoughTurns = 100;
  std::string text;
  std::size_t copied = 0;
  std::size_t habits = 0;
  for (const TermFinder::Found& word : TermFinder(query).find(query.text)) {
    if (turns.size() < kEnoughTurns || word.term->rarity >= kTellingRarity || word.begin < copied) continue;
    text.append(query.text, copied, word.begin - copied);
    copied = word.end;
    ++habits;
  }
  return habits < query.words ? text.append(query.text, copied) : query.text;
}

double worth_of_words(const Query& query) {
  double typed = 0;
  for_each_word(query.text, [&](const Word& word) { typed += word.kind == Word::Kind::kPart ? 0 : 1; });
  return query.worth * std::min(1.0, typed / kSentence);
}

}  // namespace

Meaning::Both Meaning::of(const Query& query, const SearchContext& context, const Selection& turns,
                          const Selection& memories) {
  Both both;
  if (query.words == 0 || !context.meanings.is_on()) return both;
  std::vector<vectors::Documents> tables;
  if (!memories.is_empty()) tables.emplace_back(context.memories, context.excluded);
  if (!turns.is_empty()) tables.emplace_back(context.turns, context.excluded);
  std::vector<std::string> wordings{query.text};
  if (std::string bare = without_habits(query, context.turns.table()); bare != query.text)
    wordings.push_back(std::move(bare));

  std::vector<vectors::Nearness> found = context.meanings.compare(wordings, tables);
  for (std::size_t at = 0; at < found.size(); ++at) {
    Meaning& meaning = tables[at].are_turns() ? both.turns : both.memories;
    meaning.nearness_.emplace(std::move(found[at]));
    meaning.trust_ = tables[at].are_turns() ? kInTurns : kInMemories;
    meaning.unit_ = meaning.trust_.deviation * worth_of_words(query);
  }
  return both;
}

std::vector<index::Doc> Meaning::seeds(const Selection& selection, std::size_t count) {
  std::vector<index::Doc> docs;
  if (!nearness_) return docs;
  const auto allows = [&](index::Doc doc) { return selection.allows(doc); };
  for (const vectors::Near& near : nearness_->nearest(std::clamp(count, kFewestSeeds, kMostSeeds), allows)) {
    if (makes_hit(near.doc)) docs.push_back(near.doc);
  }
  return docs;
}

bool Meaning::makes_hit(index::Doc doc) { return nearness_ && likeness(doc) >= trust_.least_likeness; }

double Meaning::standing(index::Doc doc) {
  if (!nearness_) return 0;
  const auto measure = nearness_->of(doc);
  return measure ? measure->standing : kUnknownStanding;
}

double Meaning::likeness(index::Doc doc) {
  const auto measure = nearness_ ? nearness_->of(doc) : std::nullopt;
  return measure ? measure->likeness : 0;
}

}  // namespace om::search
