// Statistics for the page: memory counts, turns for each day, and entities that are named together.
#include <algorithm>
#include <map>

#include "common/base/text/unicode.h"
#include "tools/om-serve/api/operations.h"

namespace om::serve {
namespace {

using index::Doc;
using index::Facet;

struct Group {
  std::string name;
  std::vector<Doc> docs;
};

// Returns the facet values that the most active memories have. The index's count includes inactive memories,
// so it is an upper bound, and rarer values can be skipped.
std::vector<Group> most_common(const search::SearchContext& indexes, const Catalogue& catalogue,
                               const search::Selection& selection, Facet facet, std::size_t limit) {
  std::map<std::string, std::size_t> counts;
  indexes.memories.table().for_each_term(
      facet_term(facet),
      [&](const std::string& term, std::uint32_t count) { counts[term.substr(1)] += count; });
  std::multimap<std::size_t, std::string_view, std::greater<>> by_count;
  for (const auto& [value, count] : counts) by_count.emplace(count, value);

  std::vector<Group> best;
  const auto size_of = [](const Group& group) { return group.docs.size(); };
  for (const auto& [count, value] : by_count) {
    if (best.size() == limit && count <= best.back().docs.size()) break;
    Group group{std::string(value), catalogue.active_with(indexes, selection, facet, value)};
    if (group.docs.empty()) continue;
    const auto place = std::ranges::upper_bound(best, group.docs.size(), std::greater(), size_of);
    best.insert(place, std::move(group));
    if (best.size() > limit) best.pop_back();
  }
  return best;
}

// Returns the turns of each source, starting with the source that has the most.
std::vector<Group> turns_by_source(const search::SearchContext& indexes, const search::Filter& filter) {
  const index::Table& table = indexes.turns.table();
  const search::Selection selection = search::Selection::of_turns(indexes, filter);
  std::vector<Group> sources;
  for (const std::string& source : search::facet_values(table, Facet::kSource)) {
    std::vector<Doc> docs = table.visible_with(facet_term(Facet::kSource, source));
    std::erase_if(docs, [&](Doc doc) { return selection.is_empty() || !selection.allows(doc); });
    if (!docs.empty()) sources.push_back({source, std::move(docs)});
  }
  std::ranges::sort(sources, [](const Group& a, const Group& b) {
    return a.docs.size() != b.docs.size() ? a.docs.size() > b.docs.size() : a.name < b.name;
  });
  return sources;
}

void write_groups(json::Writer& out, std::string_view name, const std::vector<Group>& groups) {
  out.key(name).begin_array();
  for (const Group& group : groups)
    out.begin_object().field("name", group.name).field("count", group.docs.size()).end_object();
  out.end_array();
}

// Adds the projects that have active memories, starting with the one that has the most.
void write_projects(json::Writer& out, const search::SearchContext& indexes, const Catalogue& catalogue,
                    const search::Selection& selection, const std::string& profile) {
  const Projects projects(indexes, profile);
  std::multimap<std::ptrdiff_t, const KnownProject*, std::greater<>> by_count;
  for (const KnownProject& project : projects.all()) {
    const auto active = std::ranges::count(project.records_in(indexes.memories.table(), selection),
                                           Status::kActive, [&](Doc doc) { return catalogue.status(doc); });
    if (active != 0) by_count.emplace(active, &project);
  }
  out.key("projects").begin_array();
  for (const auto& [count, project] : by_count)
    out.begin_object()
        .field("name", project->paths.front())
        .field("label", project->name)
        .field("count", count)
        .end_object();
  out.end_array();
}

std::size_t count_shared(const std::vector<Doc>& a, const std::vector<Doc>& b) {
  std::vector<Doc> both;
  std::ranges::set_intersection(a, b, std::back_inserter(both));
  return both.size();
}

// Returns the start of each of the last `days` local days, followed by the end of today.
std::vector<Time> midnights(Time today, std::size_t days) {
  const auto day_of = [&](Time time) {
    return parse_period(format_day(time, Zone::kLocal), today, Zone::kLocal);
  };
  std::vector<Time> times{day_of(today).end};
  while (times.size() <= days) times.push_back(day_of(times.back() - std::chrono::hours(12)).begin);
  std::ranges::reverse(times);
  return times;
}

}  // namespace

Response get_overview(RequestContext& context, const Call& call) {
  search::Filter filter = context.filter(call);
  filter.suggestions = search::Suggestions::kIncluded;
  return context.browse([&](const search::SearchContext& indexes, const Catalogue& catalogue) {
    const index::Table& table = indexes.memories.table();
    const search::Selection selection(table, search::Selection::Of::kMemories, filter);
    std::set<std::string> profiles = search::facet_values(table, Facet::kProfile);
    profiles.merge(search::facet_values(indexes.turns.table(), Facet::kProfile));
    profiles.insert(filter.profile);
    std::array<std::size_t, 4> by_status{};
    for (Doc doc = selection.is_empty() ? 0 : table.size(); doc-- > 0;) {
      if (selection.allows(doc)) ++by_status.at(static_cast<std::size_t>(catalogue.status(doc)));
    }

    json::Writer out;
    out.begin_object().field("profile", filter.profile).key("profiles").list(profiles);
    for (const Status status : {Status::kActive, Status::kSuggested, Status::kSuperseded, Status::kArchived})
      out.field(name_of(status), by_status.at(static_cast<std::size_t>(status)));
    out.field("pinned", catalogue.active_with(indexes, selection, Facet::kFlag, index::kPinnedFlag).size());
    write_groups(out, "categories",
                 most_common(indexes, catalogue, selection, Facet::kCategory, kCategoryNames.size()));
    write_projects(out, indexes, catalogue, selection, filter.profile);
    out.field("review", context.review().update(indexes, catalogue, filter.profile).size());
    write_groups(out, "sources", turns_by_source(indexes, filter));
    return reply_with(out);
  });
}

Response get_activity(RequestContext& context, const Call& call) {
  const std::vector<Time> edges = midnights(now(), call.count("days"));
  search::Filter filter = context.filter(call);
  filter.period = {edges.front(), edges.back()};
  return context.recall().read([&](const search::SearchContext& indexes) {
    json::Writer out;
    out.begin_object().key("days").begin_array();
    for (std::size_t day = 0; day + 1 < edges.size(); ++day) out.value(format_day(edges[day], Zone::kLocal));
    out.end_array().key("sources").begin_array();
    for (const Group& source : turns_by_source(indexes, filter)) {
      std::vector<std::size_t> turns(edges.size() - 1);
      for (const Doc doc : source.docs) {
        const auto next = std::ranges::upper_bound(edges, indexes.turns.table().time(doc));
        ++turns[static_cast<std::size_t>(next - edges.begin()) - 1];
      }
      out.begin_object().field("name", source.name).key("turns").list(turns).end_object();
    }
    return reply_with(out.end_array());
  });
}

Response get_entities(RequestContext& context, const Call& call) {
  const search::Filter filter = context.filter(call);
  return context.browse([&](const search::SearchContext& indexes, const Catalogue& catalogue) {
    const search::Selection selection(indexes.memories.table(), search::Selection::Of::kMemories, filter);
    const std::vector<Group> entities =
        most_common(indexes, catalogue, selection, Facet::kEntity, call.count("limit"));
    json::Writer out;
    out.begin_object().key("entities").begin_array();
    for (const Group& entity : entities) {
      // The index has the name in lower case.
      const Memory latest = indexes.memory(entity.docs.back()).value_or(Memory());
      const auto written =
          std::ranges::find(latest.entities, entity.name, [](const std::string& name) { return fold(name); });
      out.begin_object().field("name", written == latest.entities.end() ? entity.name : *written);
      out.field("count", entity.docs.size()).field("category", name_of(latest.category)).end_object();
    }
    out.end_array().key("links").begin_array();
    for (std::size_t from = 0; from < entities.size(); ++from) {
      for (std::size_t to = from + 1; to < entities.size(); ++to) {
        if (const std::size_t count = count_shared(entities[from].docs, entities[to].docs))
          out.begin_object().field("from", from).field("to", to).field("count", count).end_object();
      }
    }
    return reply_with(out.end_array());
  });
}

}  // namespace om::serve
