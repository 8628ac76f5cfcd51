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

// A word that occurs in more turns than this is too common to identify a fact.
constexpr std::size_t kMostTurnsOfRareTerm = 50;
// Two terms match if the shorter is at least this long and the longer adds only a short suffix, as with
// "allergic" and "allergy".
constexpr std::size_t kShortestStem = 6;

// Ignored terms, so that "my daughter Noor" matches "Has a daughter named Noor".
constexpr auto kIgnoredTerms = std::to_array<std::string_view>({"call", "name", "user"});

bool are_variants(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  return a == b || (a.size() >= kShortestStem && b.size() <= a.size() + 2 && b.starts_with(a));
}

class Fact {
 public:
  Fact(const Memory& memory, bool any_profile, const index::Table& turns)
      : memory_(memory), any_profile_(any_profile) {
    const std::string lead = extract::project_prefix(memory);
    std::string_view text = memory.text;
    consume(text, lead);
    std::set<std::string> names;
    for (const std::string& entity : memory.entities) {
      for (std::string& term : stemmer_.terms(entity)) names.insert(std::move(term));
    }
    for (std::string& term : stemmer_.terms(text)) {
      if (std::ranges::count(kIgnoredTerms, term) == 0 && std::ranges::count(terms_, term, &Term::text) == 0)
        terms_.push_back({std::move(term)});
    }
    // The distinctive terms are the rare names. If there are no names, they are all rare terms except the
    // verb.
    has_names_ = std::ranges::any_of(terms_, [&](const Term& term) { return names.contains(term.text); });
    for (Term& term : terms_) {
      term.is_distinctive =
          (has_names_ ? names.contains(term.text) : &term != terms_.data() || terms_.size() == 1) &&
          turns.count(term.text) <= kMostTurnsOfRareTerm;
    }
  }

  // Returns the documents that may mention the fact. Looks up each term with `prefix` in front.
  std::set<index::Doc> candidates(const index::Table& table, const std::string& prefix = "") const {
    std::set<index::Doc> found;
    std::vector<std::uint32_t> counts(table.size());
    for (const Term& term : terms_) {
      std::set<std::string> variants{term.text};
      if (term.text.size() >= kShortestStem) {
        table.for_each_term(prefix + term.text.substr(0, kShortestStem),
                            [&](const std::string& other, std::uint32_t) {
                              if (are_variants(term.text, other.substr(prefix.size())))
                                variants.insert(other.substr(prefix.size()));
                            });
      }
      for (const std::string& each : variants) {
        for (const index::Doc doc : table.visible_with(prefix + each)) {
          if (++counts[doc] >= needed() || term.is_distinctive) found.insert(doc);
        }
      }
    }
    return found;
  }

  // Returns the first place where `text`, a field of `record`, restates the fact. Failing that, returns the
  // first place with most of the fact's words, or else with a distinctive one.
  template <typename Record>
  std::optional<Mention> mention_in(const Record& record, std::string_view text,
                                    Speaker speaker = Speaker::kNone) {
    if (!is_in_scope(record)) return std::nullopt;
    const bool is_other_profile = record.profile != memory_.profile;
    const Places places = places_in(text, is_other_profile ? Speaker::kNone : speaker);
    const auto at = places.restated                         ? places.restated
                    : places.most_words || is_other_profile ? places.most_words
                                                            : places.distinctive;
    if (!at) return std::nullopt;
    return Mention{.record = record,
                   .reach = places.restated ? Reach::kRestating : Reach::kAll,
                   .excerpt = excerpt(text, *at)};
  }

  // A quick test of whether mention_in() could match, which does not need the record.
  bool may_match(std::string_view text) {
    const Places places = places_in(text, Speaker::kNone);
    return places.most_words || places.distinctive;
  }

 private:
  struct Term {
    std::string text;
    bool is_distinctive = false;
  };

  // Byte offsets of the first match of each kind.
  struct Places {
    std::optional<std::size_t> restated;     // Most of the fact's words, in a statement about the user.
    std::optional<std::size_t> most_words;   // Most of the fact's words.
    std::optional<std::size_t> distinctive;  // One distinctive word.
  };

  template <typename Record>
  bool is_in_scope(const Record& record) const {
    return (any_profile_ || record.profile == memory_.profile) &&
           (memory_.project.empty() || record.project.empty() || record.project == memory_.project ||
            (!memory_.repo.empty() && record.repo == memory_.repo));
  }

