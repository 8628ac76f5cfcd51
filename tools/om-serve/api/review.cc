// The operations that read the review list and keep its entries.
#include <algorithm>
#include <set>

#include "common/base/util/hash.h"
#include "tools/om-serve/api/operations.h"
#include "tools/om-serve/api/step.h"

namespace om::serve {

Response list_changes(RequestContext& context, const Call& call) {
  return context.browse([&](const search::SearchContext& indexes, const Catalogue& catalogue) {
    const std::vector<Pending>& pending = context.review().update(indexes, catalogue, context.profile(call));
    std::vector<Listed> all;
    all.reserve(pending.size());
    for (const Pending& change : pending) {
      all.push_back({{change.time.time_since_epoch().count(), change.said, hash(change.id)},
                     static_cast<std::uint32_t>(all.size())});
    }
    const Page page(call, std::move(all));
    json::Writer out;
    page.write_fields(out.begin_object());
    out.key("changes").begin_array();
    for (const Listed& listed : page.items()) {
      const Pending& change = pending[listed.item];
      const auto memory = indexes.memory(change.doc);
      if (!memory) continue;
      out.begin_object().field("action", change.action).field("time", format_time(change.time));
      write_records(out.key("memory").raw(to_json(*memory)), "replaces",
                    indexes.memories.superseded_by(change.id));
      out.end_object();
    }
    return reply_with(out.end_array());
  });
}

Response keep_changes(RequestContext& context, const Call& call) {
  std::set<std::string_view> named;
  for (const json::Value id : call.body()["memories"].items()) named.insert(id.str());
  const std::string_view until = call.body()["until"].str();
  const std::optional<Time> last = parse_time(until);
  if (!until.empty() && !last) throw Refusal(400, "\"until\" must be an RFC 3339 time");

  const Step step{.reviewed = context.keep_changes(call, [&](const Pending& change) {
    return named.contains(change.id) || change.time <= last;
  })};
  json::Writer out;
  write_undo(out.begin_object().field("kept", step.reviewed.size()), step);
  return reply_with(out);
}

}  // namespace om::serve
