#include "common/search/query/hidden_facts.h"

#include <algorithm>
#include <set>

#include "common/base/util/hash.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om::search {
namespace {

using index::Doc;

// More than is ever quoted of the start of a text.
constexpr std::size_t kLongestQuote = 2 * kKiB;
// A word in more turns than this is part of the user's daily talk.
constexpr std::uint32_t kMostTurnsOfRareWord = 50;
constexpr std::size_t kMostTermsOfShortFact = 4;
// So many conversations are passed over at most.
constexpr std::size_t kMostLeftOut = 64;

class QuotedTerms {
 public:
  QuotedTerms(std::string_view quote, const index::Table& turns) {
    std::set<std::uint64_t> all;
    for (const std::string& term : subject_terms(clip(quote, kLongestQuote))) {
      if (all.insert(hash(term)).second && term.size() > 2 && turns.count(term) <= kMostTurnsOfRareWord)
        rare_.insert(hash(term));
    }
    all_.assign(all.begin(), all.end());
  }

  const std::vector<std::uint64_t>& all() const { return all_; }

  // Half of a fact's terms give it away; of a short one about the person, a single rare one does.
  bool tell(const index::MemoryIndex::Overlap& overlap, bool is_personal) const {
    const auto& [shared, terms] = overlap;
    if (shared.size() >= std::min<std::size_t>(terms, 2) && 2 * shared.size() >= terms) return true;
    return is_personal && terms <= kMostTermsOfShortFact &&
           std::ranges::any_of(shared, [this](std::uint64_t term) { return rare_.contains(term); });
  }

  bool tell(const FactSignature& fact) const {
    index::MemoryIndex::Overlap overlap{.terms = fact.terms.size()};
    std::ranges::set_intersection(fact.terms, all_, std::back_inserter(overlap.shared));
    return !overlap.shared.empty() && tell(overlap, fact.project == 0);
  }

 private:
  std::vector<std::uint64_t> all_;
  std::set<std::uint64_t> rare_;
};

std::vector<Doc> memories_that_are(Status status, const SearchContext& shelves) {
  return shelves.memories.table().visible_with(facet_term(index::Facet::kStatus, name_of(status)));
}

}  // namespace

HiddenFacts::HiddenFacts(const SearchContext& shelves)
    : shelves_(shelves),
      forgotten_(shelves.turns.tombstones().facts()),
      archived_(memories_that_are(Status::kArchived, shelves)),
      superseded_(memories_that_are(Status::kSuperseded, shelves)) {}

bool HiddenFacts::show_in(const Turn& turn, std::string_view quote) {
  const QuotedTerms terms(quote, shelves_.turns.table());
  const auto is_told = [&](const FactSignature& fact) {
    return fact.profile == hash(turn.profile) && terms.tell(fact);
  };
  if (std::ranges::any_of(forgotten_, is_told)) return true;

  for (const auto& [doc, overlap] : shelves_.memories.overlapping(terms.all())) {
    const bool is_archived = std::ranges::binary_search(archived_, doc);
    if (!(is_archived || std::ranges::binary_search(superseded_, doc)) || !terms.tell(overlap, true))
      continue;
    const auto memory = shelves_.memories.load(doc);
    if (!memory || memory->profile != turn.profile) continue;
    // What was only overtaken is no secret, but the turn that said it would mislead.
    if (std::ranges::count(memory->evidence, turn.id, &Evidence::turn) != 0 ||
        (is_archived && terms.tell(overlap, memory->project.empty()))) {
      return true;
    }
  }
  return takes_back(turn) || is_taken_back(turn);
}

// These two hold also where no memory was made of the words.
bool HiddenFacts::takes_back(const Turn& turn) {
  if (!rules_) rules_.emplace();
  std::string text(clip(turn.user, kLongestQuote));
  std::ranges::replace_if(
      text,
      [](char c) {
        return contains(".!?", {&c, 1});
      },
      '\n');
  return std::ranges::any_of(split(text, '\n'), [this](std::string_view sentence) {
    return (*rules_)["forget"].matches(trim(sentence));
  });
}

bool HiddenFacts::is_taken_back(const Turn& turn) {
  if (turn.conversation.empty()) return false;
  const index::TurnIndex& turns = shelves_.turns;
  const std::vector<Doc> docs = turns.conversation(turn.conversation);
  const auto at = std::ranges::find_first_of(docs, turns.with_id(turn.id));
  return docs.end() - at > 1 && takes_back(turns.load(at[1]));
}

std::vector<Conversation> quotable_conversations(const SearchContext& shelves, const Filter& filter,
                                                 std::size_t limit) {
  HiddenFacts hidden(shelves);
  std::vector<Conversation> quotable;
  for (std::size_t seen = 0, wanted = limit; quotable.size() < limit; wanted += limit + kMostLeftOut / 4) {
    std::vector<Conversation> recent = recent_conversations(shelves, filter, wanted);
    for (; seen < recent.size() && quotable.size() < limit; ++seen) {
      auto& [first, last, turns] = recent[seen];
      if (hidden.show_in(first, first.user)) continue;
      if (turns > 1 && hidden.show_in(last, last.user)) last.user.clear();
      for (Turn* turn : {&first, &last}) {
        if (!turn->assistant.empty() && hidden.show_in(*turn, turn->assistant)) turn->assistant.clear();
      }
      quotable.push_back(std::move(recent[seen]));
    }
    if (recent.size() < wanted || seen - quotable.size() >= kMostLeftOut) break;
  }
  return quotable;
}

}  // namespace om::search
