// The operations that list memories and show the history of one.
#include <algorithm>
#include <set>

#include "common/base/text/unicode.h"
#include "common/memory/edit/timeline.h"
#include "common/search/query/history.h"
#include "tools/om-serve/api/lines.h"
#include "tools/om-serve/api/operations.h"

namespace om::serve {
namespace {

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

void write_events(json::Writer& out, const std::vector<Edit>& changes) {
  out.key("events").begin_array();
  for (const Edit& change : changes) {
    out.begin_object().field("time", format_time(change.time)).field("by", name_of(change.by));
    if (&change == changes.data()) out.field("first", true);
    if (change.text) out.field("text", *change.text);
    if (change.category) out.field("category", name_of(*change.category));
    if (change.project) out.field("project", *change.project);
    if (change.status) out.field("status", name_of(*change.status));
    if (change.pinned) out.field("pinned", *change.pinned);
    out.end_object();
  }
  out.end_array();
}

}  // namespace

Response list_memories(RequestContext& context, const Call& call) {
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

    std::vector<Listed> all = catalogue.list(indexes, selection, status);
    if (call.text("order") == "created") {
      for (Listed& listed : all) listed.key.time = indexes.memories.created(listed.item);
    }
    const Page page(call, std::move(all));
    json::Writer out;
    page.write_fields(out.begin_object());
    out.key("memories").begin_array();
    for (const Listed& listed : page.items()) {
      if (const auto memory = indexes.memory(listed.item)) write_json(out, *memory);
    }
    return reply_with(out.end_array());
  });
}

Response get_memory(RequestContext& context, const Call& call) {
  return {.body = to_json(context.memory(call)) + '\n'};
}

Response get_history(RequestContext& context, const Call& call) {
  const Memory memory = context.memory(call);
  const auto [earlier, later] = context.recall().read([&](const search::SearchContext& indexes) {
    return std::pair(search::predecessors(indexes, memory), later_than(indexes, memory));
  });
  json::Writer out;
  out.begin_object().key("memory").raw(to_json(memory));
  write_records(out, "earlier", earlier);
  write_records(out, "later", later);
  write_events(out, memory::Timelines(context.store(), context.session().diagnostics()).of(memory.id));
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
