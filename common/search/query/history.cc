#include "common/search/query/history.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "common/base/text/unicode.h"
#include "common/base/util/strings.h"
#include "common/store/records/future_dates.h"

namespace om::search {

using index::Doc;
using index::Facet;

std::string resolve_conversation(const SearchContext& context, std::string_view id) {
  if (context.turns.table().count(index::conversation_term(id)) != 0) return std::string(id);
  const std::vector<Doc> turns = context.turns.with_id(id);
  return turns.empty() ? "" : context.turns.load(turns.back()).conversation;
}

std::vector<Hit> with_neighbours(const SearchContext& context, const Hit& hit, std::size_t count) {
  const Turn& turn = *hit.turn();
  const std::vector<Doc> docs = context.turns.conversation(turn.conversation);
  const auto at = static_cast<std::size_t>(std::ranges::find(docs, hit.doc) - docs.begin());
  if (at == docs.size()) return {hit};
  std::vector<Hit> hits;
  for (std::size_t next = at - std::min(at, count); next < docs.size() && (next <= at || next - at <= count);
       ++next) {
    if (context.excluded.has_turn(docs[next]) && !context.excluded.has_turn(hit.doc)) continue;
    Hit other = next == at ? hit : Hit{context.turns.load(docs[next]), 0, docs[next]};
    if (other.turn()->profile == turn.profile) hits.push_back(std::move(other));
  }
  return hits;
}

std::vector<Doc> latest_turns(const SearchContext& context, const Selection& selection, std::size_t limit) {
  const index::Table& table = context.turns.table();
  std::vector<std::pair<Time, Doc>> latest;
  const Time latest_valid = latest_valid_time();
  for (Doc doc = selection.is_empty() || limit == 0 ? 0 : table.size(); doc-- > 0;) {
    if (!selection.allows(doc)) continue;
    const std::pair turn(table.time(doc) > latest_valid ? Time() : table.time(doc), doc);
    if (latest.size() == limit && turn < latest.back()) continue;
    const std::uint32_t thread = table.stats(doc).thread;
    const auto same = std::ranges::find_if(
        latest, [&](const auto& other) { return table.stats(other.second).thread == thread; });
    if (thread != 0 && same != latest.end()) {
      if (*same > turn) continue;
      latest.erase(same);
    }
    latest.insert(std::ranges::upper_bound(latest, turn, std::greater()), turn);
    if (latest.size() > limit) latest.pop_back();
  }
  std::vector<Doc> docs(latest.size());
  std::ranges::transform(latest, docs.begin(), &std::pair<Time, Doc>::second);
  return docs;
}

Conversation conversation_ending_in(const SearchContext& context, const Selection& selection, Doc doc) {
  Turn last = context.turns.load(doc);
  std::vector<Doc> docs = context.turns.conversation(last.conversation);
  std::erase_if(docs, [&](Doc other) { return !selection.allows(other); });
  Turn first = docs.empty() ? last : context.turns.load(docs.front());
  return {std::move(first), std::move(last), std::max<std::size_t>(docs.size(), 1)};
}

std::vector<Conversation> recent_conversations(const SearchContext& context, const Filter& filter,
                                               std::size_t limit) {
  const Selection selection = Selection::of_turns(context, filter);
  std::vector<Conversation> conversations;
  for (const Doc doc : latest_turns(context, selection, limit))
    conversations.push_back(conversation_ending_in(context, selection, doc));
  return conversations;
}

std::optional<Memory> resolve_memory(const SearchContext& context, std::string_view id) {
  if (auto exact = context.memory(id)) return exact;
  const index::Table& table = context.memories.table();
  std::set<std::string_view> ids;
  for (Doc doc = 0; doc < table.size(); ++doc) {
    if (table.is_hidden(doc)) continue;
    if (const std::string_view candidate = id_in(table.entry(doc).label); candidate.starts_with(id))
      ids.insert(candidate);
  }
  if (ids.size() > 1)
    throw Error(fmt::format("{} memories have an id with that prefix", ids.size()), "give more of the id");
  return ids.empty() ? std::nullopt : context.memory(*ids.begin());
}

std::vector<Memory> predecessors(const SearchContext& context, const Memory& memory) {
  std::set<std::string> seen{memory.id};
  std::vector<Memory> found{memory};
  for (std::size_t at = 0; at < found.size(); ++at) {
    for (Memory& old : context.memories.superseded_by(found[at].id)) {
      if (seen.insert(old.id).second) found.push_back(std::move(old));
    }
  }
  found.erase(found.begin());
  std::ranges::sort(found, std::greater(), &Memory::updated);
  return found;
}

Neighbourhood related(const SearchContext& context, std::string_view entity, const Filter& filter,
                      std::size_t limit) {
  const index::Table& table = context.memories.table();
  const Selection selection(table, Selection::Of::kMemories, filter);
  if (limit == 0) limit = std::numeric_limits<std::size_t>::max();
  Neighbourhood around;
  std::set<Doc> seen;
  const auto gather = [&](std::string_view name, double score) {
    std::vector<Doc> docs = table.visible_with(facet_term(Facet::kEntity, fold(name)));
    // "Noor" also finds "Noor Haddad", and a name that was typed without its capital.
    if (const auto terms = Stemmer().terms(name); score == 1 && terms.size() == 1) {
      for (const Doc doc : table.visible_with(terms.front())) docs.push_back(doc);
    }
    std::ranges::sort(docs, std::greater(), [&](Doc doc) { return table.time(doc); });
    for (const Doc doc : docs) {
      if (around.memories.size() == limit || selection.is_empty()) return;
      if (!selection.allows(doc) || !seen.insert(doc).second) continue;
      if (auto memory = context.memory(doc); memory && passes(*memory, filter)) {
        around.memories.push_back({std::move(*memory), score, doc});
      }
    }
  };

  gather(entity, 1);
  std::map<std::string, std::size_t> frequency;
  for (const Hit& hit : around.memories) {
    for (const std::string& other : hit.memory()->entities) {
      if (fold(other) != fold(entity) && frequency[fold(other)]++ == 0) around.entities.push_back(other);
    }
  }
  std::ranges::stable_sort(around.entities, std::greater(),
                           [&](const std::string& name) { return frequency[fold(name)]; });
  for (const std::string& other : around.entities) gather(other, 0.5);
  return around;
}

}  // namespace om::search
