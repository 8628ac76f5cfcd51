// The operations that list memories and show the history of one.
#include <algorithm>
#include <set>
#include <tuple>

#include "common/base/text/unicode.h"
#include "tools/om-serve/api/lines.h"
#include "tools/om-serve/api/operations.h"

namespace om::serve {
namespace {

// Returns the memories that `memory` has superseded, directly or not, newest first.
std::vector<Memory> earlier_than(const search::SearchContext& indexes, Catalogue& catalogue,
                                 const Memory& memory) {
  std::set<std::string> seen{memory.id};
  std::vector<Memory> found{memory};
  for (std::size_t at = 0; at < found.size(); ++at) {
    for (Memory& old : catalogue.replaced_by(indexes, found[at].id)) {
      if (seen.insert(old.id).second) found.push_back(std::move(old));
    }
  }
  found.erase(found.begin());
  std::ranges::sort(found, std::greater(), &Memory::updated);
  return found;
}

// Returns the memories that have superseded `memory`, newest first.
std::vector<Memory> later_than(const search::SearchContext& indexes, const Memory& memory) {
  std::set<std::string> seen{memory.id};
  std::vector<Memory> found;
  for (std::string id = memory.superseded_by; !id.empty() && seen.insert(id).second;) {
    auto next = indexes.memory(id);
    if (!next) break;
    id = next->superseded_by;
    found.insert(found.begin(), std::move(*next));
  }
  return found;
}

}  // namespace

Response list_memories(RequestContext& context, const Call& call) {
  const Slice slice(call);
  search::Filter filter = context.filter(call);
  filter.suggestions = search::Suggestions::kIncluded;
  const std::string wanted = call.text("status");
  const auto status = wanted == "all" ? std::nullopt : std::optional(parse_status(wanted));
  return context.browse([&](const search::SearchContext& indexes, const Catalogue& catalogue) {
    const index::Table& table = indexes.memories.table();
    search::Selection selection(table, search::Selection::Of::kMemories, filter);
    if (const std::string entity = call.text("entity"); !entity.empty())
      selection.require_any({facet_term(index::Facet::kEntity, fold(entity))});
    if (call.flag("pinned")) selection.require_any({facet_term(index::Facet::kFlag, index::kPinnedFlag)});

    // Suggestions are sorted by confidence first.
    std::vector<std::tuple<int, Time, index::Doc>> docs;
    for (index::Doc doc = selection.is_empty() ? 0 : table.size(); doc-- > 0;) {
      if (selection.allows(doc) && (!status || catalogue.status(doc) == status))
        docs.emplace_back(status == Status::kSuggested ? table.stats(doc).merit : 0, table.time(doc), doc);
    }
    const std::size_t end = std::min(slice.end, docs.size());
    std::partial_sort(docs.begin(), docs.begin() + static_cast<std::ptrdiff_t>(end), docs.end(),
                      std::greater());

    json::Writer out;
    out.begin_object().field("total", docs.size()).key("memories").begin_array();
    for (std::size_t at = slice.begin; at < end; ++at) {
      if (const auto memory = indexes.memory(std::get<index::Doc>(docs[at]))) write_json(out, *memory);
    }
    slice.write_next(out.end_array(), docs.size());
    return reply_with(out);
  });
}

Response get_memory(RequestContext& context, const Call& call) {
  return {.body = to_json(context.memory(call)) + '\n'};
}

Response get_history(RequestContext& context, const Call& call) {
  const Memory memory = context.memory(call);
  const auto [earlier, later] =
      context.browse([&](const search::SearchContext& indexes, Catalogue& catalogue) {
        return std::pair(earlier_than(indexes, catalogue, memory), later_than(indexes, memory));
      });
  json::Writer out;
  out.begin_object().key("memory").raw(to_json(memory));
  write_records(out, "earlier", earlier);
  write_records(out, "later", later);
  out.key("journal").begin_array();
  search_journal(context.store(), memory.id, [&](json::Value line) {
    const std::string_view kind = line["kind"].str();
    if ((kind == "memory" && line["id"].str() == memory.id) ||
        (kind == "edit" && line["memory"].str() == memory.id))
      out.value(line);
  });
  return reply_with(out.end_array());
}

}  // namespace om::serve
