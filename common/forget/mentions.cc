#include "common/forget/mentions.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "common/base/strings.h"
#include "common/base/utf8.h"
#include "common/recall/filter.h"
#include "common/text/terms.h"
#include "common/text/words.h"

namespace om {
namespace {

// A word in more turns than this is part of the user's daily talk, and gives no one fact away.
constexpr std::size_t kMostTellingTurns = 50;
// Terms are taken for one if the longer adds little to a start that is this long: "allergic" and "allergy".
constexpr std::size_t kShortestStem = 6;

constexpr auto kPersons =
    std::to_array<std::string_view>({"i", "im", "me", "my", "our", "user", "we", "you", "your", "youre"});
// "Has a daughter named Noor" is said again by "my daughter Noor".
constexpr auto kJoiners = std::to_array<std::string_view>({"call", "name", "user"});

bool are_kin(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  return a == b || (a.size() >= kShortestStem && b.size() <= a.size() + 2 && b.starts_with(a));
}

class Fact {
 public:
  Fact(const Memory& memory, const index::Table& turns) : memory_(memory) {
    const std::string lead = project_lead(memory);
    std::string_view text = memory.text;
    consume(text, lead);
    std::set<std::string> names;
    for (const std::string& entity : memory.entities) {
      for (std::string& term : stemmer_.terms(entity)) names.insert(std::move(term));
    }
    for (std::string& term : stemmer_.terms(text)) {
      if (std::ranges::count(kJoiners, term) == 0 && std::ranges::count(terms_, term, &Term::text) == 0)
        terms_.push_back({std::move(term)});
    }
    // Without names, all but the verb.
    const bool has_names =
        std::ranges::any_of(terms_, [&](const Term& term) { return names.contains(term.text); });
    for (Term& term : terms_) {
      term.telling = (has_names ? names.contains(term.text) : &term != terms_.data() || terms_.size() == 1) &&
                     turns.count(term.text) <= kMostTellingTurns;
    }
  }

  // The documents that may mention it.
  std::set<index::Doc> candidates(const index::Table& table) const {
    std::set<index::Doc> found;
    std::vector<std::uint32_t> counts(table.size());
    for (const Term& term : terms_) {
      std::set<std::string> kin{term.text};
      if (term.text.size() >= kShortestStem) {
        table.for_each_term(term.text.substr(0, kShortestStem), [&](const std::string& other, std::uint32_t) {
          if (are_kin(term.text, other)) kin.insert(other);
        });
      }
      for (const std::string& each : kin) {
        for (const index::Doc doc : table.visible_with(each)) {
          if (++counts[doc] >= needed() || term.telling) found.insert(doc);
        }
      }
    }
    return found;
  }

  template <typename Record>
  bool is_in_scope(const Record& record) const {
    return record.profile == memory_.profile &&
           (memory_.project.empty() || record.project.empty() || record.project == memory_.project ||
            (!memory_.repo.empty() && record.repo == memory_.repo));
  }

  // Of the first place where `text` restates it, or else has a telling word. The record is left unset.
  std::optional<Mention> mention_in(std::string_view text) {
    std::optional<std::size_t> restated, told;
    std::vector<std::size_t> last_seen(terms_.size());  // In words, from 1.
    std::size_t position = 0;
    std::size_t last_person = 0;
    for_each_word(text, [&](const Word& word) {
      if (restated) return;
      ++position;
      if (std::ranges::binary_search(kPersons, word.text)) last_person = position;
      if (is_stop_word(word.text)) return;
      const std::string_view term = stemmer_.term(word.text);
      const auto known =
          std::ranges::find_if(terms_, [&](const Term& own) { return are_kin(own.text, term); });
      if (known == terms_.end()) return;
      last_seen[static_cast<std::size_t>(known - terms_.begin())] = position;
      if (known->telling && !told) told = word.begin;
      // A fact of one word, "Is vegan", is restated only of someone.
      const bool of_someone = terms_.size() > 1 || (last_person != 0 && position - last_person <= 3);
      if (of_someone && has_enough(last_seen, position)) restated = word.begin;
    });
    if (!restated && !told) return std::nullopt;
    return Mention{.reach = restated ? Reach::kRestating : Reach::kAll,
                   .excerpt = excerpt(text, restated ? *restated : *told)};
  }

 private:
  struct Term {
    std::string text;
    bool telling = false;
  };

  // Of a short fact only the verb may be missing: "likes black tea" is not "likes green tea".
  std::size_t needed() const {
    const std::size_t count = terms_.size();
    return count <= 2 ? count : count <= 5 ? count - 1 : (3 * count + 3) / 4;
  }

  bool has_enough(const std::vector<std::size_t>& last_seen, std::size_t position) const {
    const auto is_near = [&](std::size_t seen) { return seen != 0 && position - seen <= 3 * terms_.size(); };
    const auto first = last_seen.begin() + (terms_.size() > 2 && terms_.size() <= 5 ? 1 : 0);
    return static_cast<std::size_t>(std::count_if(first, last_seen.end(), is_near)) >= needed();
  }

  static std::string excerpt(std::string_view text, std::size_t at) {
    constexpr std::size_t kBytesBefore = 36;
    const std::size_t from = clip(text, at - std::min(at, kBytesBefore)).size();
    return (from == 0 ? "" : "…") + abbreviate(squeeze(printable_line(clip(text.substr(from), 600))), 120);
  }

  const Memory& memory_;
  Stemmer stemmer_;
  std::vector<Term> terms_;
};

}  // namespace

void find_mentions(const Memory& memory, const index::TurnIndex& turns, const index::MemoryIndex& memories,
                   Mentions& found) {
  Fact fact(memory, turns.table());
  for (const index::Doc doc : fact.candidates(turns.table())) {
    const Turn turn = turns.load(doc);
    if (!fact.is_in_scope(turn)) continue;
    for (const std::string_view text : texts_of(turn)) {
      auto mention = fact.mention_in(text);
      const auto known = found.turns.find(doc);
      if (!mention || (known != found.turns.end() && known->second.reach <= mention->reach)) continue;
      mention->record = turn;
      found.turns.insert_or_assign(doc, std::move(*mention));
    }
  }
  // "Has a sister who lives in Oslo" has every word of "Lives in Oslo", and is another fact.
  for (const index::Doc doc : fact.candidates(memories.table())) {
    const auto other = memories.load(doc);
    if (!other || !fact.is_in_scope(*other)) continue;
    if (auto mention = fact.mention_in(other->text))
      found.memories.emplace(other->id, Mention{.record = *other, .excerpt = std::move(mention->excerpt)});
  }
}

}  // namespace om
