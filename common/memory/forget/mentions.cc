#include "common/memory/forget/mentions.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "common/base/text/terms.h"
#include "common/base/text/words.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/memory/forget/subject.h"
#include "common/search/query/filter.h"
#include "common/store/files/journal_lines.h"
#include "common/store/files/record_files.h"

namespace om::memory {
namespace {

// A word in more turns than this is part of the user's daily talk, and gives no one fact away.
constexpr std::size_t kMostTellingTurns = 50;
// Terms are taken for one if the longer adds little to a start that is this long: "allergic" and "allergy".
constexpr std::size_t kShortestStem = 6;

// "Has a daughter named Noor" is said again by "my daughter Noor".
constexpr auto kJoiners = std::to_array<std::string_view>({"call", "name", "user"});

bool are_kin(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  return a == b || (a.size() >= kShortestStem && b.size() <= a.size() + 2 && b.starts_with(a));
}

class Fact {
 public:
  Fact(const Memory& memory, bool any_profile, const index::Table& turns)
      : memory_(memory), any_profile_(any_profile) {
    const std::string lead = extract::project_lead(memory);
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
    has_names_ = std::ranges::any_of(terms_, [&](const Term& term) { return names.contains(term.text); });
    for (Term& term : terms_) {
      term.telling =
          (has_names_ ? names.contains(term.text) : &term != terms_.data() || terms_.size() == 1) &&
          turns.count(term.text) <= kMostTellingTurns;
    }
  }

  // The documents that may mention it, by those of their terms that follow on `prefix`.
  std::set<index::Doc> candidates(const index::Table& table, const std::string& prefix = "") const {
    std::set<index::Doc> found;
    std::vector<std::uint32_t> counts(table.size());
    for (const Term& term : terms_) {
      std::set<std::string> kin{term.text};
      if (term.text.size() >= kShortestStem) {
        table.for_each_term(prefix + term.text.substr(0, kShortestStem),
                            [&](const std::string& other, std::uint32_t) {
                              if (are_kin(term.text, other.substr(prefix.size())))
                                kin.insert(other.substr(prefix.size()));
                            });
      }
      for (const std::string& each : kin) {
        for (const index::Doc doc : table.visible_with(prefix + each)) {
          if (++counts[doc] >= needed() || term.telling) found.insert(doc);
        }
      }
    }
    return found;
  }

  // Of the first place where `text`, which is of `record`, restates it; or else has most of its words, or a
  // telling one.
  template <typename Record>
  std::optional<Mention> mention_in(const Record& record, std::string_view text, Voice voice = Voice::kNone) {
    if (!is_in_scope(record)) return std::nullopt;
    const bool is_abroad = record.profile != memory_.profile;
    const Places places = places_in(text, is_abroad ? Voice::kNone : voice);
    const auto at = places.restated              ? places.restated
                    : places.echoed || is_abroad ? places.echoed
                                                 : places.told;
    if (!at) return std::nullopt;
    return Mention{.record = record,
                   .reach = places.restated ? Reach::kRestating : Reach::kAll,
                   .excerpt = excerpt(text, *at)};
  }

  // Whether mention_in() may find something, without the cost of loading the record.
  bool is_touched_by(std::string_view text) {
    const Places places = places_in(text, Voice::kNone);
    return places.echoed || places.told;
  }

 private:
  struct Term {
    std::string text;
    bool telling = false;
  };

  // In bytes.
  struct Places {
    std::optional<std::size_t> restated;  // Most of its words, said of the user.
    std::optional<std::size_t> echoed;    // Most of its words.
    std::optional<std::size_t> told;      // A telling one.
  };

  template <typename Record>
  bool is_in_scope(const Record& record) const {
    return (any_profile_ || record.profile == memory_.profile) &&
           (memory_.project.empty() || record.project.empty() || record.project == memory_.project ||
            (!memory_.repo.empty() && record.repo == memory_.repo));
  }

  Places places_in(std::string_view text, Voice voice) {
    Places places;
    Subject subject(text, voice, terms_.size());
    std::vector<std::size_t> last_seen(terms_.size());  // In words, from 1.
    std::size_t position = 0;
    for_each_word(text, [&](const Word& word) {
      if (places.restated) return;
      ++position;
      const std::string_view term = is_stop_word(word.text) ? "" : stemmer_.term(word.text);
      const auto known =
          std::ranges::find_if(terms_, [&](const Term& own) { return are_kin(own.text, term); });
      subject.read(word, known != terms_.end());
      if (known == terms_.end()) return;
      last_seen[static_cast<std::size_t>(known - terms_.begin())] = position;
      if (known->telling && !places.told) places.told = word.begin;
      const std::size_t near = position - std::min(position - 1, 3 * terms_.size());
      if (!places.echoed && has_enough(last_seen, near)) places.echoed = word.begin;
      // "My blue Volvo" needs no "drives", but "my tabs and spaces" is no preference.
      const std::size_t start = subject.start();
      if (start != 0 && has_enough(last_seen, std::max(near, start)) &&
          (has_names_ || last_seen.front() >= start))
        places.restated = word.begin;
    });
    return places;
  }

  // Of a short fact only the verb may be missing: "likes black tea" is not "likes green tea".
  std::size_t needed() const {
    const std::size_t count = terms_.size();
    return count <= 2 ? count : count <= 5 ? count - 1 : (3 * count + 3) / 4;
  }

