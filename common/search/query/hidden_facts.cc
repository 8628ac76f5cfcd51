#include "common/search/query/hidden_facts.h"

#include <algorithm>
#include <set>

#include "common/base/util/hash.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/search/query/reply_outcome.h"

namespace om::search {
namespace {

using index::Doc;

// Longer than any quote from the start of a text.
constexpr std::size_t kLongestQuote = 2 * kKiB;
// A word that occurs in more turns than this is too common to identify a fact.
constexpr std::uint32_t kMaxTurnsOfRareWord = 50;
constexpr std::size_t kMaxTermsOfShortFact = 4;
// The maximum number of conversations to skip.
constexpr std::size_t kMaxSkipped = 64;

class QuotedTerms {
 public:
  QuotedTerms(std::string_view quote, const index::Table& turns) {
    std::set<std::uint64_t> all;
    for (const std::string& term : subject_terms(clip(quote, kLongestQuote))) {
      if (all.insert(hash(term)).second && term.size() > 2 && turns.count(term) <= kMaxTurnsOfRareWord)
        rare_.insert(hash(term));
    }
    all_.assign(all.begin(), all.end());
  }

  const std::vector<std::uint64_t>& all() const { return all_; }

  // A quote reveals a fact if it has half of the fact's terms. For a short personal fact, one rare term is
  // enough.
  bool reveal(const index::MemoryIndex::Overlap& overlap, bool is_personal) const {
    const auto& [shared, terms] = overlap;
    if (shared.size() >= std::min<std::size_t>(terms, 2) && 2 * shared.size() >= terms) return true;
    return is_personal && terms <= kMaxTermsOfShortFact &&
           std::ranges::any_of(shared, [this](std::uint64_t term) { return rare_.contains(term); });
  }

  bool reveal(const FactSignature& fact) const {
    index::MemoryIndex::Overlap overlap{.terms = fact.terms.size()};
    std::ranges::set_intersection(fact.terms, all_, std::back_inserter(overlap.shared));
    return !overlap.shared.empty() && reveal(overlap, fact.project == 0);
  }

 private:
  std::vector<std::uint64_t> all_;
  std::set<std::uint64_t> rare_;
};

std::vector<Doc> memories_with_status(Status status, const SearchContext& context) {
  return context.memories.table().visible_with(facet_term(index::Facet::kStatus, name_of(status)));
}

}  // namespace

HiddenFacts::HiddenFacts(const SearchContext& context)
    : context_(context),
      forgotten_(context.turns.tombstones().facts()),
      archived_(memories_with_status(Status::kArchived, context)),
      superseded_(memories_with_status(Status::kSuperseded, context)) {}

bool HiddenFacts::revealed_by(const Turn& turn, std::string_view quote) {
  const QuotedTerms terms(quote, context_.turns.table());
  const auto is_revealed = [&](const FactSignature& fact) {
    return fact.profile == hash(turn.profile) && terms.reveal(fact);
  };
  if (std::ranges::any_of(forgotten_, is_revealed)) return true;

  for (const auto& [doc, overlap] : context_.memories.overlapping(terms.all())) {
    const bool is_archived = std::ranges::binary_search(archived_, doc);
    if (!(is_archived || std::ranges::binary_search(superseded_, doc)) || !terms.reveal(overlap, true))
      continue;
    const auto memory = context_.memories.load(doc);
    if (!memory || memory->profile != turn.profile) continue;
    // A superseded fact is not secret, so only the turn that stated it is hidden: quoting that would mislead.
    if (std::ranges::count(memory->evidence, turn.id, &Evidence::turn) != 0 ||
        (is_archived && terms.reveal(overlap, memory->project.empty()))) {
      return true;
    }
  }
  return is_retraction(turn) || is_retracted(turn);
}

// This check and the next apply even if no memory was made from the retracted words.
bool HiddenFacts::is_retraction(const Turn& turn) {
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

bool HiddenFacts::is_retracted(const Turn& turn) {
  if (turn.conversation.empty()) return false;
  const index::TurnIndex& turns = context_.turns;
  const std::vector<Doc> docs = turns.conversation(turn.conversation);
  const auto at = std::ranges::find_first_of(docs, turns.with_id(turn.id));
  return docs.end() - at > 1 && is_retraction(turns.load(at[1]));
}

std::vector<Conversation> quotable_conversations(const SearchContext& context, const Filter& filter,
                                                 std::size_t limit) {
  HiddenFacts hidden(context);
  std::vector<Conversation> quotable;
  for (std::size_t seen = 0, wanted = limit; quotable.size() < limit; wanted += limit + kMaxSkipped / 4) {
    std::vector<Conversation> recent = recent_conversations(context, filter, wanted);
    for (; seen < recent.size() && quotable.size() < limit; ++seen) {
      auto& [first, last, turns] = recent[seen];
      if (hidden.revealed_by(first, first.user)) continue;
      if (turns > 1 && hidden.revealed_by(last, last.user)) last.user.clear();
      for (Turn* turn : {&first, &last}) {
        // What is checked must be what is quoted, and that comes from the end of a long reply.
        if (turn->assistant.size() > kLongestQuote) turn->assistant = outcome_in(turn->assistant, 200);
        if (!turn->assistant.empty() && hidden.revealed_by(*turn, turn->assistant)) turn->assistant.clear();
      }
      quotable.push_back(std::move(recent[seen]));
    }
    if (recent.size() < wanted || seen - quotable.size() >= kMaxSkipped) break;
  }
  return quotable;
}

}  // namespace om::search
