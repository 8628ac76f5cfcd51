// The operations that add and change memories. Anyone who has the token is treated as the user.
#include <algorithm>
#include <set>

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

// `fields` are those of the body. Returns nothing for a change that the user keeps, which stays as it is.
std::optional<memory::Amendment> amendment_for(std::string_view action, const memory::Amendment& fields,
                                               Status stored) {
  if (action == "change") return fields;
  if (action == "archive" || action == "dismiss")
    return memory::Amendment{.status = Status::kArchived, .revives = action == "dismiss"};
  if (action == "restore" || stored == Status::kSuggested)
    return memory::Amendment{.status = Status::kActive};
  return std::nullopt;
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
  std::vector<memory::Order> orders = context.recall().read([&](const search::SearchContext& indexes) {
    std::vector<memory::Order> wanted;
    for (const std::string& id : ids) {
      // One text for several memories merges them into the first.
      const auto amendment = amendment_for(fields.text && id != ids.front() ? "archive" : action, fields,
                                           indexes.memories.find(id).value_or(Memory()).status);
      if (amendment) wanted.push_back({id, *amendment});
    }
    return wanted;
  });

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
