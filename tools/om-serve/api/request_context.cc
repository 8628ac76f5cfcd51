#include "tools/om-serve/api/request_context.h"

#include <fmt/core.h>

#include "common/base/util/utf8.h"
#include "common/search/query/history.h"

namespace om::serve {
namespace {

Period period_in(const Call& call, std::string_view name) try {
  const std::string date = call.text(name);
  return date.empty() ? Period() : parse_period(date, now(), Zone::kLocal);
} catch (const Error& error) {
  throw Refusal(400, fmt::format("\"{}\": {}", name, error.what()), error.problem().remedy);
}

}  // namespace

// The server's working directory has nothing to do with its callers, so there is no default project.
RequestContext::RequestContext(cli::Tool& tool, std::string profile)
    : session_(tool.store(), tool.config(), std::move(profile), {}, tool.diagnostics()) {}

std::string RequestContext::profile(const Call& call) const {
  return session_.scope(call.text("profile")).profile;
}

search::Filter RequestContext::filter(const Call& call) const {
  search::Filter wanted{.profile = profile(call),
                        .sources = call.texts("source"),
                        .projects = call.texts("project"),
                        .period = {period_in(call, "since").begin, period_in(call, "until").end}};
  for (const std::string& name : call.texts("category")) wanted.categories.push_back(parse_category(name));
  return wanted;
}

Memory RequestContext::memory(const Call& call) {
  auto found = recall().read(
      [&](const search::SearchContext& indexes) { return search::resolve_memory(indexes, call.id()); });
  if (!found || found->profile != profile(call))
    throw Refusal(404, "no memory of this profile has that id", "/api/memories lists them");
  return std::move(*found);
}

Turn preview_of(const Turn& turn) {
  return {.id = turn.id,
          .source = turn.source,
          .conversation = turn.conversation,
          .time = turn.time,
          .user = abbreviate(turn.user, kPreviewCharacters),
          .assistant = abbreviate(turn.assistant, kPreviewCharacters),
          .project = turn.project,
          .profile = turn.profile};
}

Response reply_with(json::Writer& out, unsigned status) {
  return {.status = status, .body = out.end_object().take() + '\n'};
}

}  // namespace om::serve
