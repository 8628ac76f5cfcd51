// The operations for context, the hand-off and search.
#include <algorithm>

#include "common/base/util/strings.h"
#include "common/search/query/briefing.h"
#include "common/search/query/history.h"
#include "common/search/query/snippet.h"
#include "common/search/work/handoff_text.h"
#include "common/search/work/opening.h"
#include "tools/om-serve/api/operations.h"

namespace om::serve {
namespace {

// Each snippet is a list of pieces that alternately do not and do match the query, so clients need not parse
// markup.
std::string snippets_of(const search::Hit& hit, const search::Query& query) {
  constexpr std::string_view kCut = "\x01";  // A snippet has no control characters of its own.
  search::TermFinder finder(query);
  json::Writer out;
  const auto write = [&](std::string_view name, std::string_view snippet) {
    if (!snippet.empty()) out.key(name).list(split(snippet, kCut.front()));
  };
  out.begin_object();
  if (hit.turn()) {
    const search::TurnSnippet snippet = search::snippet_of(hit, finder, kPreviewCharacters, {kCut, kCut});
    write("user", snippet.user);
    write("assistant", snippet.reply());
    write("action", snippet.action);
  } else {
    write("text", search::snippet_of(hit.memory()->text, finder, 400, {kCut, kCut}).text);
  }
  return out.end_object().take();
}

std::string result_of(search::Hit hit, const search::Query& query, bool preview) {
  ExtraFields added{{"score", json::Writer().value(hit.score).take()}};
  if (preview) added.push_back({"snippets", snippets_of(hit, query)});
  if (preview && hit.turn()) hit.record = preview_of(*hit.turn());
  return std::visit([&](auto& record) { return json_with(std::move(record), added); }, hit.record);
}

// Returns how many memories the search leaves out because they are archived or superseded.
std::size_t count_inactive(const search::SearchContext& indexes, const search::SearchRequest& asked) {
  search::SearchRequest request{.words = asked.words, .filter = asked.filter, .limit = 100};
  request.filter.turns = false;
  request.filter.include_inactive = true;
  request.depth = search::Depth::kQuick;
  const auto is_inactive = [](const search::Hit& hit) { return hit.memory()->status != Status::kActive; };
  return static_cast<std::size_t>(std::ranges::count_if(search::search(indexes, request), is_inactive));
}

search::SearchRequest request_in_project(const mcp::Session& session, const Call& call) {
  const std::string project = call.text("project");
  const mcp::Scope scope = session.scope(call.text("profile"), project);
  search::SearchRequest request{.filter = {.profile = scope.profile}, .here = scope.project};
  if (!project.empty() && scope.project.root.empty()) request.filter.projects = {project};
  return request;
}

}  // namespace

Response get_context(RequestContext& context, const Call& call) {
  mcp::Session& session = context.session();
  search::SearchRequest request = request_in_project(session, call);
  request.words = call.text("q");
  const search::Asker asker{.branch = session.branch_of(call.text("project"))};
  search::OpeningSettings settings = search::opening_settings(session.config());
  if (call.count("budget") != 0) settings.budget = call.count("budget");
  session.refresh();
  const search::Briefing briefing = context.recall().read([&](const search::SearchContext& indexes) {
    return search::open_session(indexes, request, settings, asker);
  });
  search::note_recalled(context.store(), briefing.recalled);
  json::Writer out;
  out.begin_object().field("context", briefing.text);
  return reply_with(out);
}

Response get_handoff(RequestContext& context, const Call& call) {
  const mcp::Session& session = context.session();
  search::SearchRequest request = request_in_project(session, call);
  request.filter.conversation = call.text("conversation");
  const search::Asker asker{.branch = session.branch_of(call.text("project"))};
  session.read_transcripts();
  const std::vector<search::Handoff> handoffs = context.recall().read(
      [&](const search::SearchContext& indexes) { return search::latest_work(indexes, request, asker); });
  if (handoffs.empty() && !request.filter.conversation.empty()) throw not_here("conversation");

  const json::Document record(search::handoff_json(handoffs));
  json::Writer out;
  out.begin_object().field("handoff", search::handoff_text(handoffs, now())).key("conversations");
  handoffs.empty() ? out.raw("[]") : out.value(record.root()["conversations"]);
  return reply_with(out);
}

Response search_store(RequestContext& context, const Call& call) {
  const Slice slice(call);
  const bool preview = call.flag("preview");
  search::SearchRequest request{
      .words = call.text("q"), .filter = context.filter(call), .limit = slice.end + 1};
  request.filter.turns = call.text("kind") != "memory";
  request.filter.memories = call.text("kind") != "turn";
  request.filter.include_inactive = call.flag("all");
  request.depth = call.flag("deep") ? search::Depth::kDeep : search::Depth::kQuick;

  json::Writer out;
  out.begin_object().key("results").begin_array();
  std::vector<search::Hit> recalled;
  search::Search search(request);
  context.recall().read([&](const search::SearchContext& indexes) {
    search.run(indexes, [&](search::Hit&& hit, const search::Query& query) {
      if (search.found() <= slice.begin || search.found() > slice.end) return;
      if (hit.memory() && !preview) recalled.push_back(hit);
      out.raw(result_of(std::move(hit), query, preview));
    });
  });
  search::note_recalled(context.store(), recalled);
  slice.write_next(out.end_array(), search.found());
  if (preview && !request.filter.include_inactive) {
    out.field("archived", context.recall().read([&](const search::SearchContext& indexes) {
      return count_inactive(indexes, request);
    }));
  }
  return reply_with(out);
}

}  // namespace om::serve
