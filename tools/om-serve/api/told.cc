// The operations that show what assistants are told: what a new session would get, and what recent ones got.
#include <algorithm>
#include <array>
#include <map>

#include "common/base/text/frame.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/cli/hook.h"
#include "common/memory/edit/timeline.h"
#include "common/search/work/given.h"
#include "common/search/work/opening.h"
#include "tools/om-serve/api/operations.h"

namespace om::serve {
namespace {

// In the order of LineSource::Kind.
constexpr std::array<std::string_view, 6> kLineKinds{"blank", "heading",  "memory",
                                                     "work",  "commands", "recent"};

// Leaves out those that have been forgotten.
std::vector<Turn> turns_with_keys(const search::SearchContext& indexes,
                                  const std::vector<std::uint64_t>& keys) {
  std::vector<Turn> turns;
  for (const std::uint64_t key : std::set(keys.begin(), keys.end())) {
    if (auto found = turn_with_key(indexes, key)) turns.push_back(std::move(found->turn));
  }
  std::ranges::stable_sort(turns, {}, &Turn::time);
  return turns;
}

void write_lines(json::Writer& out, const search::Briefing& briefing, const search::SearchContext& indexes) {
  const std::vector<std::string_view> lines = split(briefing.text, '\n');
  const std::size_t opening = split(frame(""), '\n').size() - 2;
  out.key("lines").begin_array();
  for (std::size_t at = 0; at < lines.size() && !briefing.text.empty(); ++at) {
    out.begin_object().field("text", lines[at]);
    if (at < opening || at + 1 == lines.size()) {
      out.field("kind", lines[at].empty() ? "blank" : "frame").end_object();
      continue;
    }
    const search::LineSource& source = briefing.lines.at(at - opening);
    out.field("kind", kLineKinds.at(static_cast<std::size_t>(source.kind)));
    if (const auto memory = indexes.memory(source.memory)) write_json(out.key("memory"), *memory);
    if (!source.turns.empty()) write_previews(out, "turns", turns_with_keys(indexes, source.turns));
    out.end_object();
  }
  out.end_array();
}

// What one session was given, oldest first.
using SessionLog = std::vector<search::Given>;

std::vector<SessionLog> sessions_in(const Store& store, const search::Filter& filter) {
  std::set<std::uint64_t> projects;
  for (const std::string& path : filter.projects) projects.insert(hash(path));
  std::vector<SessionLog> sessions;
  std::map<std::uint64_t, std::size_t> places;
  for (search::Given& given : search::read_given(store)) {
    if (given.profile != filter.profile || (!projects.empty() && !projects.contains(given.project))) continue;
    const auto [place, is_new] = places.try_emplace(given.session, sessions.size());
    if (is_new) sessions.emplace_back();
    sessions[place->second].push_back(std::move(given));
  }
  return sessions;
}

// The log has only ids and hashes, so this looks everything up in the store as it is now.
class SessionWriter {
 public:
  SessionWriter(RequestContext& context, const search::SearchContext& indexes, const std::string& profile)
      : indexes_(indexes),
        own_turns_(search::Selection::of_turns(indexes, {.profile = profile})),
        projects_(indexes, profile),
        timelines_(context.store(), context.session().diagnostics()) {}

  void write(json::Writer& out, const SessionLog& session) {
    const search::Given& first = session.front();
    out.begin_object().field("id", to_hex(first.session)).field("agent", first.agent);
    out.field("time", format_time(session.back().time));
    for (const KnownProject& project : projects_.all()) {
      if (std::ranges::any_of(project.paths,
                              [&](const std::string& path) { return hash(path) == first.project; }))
        projects_.write_field(out, project.paths.front());
    }
    std::vector<index::Doc> turns = indexes_.turns.table().visible_with(
        facet_term(index::Facet::kConversation, index::bytes_of(first.session)));
    std::erase_if(turns, [&](index::Doc doc) { return own_turns_.is_empty() || !own_turns_.allows(doc); });
    indexes_.turns.sort_by_time(turns);
    if (!turns.empty()) {
      const Turn opening = indexes_.turns.load(turns.front());
      write_json(out.field("conversation", opening.conversation).key("first"), preview_of(opening));
    }
    out.key("given").begin_array();
    for (const search::Given& given : session) write(out, given);
    out.end_array().end_object();
  }

