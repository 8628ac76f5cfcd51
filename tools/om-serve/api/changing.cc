// The operations that write to the store. Anyone who has the token is treated as the user.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/memory/edit/editor.h"
#include "common/store/records/record.h"
#include "tools/om-serve/api/operations.h"

namespace om::serve {
namespace {

constexpr std::string_view kRestSource = "rest";

memory::Editor editor_for(RequestContext& context, const Call& call) {
  mcp::Session& session = context.session();
  return {session.store(), session.config(), Author::kUser, session.diagnostics(), context.profile(call)};
}

// Returns the profile's projects that `name` may mean, as a path, a repo or the last part of either. A
// project is keyed by its repo if it has one, since two folders with the same repo are one project.
std::map<std::string, Project> projects_called(const search::SearchContext& indexes,
                                               const std::string& profile, const std::string& name) {
  std::map<std::string, Project> found;
  const auto gather = [&](const index::Table& table, search::Selection::Of kind, const auto& load) {
    const search::Selection selection(table, kind, {.profile = profile, .projects = {name}});
    if (selection.is_empty()) return;
    for (const std::string& value : search::facet_values(table, index::Facet::kProject)) {
      const std::vector<index::Doc> docs = table.visible_with(facet_term(index::Facet::kProject, value));
      const auto latest =
          std::find_if(docs.rbegin(), docs.rend(), [&](index::Doc doc) { return selection.allows(doc); });
      if (latest == docs.rend()) continue;
      const auto record = load(*latest);
      Project& project = found[record.repo.empty() ? record.project : record.repo];
      if (project.root != name) project = {record.project, record.repo};
    }
  };
  gather(indexes.turns.table(), search::Selection::Of::kTurns,
         [&](index::Doc doc) { return indexes.turns.load(doc); });
  gather(indexes.memories.table(), search::Selection::Of::kMemories,
         [&](index::Doc doc) { return indexes.memory(doc).value_or(Memory()); });
  found.erase("");
  return found;
}

// A project that the store already knows keeps its repo, even if its folder is on another machine.
Project project_named(RequestContext& context, const Call& call, const std::string& name) {
  if (name.empty()) return {};
  if (printable_line(name) != name) throw Refusal(400, "\"project\" must hold no control character");
  const auto known = context.recall().read([&](const search::SearchContext& indexes) {
    return projects_called(indexes, context.profile(call), name);
  });
  std::vector<std::string> roots;
  for (const auto& [key, project] : known) {
    if (project.root == name || known.size() == 1) return project;
    roots.push_back(project.root);
  }
  if (name.starts_with('/')) return project_at(name);
  throw Refusal(400,
                roots.empty() ? "\"project\" names none that is known"
                              : "\"project\" could be any of: " + join(roots, ", "),
                "give the absolute path of its folder");
}

memory::Amendment amendment_in(RequestContext& context, const Call& call) {
  const json::Value body = call.body();
  memory::Amendment amendment;
  if (body["text"]) amendment.text = body["text"].str();
  if (body["category"]) amendment.category = parse_category(body["category"].str());
  if (body["status"]) amendment.status = parse_status(body["status"].str());
  if (body["pinned"]) amendment.pinned = body["pinned"].is_true();
  if (body["project"]) amendment.project = project_named(context, call, std::string(body["project"].str()));
  return amendment;
}

Response amended(RequestContext& context, const Call& call, const memory::Amendment& amendment) {
  const std::string id = context.memory(call).id;
  return {.body = to_json(editor_for(context, call).amend(id, amendment)) + '\n'};
}

std::vector<Turn> turns_posted(const Request& request) {
  std::vector<Turn> turns;
  std::string place = "the body";
  const auto take = [&](json::Value value) {
    if (kind_of(value) != "turn") throw Error("it is not a turn", "post memories to /api/memories");
    turns.push_back(read_turn(value));
  };
  json::Document document;
  try {
    if (request.media_type() == kNdjson) {
      std::size_t number = 0;
      for (const std::string_view line : split(request.body, '\n')) {
        place = fmt::format("line {}", ++number);
        if (!trim(line).empty()) take(parse_or_throw(document, line));
      }
    } else if (const json::Value root = parse_or_throw(document, request.body); root.is_array()) {
      for (const json::Value item : root.items()) {
        place = fmt::format("item {}", turns.size() + 1);
        take(item);
      }
    } else {
      take(root);
    }
  } catch (const Error& error) {
    throw Refusal(400, fmt::format("{}: {}", place, error.what()), error.problem().remedy);
  }
  if (turns.empty()) throw Refusal(400, "the body holds no turn", std::string(kRecordsHint));
  return turns;
}

}  // namespace

Response add_memory(RequestContext& context, const Call& call) {
  const memory::Amendment given = amendment_in(context, call);
  const Project project = given.project.value_or(Project());
  const Memory added = editor_for(context, call)
                           .add({.text = given.text.value_or(""),
                                 .project = project.root,
                                 .repo = project.repo,
                                 .profile = call.text("profile"),
                                 .pinned = given.pinned.value_or(false)},
                                given.category);
  return {
      .status = 201, .body = to_json(added) + '\n', .headers = {{"Location", "/api/memories/" + added.id}}};
}

Response change_memory(RequestContext& context, const Call& call) {
  return amended(context, call, amendment_in(context, call));
}

Response archive_memory(RequestContext& context, const Call& call) {
  return amended(context, call, {.status = Status::kArchived});
}

Response restore_memory(RequestContext& context, const Call& call) {
  return amended(context, call, {.status = Status::kActive});
}

Response keep_memory(RequestContext& context, const Call& call) { return restore_memory(context, call); }

Response add_turns(RequestContext& context, const Call& call) {
  ingest::Ingester& ingester = context.session().ingester();
  std::vector<Turn> turns;
  for (Turn& turn : turns_posted(call.request())) {
    if (turn.source.empty()) turn.source = kRestSource;
    if (turn.profile.empty()) turn.profile = call.text("profile");  // If still empty, the project decides.
    if (ingester.prepare(turn)) turns.push_back(std::move(turn));
  }
  std::vector<std::string> conflicts;
  for (const std::size_t place : ingester.store_turns(WriteAccess(context.store()), turns))
    conflicts.push_back(turns[place].id);
  // Forgotten turns are not stored again.
  std::erase_if(turns, [](const Turn& turn) { return !turn.salience; });
  json::Writer out;
  write_records(out.begin_object(), "turns", turns);
  if (!conflicts.empty()) out.key("conflicts").list(conflicts);
  return reply_with(out, 201);
}

}  // namespace om::serve