  Places places_in(std::string_view text, Speaker speaker) {
    Places places;
    Subject subject(text, speaker, terms_.size());
    std::vector<std::size_t> last_seen(terms_.size());  // Word positions, counted from 1.
    std::size_t position = 0;
    for_each_word(text, [&](const Word& word) {
      if (places.restated) return;
      ++position;
      const std::string_view term = is_stop_word(word.text) ? "" : stemmer_.term(word.text);
      const auto known =
          std::ranges::find_if(terms_, [&](const Term& own) { return are_variants(own.text, term); });
      subject.read(word, known != terms_.end());
      if (known == terms_.end()) return;
      last_seen[static_cast<std::size_t>(known - terms_.begin())] = position;
      if (known->is_distinctive && !places.distinctive) places.distinctive = word.begin;
      const std::size_t near = position - std::min(position - 1, 3 * terms_.size());
      if (!places.most_words && has_enough(last_seen, near)) places.most_words = word.begin;
      // The verb is optional if the fact has a name: "my blue Volvo" matches without "drives". Otherwise it
      // is required: "my tabs and spaces" states no preference.
      const std::size_t start = subject.start();
      if (start != 0 && has_enough(last_seen, std::max(near, start)) &&
          (has_names_ || last_seen.front() >= start))
        places.restated = word.begin;
    });
    return places;
  }

  // Returns how many terms must match. A short fact may lack only its verb, because "likes black tea" is not
  // "likes green tea".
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

// Returns, by id, the texts of each memory that has more than one text in the journal, or an undone edit.
std::map<std::string, std::set<std::string>> rewordings(const Store& store) {
  std::map<std::string, std::set<std::string>> texts;
  std::set<std::string> undone;
  json::Document document;
  for_each_journal_line(store, [&](std::string_view line) {
    const json::Value record = document.parse(line);
    const std::string id(record[record["kind"].str() == "edit" ? "memory" : "id"].str());
    if (record["undoes"]) undone.insert(id);
    for (const json::Value text : {record["text"], record["anchor"]["text"]}) {
      if (text.is_string()) texts[id].emplace(text.str());
    }
  });
  std::erase_if(texts,
                [&](const auto& each) { return each.second.size() < 2 && !undone.contains(each.first); });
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
      const Speaker speaker = text.data() == turn.user.data()        ? Speaker::kUser
                              : text.data() == turn.assistant.data() ? Speaker::kAssistant
                                                                     : Speaker::kNone;
      keep_closest(fact.mention_in(turn, text, speaker), doc, found);
    }
  }
  for (const index::Doc doc : fact.candidates(turns.table(), facet_term(index::Facet::kUnknownField))) {
    const Turn turn = turns.load(doc);
    keep_closest(fact.mention_in(turn, index::unknown_text(turn)), doc, found);
  }
}

// Whether the turn states a different fact with similar words, such as "I live in New York" for "Lives in
// York".
bool names_another(const Turn& turn, const FactSignature& fact, ClaimIndex& claims) {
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

// These matches are only offered to the user, because words alone mislead: "Has a sister who lives in Oslo"
// contains every word of "Lives in Oslo".
void search_memories(Fact& fact, CortexWriter& writer,
                     const std::map<std::string, std::set<std::string>>& reworded, Mentions& found) {
  for (const index::Doc doc : fact.candidates(writer.memories().table())) {
    const auto other = writer.memories().load(doc);
    if (auto mention = other ? fact.mention_in(*other, other->text) : std::nullopt)
      found.memories.emplace(other->id, std::move(*mention));
  }
  for (const auto& [id, texts] : reworded) {
    for (const std::string& text : texts) {
      const auto other = fact.may_match(text) ? writer.current(id) : std::nullopt;
      auto mention = other ? fact.mention_in(*other, text) : std::nullopt;
      if (!mention) continue;
      mention->in_earlier_wording = text != other->text;
      found.memories.emplace(id, std::move(*mention));
    }
  }
}

}  // namespace

Mentions find_mentions(const std::map<std::string, Memory>& wordings, bool any_profile, const Store& store,
                       const index::TurnIndex& turns, CortexWriter& writer) {
  Mentions found;
  if (wordings.empty()) return found;
  const auto reworded = rewordings(store);
  for (const auto& [text, memory] : wordings) {
    Fact fact(memory, any_profile, turns.table());
    const FactSignature signature = FactSignature::of(memory);
    Mentions own;
    search_turns(fact, turns, own);
    for (auto& [doc, mention] : own.turns) {
      if (mention.reach == Reach::kRestating &&
          names_another(std::get<Turn>(mention.record), signature, writer.claims()))
        mention.reach = Reach::kAll;
      keep_closest(std::move(mention), doc, found);
    }
    search_memories(fact, writer, reworded, found);
    for (const Memory& duplicate : writer.memories().revealing(signature))
      found.memories.insert_or_assign(duplicate.id, Mention{.record = duplicate,
                                                            .reach = Reach::kRestating,
                                                            .excerpt = printable_line(duplicate.text)});
  }
  return found;
}

}  // namespace om::memory