 private:
  void write(json::Writer& out, const search::Given& given) {
    const std::vector<Turn> turns = turns_with_keys(indexes_, given.turns);
    std::size_t forgotten = given.turns.size() - turns.size();
    out.begin_object().field("time", format_time(given.time)).field("occasion", given.occasion);
    out.key("memories").begin_array();
    for (const std::string& id : given.memories) {
      const auto [known, is_new] = memories_.try_emplace(id);
      if (is_new) known->second = indexes_.memory(id);
      if (known->second)
        out.raw(json_with(*known->second, rewording_since(*known->second, given.time)));
      else
        ++forgotten;
    }
    write_previews(out.end_array(), "turns", turns);
    out.field("forgotten", forgotten).end_object();
  }

  ExtraFields rewording_since(const Memory& memory, Time time) {
    if (memory.updated <= time) return {};
    std::string then = memory.text;
    for (const Edit& change : timelines_.of(memory.id)) {
      if (change.text && change.time <= time) then = *change.text;
    }
    if (then == memory.text) return {};
    return {{"changed", "true"}, {"was", json::Writer().value(then).take()}};
  }

  const search::SearchContext& indexes_;
  search::Selection own_turns_;
  Projects projects_;
  memory::Timelines timelines_;
  std::map<std::string, std::optional<Memory>> memories_;
};

}  // namespace

Response get_briefing(RequestContext& context, const Call& call) {
  mcp::Session& session = context.session();
  const Config config(context.store().config());  // A hook reads the settings anew.
  const Path folder = expand_home(call.text("project"));
  if (!folder.empty() && !folder.is_absolute())
    throw Refusal(400, "a session's project must be a folder", "give its absolute path");
  search::SearchRequest request{.here = folder.empty() ? Project() : project_at(folder)};
  request.filter.profile = Profiles(config, "").assigned_to(folder.native(), request.here);
  if (request.filter.profile.empty()) request.filter.profile = context.profile(call);
  search::limit_to_folder(request);
  const bool is_left_out = Exclusions(config).covers(folder.native(), request.here);
  const search::OpeningSettings settings = search::opening_settings(config);
  const search::Asker asker{.branch = session.branch_of(folder.native())};

  if (cli::has_unended_turn(context.store(), "")) session.read_transcripts();
  session.refresh();
  return context.recall().read([&](const search::SearchContext& indexes) {
    const search::Briefing briefing =
        is_left_out ? search::Briefing() : search::open_session_by_hook(indexes, request, settings, asker);
    json::Writer out;
    out.begin_object().field("text", briefing.text).field("profile", request.filter.profile);
    if (is_left_out) out.field("excluded", true);
    write_lines(out.field("tokens", search::estimate_tokens(briefing.text)).field("budget", settings.budget),
                briefing, indexes);
    return reply_with(out);
  });
}

Response list_sessions(RequestContext& context, const Call& call) {
  const search::Filter filter = context.filter(call);
  const std::vector<SessionLog> sessions = sessions_in(context.store(), filter);
  std::vector<Listed> all;
  all.reserve(sessions.size());
  for (const SessionLog& session : sessions)
    all.push_back({{.time = session.back().time, .identity = session.back().session},
                   static_cast<std::uint32_t>(all.size())});
  const Page page(call, std::move(all));
  return context.recall().read([&](const search::SearchContext& indexes) {
    SessionWriter writer(context, indexes, filter.profile);
    json::Writer out;
    page.write_fields(out.begin_object());
    out.key("sessions").begin_array();
    for (const Listed& listed : page.items()) writer.write(out, sessions[listed.item]);
    return reply_with(out.end_array());
  });
}

}  // namespace om::serve
