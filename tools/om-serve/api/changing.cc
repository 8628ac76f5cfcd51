// The operations that add and change memories. Anyone who has the token is treated as the user.
#include <algorithm>
#include <set>

#include "common/base/util/strings.h"
#include "common/memory/edit/editor.h"
#include "tools/om-serve/api/operations.h"
#include "tools/om-serve/api/step.h"

namespace om::serve {
namespace {

memory::Editor editor_for(RequestContext& context, const Call& call) {
  mcp::Session& session = context.session();
  return {session.store(), session.config(), Author::kUser, session.diagnostics(), context.profile(call)};
}

memory::Amendment amendment_in(RequestContext& context, const Call& call) {
  const json::Value body = call.body();
  memory::Amendment amendment;
  if (body["text"]) amendment.text = body["text"].str();
  if (body["category"]) amendment.category = parse_category(body["category"].str());
  if (body["status"]) amendment.status = parse_status(body["status"].str());
  if (body["pinned"]) amendment.pinned = body["pinned"].is_true();
  if (body["project"]) {
    amendment.project = context.recall().read([&](const search::SearchContext& indexes) {
      return Projects(indexes, context.profile(call)).called(std::string(body["project"].str()));
    });
  }
  return amendment;
}

Response amended(RequestContext& context, const Call& call, const memory::Amendment& amendment) {
  const std::string id = context.memory(call).id;
  return {.body = to_json(editor_for(context, call).amend(id, amendment)) + '\n'};
}

// `fields` are those of the body. A change that the user keeps gets no order, because its memory stays as it
// is.
std::vector<memory::Order> orders_for(const std::vector<Memory>& memories, std::string_view action,
                                      const memory::Amendment& fields) {
  std::vector<memory::Order> orders;
  for (const Memory& memory : memories) {
    if (action == "change") {
      orders.push_back({memory.id, fields});
    } else if (action == "archive" || action == "dismiss") {
      orders.push_back({memory.id, {.status = Status::kArchived, .revives = action == "dismiss"}});
    } else if (action == "restore" || memory.status == Status::kSuggested) {
      orders.push_back({memory.id, {.status = Status::kActive}});
    }
  }
  return orders;
}

// One text for several memories leaves one of them in each project, and archives the rest.
std::vector<memory::Order> merging(const std::vector<Memory>& memories, const memory::Amendment& fields) {
  std::vector<memory::Order> orders;
  std::set<std::string> covered;
  for (const Memory& memory : memories) {
    if (covered.contains("") ||
        !covered.insert(fields.project ? fields.project->root : memory.project).second) {
      orders.push_back({memory.id, {.status = Status::kArchived}});
      continue;
    }
    memory::Amendment own = fields;
    // The text may begin with the name of the first one's project.
    std::string_view statement = *fields.text;
    if (!orders.empty() && consume(statement, extract::project_prefix(memories.front())) &&
        statement != *fields.text)
      own.text = extract::project_prefix(memory).append(statement);
    orders.push_back({memory.id, std::move(own)});
  }
  return orders;
}

// Returns the memories as they are on screen, where one that has faded is archived.
Response reply_with_memories(RequestContext& context, std::vector<std::string> ids, const Step& step = {}) {
  std::set<std::string> seen;
  std::erase_if(ids, [&](const std::string& id) { return !seen.insert(id).second; });
  return context.recall().read([&](const search::SearchContext& indexes) {
    json::Writer out;
    out.begin_object().key("memories").begin_array();
    for (const std::string& id : ids) {
      if (const auto memory = indexes.memory(id)) write_json(out, *memory);
    }
    write_undo(out.end_array(), step);
    return reply_with(out);
  });
}

}  // namespace

Response add_memory(RequestContext& context, const Call& call) {
  const memory::Amendment given = amendment_in(context, call);
  const Project project = given.project.value_or(Project());
  const Time asked = now();
  const Memory added = editor_for(context, call)
                           .add({.text = given.text.value_or(""),
                                 .project = project.root,
                                 .repo = project.repo,
                                 .profile = call.text("profile"),
                                 .pinned = given.pinned.value_or(false)},
                                given.category);
  const ExtraFields known = added.created < asked ? ExtraFields{{"known", "true"}} : ExtraFields();
  return {.status = 201,
          .body = json_with(added, known) + '\n',
          .headers = {{"Location", "/api/memories/" + added.id}}};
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

Response edit_memories(RequestContext& context, const Call& call) {
  const json::Value body = call.body();
  const std::string_view action = body["action"].str();
  if (const bool has_fields = body.size() > 2; has_fields != (action == "change"))
    throw Refusal(
        400, R"("text", "category", "project" and "pinned" go with the action "change", which needs one)");
  const memory::Amendment fields = amendment_in(context, call);

  std::vector<std::string> ids;
  for (const json::Value id : body["memories"].items()) ids.push_back(context.memory(call, id.str()).id);
  const std::vector<Memory> stored = context.recall().read([&](const search::SearchContext& indexes) {
    std::vector<Memory> found;
    for (const std::string& id : ids) {
      if (auto memory = indexes.memories.find(id)) found.push_back(std::move(*memory));
    }
    return found;
  });
  std::vector<memory::Order> orders =
      fields.text ? merging(stored, fields) : orders_for(stored, action, fields);

  const std::set<std::string> named(ids.begin(), ids.end());
  Step step;
  if (!orders.empty()) step.edits = editor_for(context, call).amend(std::move(orders)).edits;
  if (action == "keep" || action == "change")
    step.reviewed =
        context.keep_changes(call, [&](const Pending& change) { return named.contains(change.id); });
  for (const memory::EditName& edit : step.edits) ids.push_back(edit.memory);
  return reply_with_memories(context, std::move(ids), step);
}

Response undo_step(RequestContext& context, const Call& call) try {
  const Step step = read_undo(call.body());
  std::vector<std::string> ids;
  if (!step.edits.empty()) {
    for (Memory& memory : editor_for(context, call).undo(step.edits)) ids.push_back(std::move(memory.id));
  }
  context.review().put_back(step.reviewed);
  return reply_with_memories(context, std::move(ids));
} catch (const memory::ChangedSince& error) {
  throw Refusal(409, error.problem().cause, error.problem().remedy);
}

}  // namespace om::serve
