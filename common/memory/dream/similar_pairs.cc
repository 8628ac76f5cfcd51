#include "common/memory/dream/similar_pairs.h"

#include <algorithm>
#include <map>
#include <set>

#include "common/base/util/strings.h"
#include "common/extract/claims/memory_id.h"
#include "common/search/query/filter.h"
#include "common/search/vectors/vector_search.h"

namespace om::memory {
namespace {

constexpr std::size_t kNeighboursTried = 4;
constexpr double kLeastCosine = 0.45;
// Negation lowers the cosine more than a synonym does, so contradictions have a lower threshold.
constexpr double kLikelyDuplicate = 0.8;
constexpr double kLikelyConflict = 0.6;

struct Wording {
  Wording(Memory its_memory, const extract::Rulebook& rules) : memory(std::move(its_memory)) {
    std::string_view text = extract::statement_of(memory);
    if (text.ends_with('.')) text.remove_suffix(1);
    const std::string affirmed = rules["opposite"].rewrite(std::string(text), 1);
    denies = affirmed != text;
    Memory plain = memory;
    plain.text = rules["alike"].rewrite(affirmed, 12);
    words = extract::memory_id(plain);
    // An id ignores symbols, such as the "<" in "x < 5", so add them.
    for (const char c : plain.text) {
      if (is_digit(c)) figures += c;
      if (is_ascii(c) && !is_alnum(c) && !contains(" ,'", {&c, 1})) words += c;
    }
  }

  Memory memory;
  bool denies = false;
  std::string words;
  std::string figures;
};

const std::string& scope_of(const Memory& memory) {
  return memory.repo.empty() ? memory.project : memory.repo;
}

Pair pair_of(const Wording& a, const Wording& b, double cosine) {
  const bool in_order =
      std::pair(last_stated(a.memory), a.memory.id) < std::pair(last_stated(b.memory), b.memory.id);
  const bool other_figures = !a.figures.empty() && !b.figures.empty() && a.figures != b.figures;
  return {.older = (in_order ? a : b).memory,
          .newer = (in_order ? b : a).memory,
          .cosine = cosine,
          .opposed = a.denies != b.denies || (other_figures && cosine >= kLikelyDuplicate),
          .sure = a.words == b.words && a.figures == b.figures};
}

}  // namespace

bool Pair::is_worth_showing() const {
  return sure || cosine >= (opposed ? kLikelyConflict : kLikelyDuplicate);
}

bool are_duplicates(const Memory& a, const Memory& b, const extract::Rulebook& rules) {
  const Pair pair = pair_of({a, rules}, {b, rules}, 0);
  return pair.sure && !pair.opposed;
}

Time last_stated(const Memory& memory) {
  const Time created = memory.created.value_or(Time());
  return memory.evidence.empty() ? created : std::max(created, memory.evidence.back().time.value_or(created));
}

std::vector<Pair> similar_pairs(const search::SearchContext& context, index::Doc from,
                                const extract::Rulebook& rules) {
  std::vector<Pair> pairs;
  auto cached = context.vector_search.cached_vectors(vectors::Documents(context.memories, context.excluded));
  if (!cached) return pairs;
  std::map<index::Doc, std::optional<Wording>> wordings;
  const auto wording_of = [&](index::Doc doc) -> const std::optional<Wording>& {
    const auto [known, is_new] = wordings.try_emplace(doc);
    auto memory = is_new ? context.memory(doc) : std::nullopt;
    if (memory && memory->status == Status::kActive) known->second.emplace(std::move(*memory), rules);
    return known->second;
  };

  const index::Table& table = context.memories.table();
  const std::string active = facet_term(index::Facet::kStatus, name_of(Status::kActive));
  std::set<std::pair<index::Doc, index::Doc>> seen;
  for (const std::string& profile : search::facet_values(table, index::Facet::kProfile)) {
    search::Selection selection(table, search::Selection::Of::kMemories, {.profile = profile});
    selection.require_any({active});
    for (index::Doc doc = from; doc < table.size() && !selection.is_empty(); ++doc) {
      const auto vector = selection.allows(doc) ? cached->vector(doc) : std::nullopt;
      if (!vector) continue;
      const auto is_other = [&](index::Doc other) { return other != doc && selection.allows(other); };
      for (const auto [other, cosine] :
           cached->nearest(vectors::QueryVector(*vector), kNeighboursTried, is_other)) {
        if (cosine < kLeastCosine || !seen.insert(std::minmax(doc, other)).second) continue;
        const auto& a = wording_of(doc);
        const auto& b = wording_of(other);
        if (!a || !b || scope_of(a->memory) != scope_of(b->memory)) continue;
        if (Pair pair = pair_of(*a, *b, cosine); pair.is_worth_showing()) pairs.push_back(std::move(pair));
      }
    }
  }
  return pairs;
}

}  // namespace om::memory
