// The operations for context, search and conversations.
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

constexpr std::size_t kTurnsBefore = 2;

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
  return std::visit(
      [&](auto& record) {
        for (ExtraField& field : added) {
          std::erase_if(record.extra, [&](const ExtraField& own) { return own.name == field.name; });
          record.extra.push_back(std::move(field));
        }
        return to_json(record);
      },
      hit.record);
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
  const std::size_t budget =
      call.count("budget") != 0 ? call.count("budget") : search::configured_budget(session.config());
  session.refresh();
  const search::Briefing briefing = context.recall().read([&](const search::SearchContext& indexes) {
    return search::open_session(indexes, request, budget, asker);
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
  if (handoffs.empty() && !request.filter.conversation.empty())
    throw Refusal(404, "no conversation of this profile has that id", "/api/recent lists them");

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
  return reply_with(out);
}

Response list_conversations(RequestContext& context, const Call& call) {
  const Slice slice(call);
  const search::Filter filter = context.filter(call);
  const std::vector<search::Conversation> latest =
      context.recall().read([&](const search::SearchContext& indexes) {
        return search::recent_conversations(indexes, filter, slice.end + 1);
      });
  const auto shown = [&](const Turn& turn) {
    return to_json(call.flag("preview") ? preview_of(turn) : turn);
  };
  json::Writer out;
  out.begin_object().key("conversations").begin_array();
  for (std::size_t at = slice.begin; at < std::min(slice.end, latest.size()); ++at) {
    out.begin_object().field("turns", latest[at].turns);
    out.key("first").raw(shown(latest[at].first)).key("last").raw(shown(latest[at].last)).end_object();
  }
  slice.write_next(out.end_array(), latest.size());
  return reply_with(out);
}

Response get_conversation(RequestContext& context, const Call& call) {
  const search::Filter filter = context.filter(call);
  return context.recall().read([&](const search::SearchContext& indexes) {
    const search::Selection selection = search::Selection::of_turns(indexes, filter);
    const auto allowed = [&](std::vector<index::Doc> docs) {
      std::erase_if(docs, [&](index::Doc doc) { return selection.is_empty() || !selection.allows(doc); });
      return docs;
    };
    const std::vector<index::Doc> named = allowed(indexes.turns.with_id(call.text("turn")));
    if (named.empty()) throw Refusal(404, "no turn of this profile has that id");
    const std::string conversation = indexes.turns.load(named.back()).conversation;
    const std::vector<index::Doc> docs =
        conversation.empty() ? std::vector{named.back()} : allowed(indexes.turns.conversation(conversation));

    Slice slice(call);
    if (!call.request().parameter("offset")) {
      const auto at = static_cast<std::size_t>(std::ranges::find(docs, named.back()) - docs.begin());
      slice.begin = at - std::min({at, kTurnsBefore, slice.end - 1});
      slice.end += slice.begin;
    }
    json::Writer out;
    out.begin_object().field("total", docs.size()).field("offset", slice.begin).key("turns").begin_array();
    for (std::size_t at = slice.begin; at < std::min(slice.end, docs.size()); ++at)
      write_json(out, indexes.turns.load(docs[at]));
    slice.write_next(out.end_array(), docs.size());
    return reply_with(out);
  });
}

}  // namespace om::serve
