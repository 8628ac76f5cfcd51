// The operations that read the review list and keep its entries.
#include <algorithm>
#include <set>

#include "tools/om-serve/api/operations.h"

namespace om::serve {

Response list_changes(RequestContext& context, const Call& call) {
  const Slice slice(call);
  return context.browse([&](const search::SearchContext& indexes, Catalogue& catalogue) {
    const std::vector<Pending>& pending = context.review().update(indexes, catalogue, context.profile(call));
    json::Writer out;
    out.begin_object().field("total", pending.size()).key("changes").begin_array();
    for (std::size_t at = slice.begin; at < std::min(slice.end, pending.size()); ++at) {
      const Pending& change = pending[at];
      const auto memory = indexes.memory(change.doc);
      if (!memory) continue;
      out.begin_object().field("action", change.action).field("time", format_time(change.time));
      write_records(out.key("memory").raw(to_json(*memory)), "replaces",
                    catalogue.replaced_by(indexes, change.id));
      out.end_object();
    }
    slice.write_next(out.end_array(), pending.size());
    return reply_with(out);
  });
}

Response keep_changes(RequestContext& context, const Call& call) {
  std::set<std::string_view> named;
  for (const json::Value id : call.body()["memories"].items()) named.insert(id.str());
  const std::string_view until = call.body()["until"].str();
  const std::optional<Time> last = parse_time(until);
  if (!until.empty() && !last) throw Refusal(400, "\"until\" must be an RFC 3339 time");

  context.browse([&](const search::SearchContext& indexes, const Catalogue& catalogue) {
    context.review().update(indexes, catalogue, context.profile(call));
  });
  const std::size_t kept = context.review().keep(
      [&](const Pending& change) { return named.contains(change.id) || change.time <= last; });
  json::Writer out;
  return reply_with(out.begin_object().field("kept", kept));
}

}  // namespace om::serve
