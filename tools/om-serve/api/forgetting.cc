// The operations that forget. They are the only ones that delete data.
#include <algorithm>
#include <array>

#include "common/memory/forget/forget.h"
#include "tools/om-serve/api/operations.h"

namespace om::serve {
namespace {

// In the order of Reach.
constexpr std::array<std::string_view, 3> kReachNames{"none", "restating", "all"};

void write_mention(json::Writer& out, const memory::Mention& mention) {
  out.begin_object().field("kind", std::holds_alternative<Turn>(mention.record) ? "turn" : "memory");
  std::visit(
      [&](const auto& record) {
        out.field("id", record.id).optional_field("source", record.source).field("profile", record.profile);
      },
      mention.record);
  out.field("reach", kReachNames.at(static_cast<std::size_t>(mention.reach))).field("taken", mention.taken);
  out.field("excerpt", mention.excerpt).end_object();
}

memory::Reach reach_named(std::string_view name) {
  return static_cast<memory::Reach>(std::ranges::find(kReachNames, name) - kReachNames.begin());
}

memory::TurnName turn_named(RequestContext& context, const Call& call, json::Value given) {
  memory::TurnName name{std::string(given["source"].str()), std::string(given["id"].str())};
  const auto found = context.recall().read([&](const search::SearchContext& indexes) {
    return turn_with_key(indexes, identity_key(name.source, name.id));
  });
  if (!found || found->turn.profile != context.profile(call)) throw not_here("turn");
  return name;
}

void finish_forgetting(RequestContext& context) {
  mcp::Session& session = context.session();
  memory::finish_forgetting(context.store(), session.config(), context.rules(), session.diagnostics());
}

Response plan_and_forget(RequestContext& context, const memory::ForgetRequest& request, bool for_real) {
  mcp::Session& session = context.session();
  const memory::ForgetPlan plan =
      memory::plan_forgetting(context.store(), request, context.rules(), session.diagnostics());
  if (for_real &&
      !memory::forget(context.store(), session.config(), plan, context.rules(), session.diagnostics())) {
    throw Refusal(
        500,
        "it is gone from the store, but an export or a backup could not be rewritten and may still hold it",
        "run om-dream, which tries again and names the file");
  }

  json::Writer out;
  write_records(out.begin_object().field("forgotten", for_real), "memories", plan.memories);
  write_records(out, "unquoted", plan.unquoted);
  write_records(out, "revived", plan.revived);
  write_previews(out, "turns", plan.turns);
  out.key("mentions").begin_array();
  for (const memory::Mention& mention : plan.mentions) write_mention(out, mention);
  return reply_with(out.end_array());
}

}  // namespace

Response forget_memory(RequestContext& context, const Call& call) {
  const bool for_real = !call.flag("dry_run");
  if (for_real) finish_forgetting(context);
  return plan_and_forget(context,
                         {.memories = {context.memory(call).id},
                          .profile = context.profile(call),
                          .reach = reach_named(call.text("mentions"))},
                         for_real);
}

Response forget_records(RequestContext& context, const Call& call) try {
  const json::Value body = call.body();
  const bool for_real = !body["dry_run"].is_true();
  if (for_real) finish_forgetting(context);
  memory::ForgetRequest request{.profile = context.profile(call),
                                .reach = reach_named(body["mentions"].str("restating"))};
  for (const json::Value id : body["memories"].items())
    request.memories.push_back(context.memory(call, id.str()).id);
  for (const json::Value turn : body["turns"].items())
    request.turns.push_back(turn_named(context, call, turn));
  for (const json::Value id : body["conversations"].items()) request.conversations.emplace_back(id.str());
  if (request.memories.empty() && request.turns.empty() && request.conversations.empty())
    throw Refusal(400, "nothing to forget was given", R"(give "memories", "turns" or "conversations")");
  // Like om-edit, look for mentions in every profile. A conversation's id, though, means the one in this
  // profile.
  if (request.conversations.empty()) request.profile.clear();
  return plan_and_forget(context, request, for_real);
} catch (const memory::UnknownId& error) {
  // The other names have been checked, so it is a conversation's.
  if (!error.is_ambiguous()) throw not_here("conversation");
  throw Refusal(400, "several conversations have a turn with that id", "give the conversation's own id");
}

}  // namespace om::serve
