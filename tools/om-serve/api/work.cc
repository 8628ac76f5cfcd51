// The operations that list the projects, and the commands that worked in one.
#include <algorithm>
#include <unordered_set>

#include "common/search/work/commands.h"
#include "tools/om-serve/api/operations.h"

namespace om::serve {
namespace {

struct ProjectFigures {
  const KnownProject* project;
  std::size_t turns = 0;
  std::size_t conversations = 0;
  std::size_t memories = 0;
  Time latest;
  std::set<std::string_view> sources;
};

// Returns the source of each turn, as a view into `sources`.
std::vector<std::string_view> source_by_turn(const index::Table& turns,
                                             const std::set<std::string>& sources) {
  std::vector<std::string_view> by_turn(turns.size());
  for (const std::string& source : sources) {
    for (const index::Doc doc : turns.visible_with(facet_term(index::Facet::kSource, source)))
      by_turn[doc] = source;
  }
  return by_turn;
}

void write_figures(json::Writer& out, const ProjectFigures& figures) {
  const KnownProject& project = *figures.project;
  out.begin_object().field("path", project.paths.front()).field("name", project.name);
  out.key("paths").list(project.paths).optional_field("repo", project.repo);
  out.field("turns", figures.turns)
      .field("conversations", figures.conversations)
      .field("memories", figures.memories);
  out.field("time", format_time(figures.latest)).key("sources").list(figures.sources).end_object();
}

}  // namespace

Response list_projects(RequestContext& context, const Call& call) {
  const search::Filter filter{.profile = context.profile(call),
                              .suggestions = search::Suggestions::kIncluded};
  return context.browse([&](const search::SearchContext& indexes, const Catalogue& catalogue) {
    const index::Table& turns = indexes.turns.table();
    const index::Table& memories = indexes.memories.table();
    const search::Selection own_turns = search::Selection::of_turns(indexes, filter);
    const search::Selection own_memories(memories, search::Selection::Of::kMemories, filter);
    const std::set<std::string> sources = search::facet_values(turns, index::Facet::kSource);
    const std::vector<std::string_view> source_of = source_by_turn(turns, sources);

    const Projects projects(indexes, filter.profile);
    std::vector<ProjectFigures> listed;
    for (const KnownProject& project : projects.all()) {
      ProjectFigures figures{&project};
      std::unordered_set<std::uint32_t> threads;
      for (const index::Doc doc : project.records_in(turns, own_turns)) {
        const std::uint32_t thread = turns.stats(doc).thread;
        ++figures.turns;
        if (thread == 0 || threads.insert(thread).second) ++figures.conversations;
        figures.latest = std::max(figures.latest, turns.time(doc));
        figures.sources.insert(source_of[doc]);
      }
      for (const index::Doc doc : project.records_in(memories, own_memories)) {
        if (catalogue.status(doc) == Status::kActive) ++figures.memories;
        if (figures.turns == 0) figures.latest = std::max(figures.latest, memories.time(doc));
      }
      listed.push_back(std::move(figures));
    }
    std::ranges::stable_sort(listed, std::greater(), &ProjectFigures::latest);

    json::Writer out;
    out.begin_object().key("projects").begin_array();
    for (const ProjectFigures& figures : listed) write_figures(out, figures);
    return reply_with(out.end_array());
  });
}

Response list_commands(RequestContext& context, const Call& call) {
  const search::SearchRequest request{
      .words = call.text("q"), .filter = context.filter(call), .limit = call.count("limit")};
  json::Writer out;
  write_records(out.begin_object(), "commands",
                context.recall().read([&](const search::SearchContext& indexes) {
                  return search::working_commands(indexes, request);
                }));
  return reply_with(out);
}

}  // namespace om::serve
