// The operation that forgets a memory. It is the only one that deletes data.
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
  std::visit([&](const auto& record) { out.field("id", record.id).optional_field("source", record.source); },
             mention.record);
  out.field("reach", kReachNames.at(static_cast<std::size_t>(mention.reach))).field("taken", mention.taken);
  out.field("excerpt", mention.excerpt).end_object();
}

}  // namespace

Response forget_memory(RequestContext& context, const Call& call) {
  mcp::Session& session = context.session();
  const memory::ForgetRequest request{
      .memories = {context.memory(call).id},
      .profile = context.profile(call),
      .reach = static_cast<memory::Reach>(std::ranges::find(kReachNames, call.text("mentions")) -
                                          kReachNames.begin())};
  const memory::ForgetPlan plan = memory::plan_forgetting(context.store(), request, session.diagnostics());
  const bool for_real = !call.flag("dry_run");
  if (for_real) memory::forget(context.store(), session.config(), plan, session.diagnostics());

  json::Writer out;
  write_records(out.begin_object().field("forgotten", for_real), "memories", plan.memories);
  write_records(out, "unquoted", plan.unquoted);
  out.key("turns").begin_array();
  for (const Turn& turn : plan.turns) write_json(out, preview_of(turn));
  out.end_array().key("mentions").begin_array();
  for (const memory::Mention& mention : plan.mentions) write_mention(out, mention);
  return reply_with(out.end_array());
}

}  // namespace om::serve