  bool has_enough(const std::vector<std::size_t>& last_seen, std::size_t since) const {
    const auto is_near = [&](std::size_t seen) { return seen >= since; };
    const auto first = last_seen.begin() + (terms_.size() > 2 && terms_.size() <= 5 ? 1 : 0);
    return static_cast<std::size_t>(std::count_if(first, last_seen.end(), is_near)) >= needed();
  }

  static std::string excerpt(std::string_view text, std::size_t at) {
    constexpr std::size_t kBytesBefore = 36;
    const std::size_t from = clip(text, at - std::min(at, kBytesBefore)).size();
    return (from == 0 ? "" : "…") + abbreviate(squeeze(printable_line(clip(text.substr(from), 600))), 120);
  }

  const Memory& memory_;
  bool any_profile_;
  bool has_names_ = false;
  Stemmer stemmer_;
  std::vector<Term> terms_;
};

// By id, the wordings of each memory that the journal has in more than one.
std::map<std::string, std::set<std::string>> rewordings(const Store& store) {
  std::map<std::string, std::set<std::string>> texts;
  json::Document document;
  for_each_journal_line(store, [&](std::string_view line) {
    const json::Value record = document.parse(line);
    const std::string id(record[record["kind"].str() == "edit" ? "memory" : "id"].str());
    for (const json::Value text : {record["text"], record["anchor"]["text"]}) {
      if (text.is_string()) texts[id].emplace(text.str());
    }
  });
  std::erase_if(texts, [](const auto& each) { return each.second.size() < 2; });
  return texts;
}

void keep_closest(std::optional<Mention> mention, index::Doc doc, Mentions& found) {
  const auto known = found.turns.find(doc);
  if (mention && (known == found.turns.end() || mention->reach < known->second.reach))
    found.turns.insert_or_assign(doc, std::move(*mention));
}

void search_turns(Fact& fact, const index::TurnIndex& turns, Mentions& found) {
  for (const index::Doc doc : fact.candidates(turns.table())) {
    const Turn turn = turns.load(doc);
    for (const std::string_view text : search::texts_of(turn)) {
      const Voice voice = text.data() == turn.user.data()        ? Voice::kUser
                          : text.data() == turn.assistant.data() ? Voice::kAssistant
                                                                 : Voice::kNone;
      keep_closest(fact.mention_in(turn, text, voice), doc, found);
    }
  }
  for (const index::Doc doc : fact.candidates(turns.table(), facet_term(index::Facet::kUnknownField))) {
    const Turn turn = turns.load(doc);
    keep_closest(fact.mention_in(turn, index::unknown_text(turn)), doc, found);
  }
}

// Whether the turn only seems to restate the fact, as "I live in New York" does "Lives in York".
bool names_another(const Turn& turn, const FactSignature& fact, Claims& claims) {
  bool found = false;
  for (const extract::Claim* claim : claims.citing(turn.source, turn.id)) {
    FactSignature said = FactSignature::of(claim->memory);
    if (fact.is_revealed_by(said)) return false;
    said.names.clear();
    said.compounds.clear();
    found |= fact.is_revealed_by(said);
  }
  return found;
}

// "Has a sister who lives in Oslo" has every word of "Lives in Oslo", so these are only ever offered.
void search_memories(Fact& fact, CortexWriter& settlement,
                     const std::map<std::string, std::set<std::string>>& reworded, Mentions& found) {
  for (const index::Doc doc : fact.candidates(settlement.memories().table())) {
    const auto other = settlement.memories().load(doc);
    if (auto mention = other ? fact.mention_in(*other, other->text) : std::nullopt)
      found.memories.emplace(other->id, std::move(*mention));
  }
  for (const auto& [id, texts] : reworded) {
    for (const std::string& text : texts) {
      const auto other = fact.is_touched_by(text) ? settlement.current(id) : std::nullopt;
      auto mention = other ? fact.mention_in(*other, text) : std::nullopt;
      if (!mention) continue;
      mention->in_earlier_wording = text != other->text;
      found.memories.emplace(id, std::move(*mention));
    }
  }
}

}  // namespace

Mentions find_mentions(const std::map<std::string, Memory>& wordings, bool any_profile, const Store& store,
                       const index::TurnIndex& turns, CortexWriter& settlement) {
  Mentions found;
  if (wordings.empty()) return found;
  const auto reworded = rewordings(store);
  for (const auto& [text, memory] : wordings) {
    Fact fact(memory, any_profile, turns.table());
    const FactSignature gist = FactSignature::of(memory);
    Mentions own;
    search_turns(fact, turns, own);
    for (auto& [doc, mention] : own.turns) {
      if (mention.reach == Reach::kRestating &&
          names_another(std::get<Turn>(mention.record), gist, settlement.claims()))
        mention.reach = Reach::kAll;
      keep_closest(std::move(mention), doc, found);
    }
    search_memories(fact, settlement, reworded, found);
    for (const Memory& twin : settlement.memories().telling(gist))
      found.memories.insert_or_assign(
          twin.id, Mention{.record = twin, .reach = Reach::kRestating, .excerpt = printable_line(twin.text)});
  }
  return found;
}

}  // namespace om::memory
