#include "common/mcp/read_tools.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "common/base/util/strings.h"
#include "common/mcp/answers.h"
#include "common/mcp/caller.h"
#include "common/memory/dream/reflection.h"
#include "common/search/query/briefing.h"
#include "common/search/query/hidden_facts.h"
#include "common/search/work/handoff_text.h"
#include "common/search/work/opening.h"
#include "common/search/work/work_turns.h"

namespace om::mcp {
namespace {

// Enough for a page of ten, and to tell whether there is another.
constexpr std::size_t kFirstSearch = 11;

// Unless it is deep, ranking depends on the number of hits requested. Every page is therefore taken from the
// same series of increasingly large searches, so that pages never repeat or skip a hit.
std::string show_hits(Session& session, const Arguments& arguments, search::SearchRequest request,
                      std::size_t usual_limit, std::string_view if_none) {
  const bool is_ranked = !request.words.empty();
  return session.recall().read([&](const search::SearchContext& context) {
    const bool is_deep = request.depth == search::Depth::kDeep && context.vector_search.is_on();
    Page page(arguments, usual_limit);
    std::set<std::pair<bool, index::Doc>> seen;
    std::vector<search::Hit> shown;
    for (request.limit = is_ranked && !is_deep ? kFirstSearch : page.needed();; request.limit *= 3) {
      search::Search search(request);
      search.run(context, [&](search::Hit&& hit, const search::Query& query) {
        if (!seen.emplace(hit.turn() != nullptr, hit.doc).second) return;
        if (page.add([&] { return describe_hit(hit, query); })) shown.push_back(std::move(hit));
      });
      if (page.has_more() || search.found() < request.limit) break;
    }
    if (is_ranked) search::note_recalled(session.store(), shown);
    search::Given given = given_to_caller(session, arguments, request);
    for (const search::Hit& hit : shown) given.add(hit);
    search::note_given(session.store(), given);
    return page.text(if_none);
  });
}

// A turn without a conversation is treated as a conversation of its own.
std::vector<index::Doc> turns_of(const search::SearchContext& context, const std::string& id,
                                 const search::Filter& filter) {
  const std::string conversation = search::resolve_conversation(context, id);
  std::vector<index::Doc> docs =
      conversation.empty() ? context.turns.with_id(id) : context.turns.conversation(conversation);
  const search::Selection selection = search::Selection::of_turns(context, filter);
  std::erase_if(docs, [&](index::Doc doc) { return selection.is_empty() || !selection.allows(doc); });
  return docs;
}

std::string describe_insight(const search::SearchContext& context, const memory::Insight& insight) {
  const Evidence& latest = insight.evidence.front();
  const std::vector<index::Doc> docs = context.turns.with_id(latest.turn);
  const Turn turn = docs.empty() ? Turn{.id = latest.turn} : context.turns.load(docs.back());
  return fmt::format("{} ({}; last on {}, {}, conversation {})", search::one_line(insight.text, 450),
                     insight.type, format_day(*latest.time, Zone::kLocal),
                     search::one_line(latest.source, 40), handle_of(turn));
}

// Returns the date range and the number of turns from each source, or "" if there are no turns.
std::string overview(const search::SearchContext& context, const search::Filter& filter) {
  const index::Table& table = context.turns.table();
  const search::Selection selection = search::Selection::of_turns(context, filter);
  if (selection.is_empty()) return {};
  std::vector<std::string> counts;
  Time first = Time::max();
  Time last = Time::min();
  for (const std::string& source : search::facet_values(table, index::Facet::kSource)) {
    std::size_t count = 0;
    for (const index::Doc doc : table.visible_with(facet_term(index::Facet::kSource, source))) {
      if (!selection.allows(doc)) continue;
      ++count;
      first = std::min(first, table.time(doc));
      last = std::max(last, table.time(doc));
    }
    if (count != 0) counts.push_back(fmt::format("{} {}", source, count));
  }
  if (counts.empty()) return {};
  return fmt::format("Turns from {} to {}: {}", format_day(first, Zone::kLocal),
                     format_day(last, Zone::kLocal), search::one_line(join(counts, ", "), 600));
}

enum class Wanted { kPatterns, kActions };

std::string show_insights(Session& session, const Arguments& arguments, Wanted wanted,
                          std::string_view if_none) {
  const search::SearchRequest request = request_from(session, arguments);
  return session.recall().read([&](const search::SearchContext& context) {
    search::Filter filter = search::within_project(context, search::within_repository(request), request.here);
    // Chats that belong to no project are the user's own, wherever they ask.
    if (request.filter.projects.empty() && !filter.projects.empty()) filter.projects.emplace_back();
    Page page(arguments, 50);
    std::string counts = wanted == Wanted::kPatterns ? overview(context, filter) : "";
    if (!counts.empty()) page.add([&] { return counts; });
    for (const memory::Insight& insight : memory::reflect(context, filter, session.ingester().rules())) {
      const bool is_action = insight.type == "next_action";
      if (is_action == (wanted == Wanted::kActions))
        page.add([&] { return describe_insight(context, insight); });
    }
    return page.text(if_none);
  });
}

}  // namespace

search::SearchRequest request_from(const Session& session, const Arguments& arguments) {
  const std::string project = arguments.text("project");
  const Scope scope = session.assistants_scope(arguments.text("user_id"), project);
  search::SearchRequest request{.words = arguments.text("query"), .here = scope.project};
  search::Filter& filter = request.filter;
  filter.profile = scope.profile;
  if (!project.empty()) filter.projects = project_names(project);
  if (const std::string name = arguments.text("category"); !name.empty())
    filter.categories = {parse_category(name)};
  if (const std::string name = arguments.text("source"); !name.empty()) filter.sources = {name};
  if (const std::string date = arguments.text("since"); !date.empty())
    filter.period.begin = parse_period(date, now(), Zone::kLocal).begin;
  return request;
}

std::string get_context(Session& session, const Arguments& arguments) {
  search::SearchRequest request = request_from(session, arguments);
  search::limit_to_folder(request);
  const search::OpeningSettings settings = search::opening_settings(session.config());
  const std::string_view note = session.refresh();
  search::Briefing briefing = session.recall().read([&](const search::SearchContext& context) {
    return search::open_session(context, request, settings, caller_of(session, arguments, context, request));
  });
  search::note_recalled(session.store(), briefing.recalled);
  search::Given given = given_to_caller(session, arguments, request);
  given.add(briefing);
  search::note_given(session.store(), given);
  if (briefing.text.empty()) briefing.text = "Nothing is known about the user yet.";
  return briefing.text.append(note);
}

std::string get_handoff(Session& session, const Arguments& arguments) {
  search::SearchRequest request = request_from(session, arguments);
  request.filter.conversation = arguments.text("conversation_id");
  session.read_transcripts();
  std::string text = session.recall().read([&](const search::SearchContext& context) {
    const search::Asker asker = caller_of(session, arguments, context, request);
    const std::vector<search::Handoff> handoffs = search::latest_work(context, request, asker);
    search::Given given = given_to_caller(session, arguments, request);
    given.add(handoffs);
    search::note_given(session.store(), given);
    return search::handoff_text(handoffs, context.today);
  });
  if (!text.empty()) return text;
  if (!request.filter.conversation.empty())
    throw Error("there is no such conversation", "search_memory and get_recent_conversations give ids");
  return "No earlier work is recorded here. get_recent_conversations lists that of all projects.";
}

std::string search_memory(Session& session, const Arguments& arguments) {
  search::SearchRequest request = request_from(session, arguments);
  request.depth = search::Depth::kDeep;
  std::string text = show_hits(session, arguments, request, 8, "Nothing was found. Other words may find it.");
  // Search already covers unprocessed turns, so start the dream without waiting for it.
  session.dream_trigger().catch_up({});
  return text;
}

std::string list_memories(Session& session, const Arguments& arguments) {
  search::SearchRequest request = request_from(session, arguments);
  request.filter.turns = false;
  const std::string_view note = session.refresh();
  return show_hits(session, arguments, request, 30, "There are no such memories.").append(note);
}

std::string get_recent_conversations(Session& session, const Arguments& arguments) {
  const search::Filter filter = request_from(session, arguments).filter;
  Page page(arguments, 5);
  for (const search::Conversation& conversation :
       session.recall().read([&](const search::SearchContext& context) {
         return search::quotable_conversations(context, filter, page.needed());
       })) {
    page.add([&] { return describe_conversation(conversation); });
  }
  return page.text("There are no such conversations.");
}

std::string get_conversation(Session& session, const Arguments& arguments) {
  const search::Filter filter = request_from(session, arguments).filter;
  return session.recall().read([&](const search::SearchContext& context) {
    const std::vector<index::Doc> docs = turns_of(context, arguments.text("conversation_id"), filter);
    if (docs.empty())
      throw Error("there is no such conversation", "search_memory and get_recent_conversations give ids");
    Page page(arguments, 20);
    const std::size_t share = (kLongestAnswer - kKiB) / std::min({page.limit(), docs.size(), std::size_t{4}});
    for (std::size_t at = 0; at < docs.size(); ++at) {
      page.add([&] {
        return fmt::format("Turn {} of {}, {}", at + 1, docs.size(),
                           describe_whole(context.turns.load(docs[at]), share));
      });
    }
    return page.text("");
  });
}

std::string analyze_conversations(Session& session, const Arguments& arguments) {
  return show_insights(session, arguments, Wanted::kPatterns, "There are no such conversations.");
}

std::string suggest_next_actions(Session& session, const Arguments& arguments) {
  return show_insights(session, arguments, Wanted::kActions, "Nothing is left open in these conversations.");
}

}  // namespace om::mcp
