#include "tools/om-serve/api/request_context.h"

#include <fmt/core.h>

#include <algorithm>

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

search::Filter RequestContext::filter(const Call& call) {
  search::Filter wanted{.profile = profile(call),
                        .sources = call.texts("source"),
                        .projects = call.texts("project"),
                        .period = {period_in(call, "since").begin, period_in(call, "until").end}};
  for (const std::string& name : call.texts("category")) wanted.categories.push_back(parse_category(name));
  if (wanted.projects.empty()) return wanted;
  const Projects known =
      recall().read([&](const search::SearchContext& indexes) { return Projects(indexes, wanted.profile); });
  for (const std::string& name : call.texts("project")) {
    if (const KnownProject* project = known.at(name))
      std::ranges::copy(project->facet_values(), std::back_inserter(wanted.projects));
  }
  return wanted;
}

Memory RequestContext::memory(const Call& call, std::string_view id) {
  auto found = recall().read(
      [&](const search::SearchContext& indexes) { return search::resolve_memory(indexes, id); });
  if (!found || found->profile != profile(call)) throw not_here("memory");
  return std::move(*found);
}

std::vector<memory::EditName> RequestContext::keep_changes(
    const Call& call, const std::function<bool(const Pending&)>& is_kept) {
  browse([&](const search::SearchContext& indexes, const Catalogue& catalogue) {
    review_.update(indexes, catalogue, profile(call));
  });
  return review_.keep(is_kept);
}

Refusal not_here(std::string_view kind) {
  return {404, fmt::format("that {} is not here", kind),
          "it may have been forgotten, or be in another profile"};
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

std::optional<index::Version> turn_with_key(const search::SearchContext& indexes, std::uint64_t key) {
  std::vector<index::Version> versions = indexes.turns.fullest({key});
  return versions.empty() ? std::nullopt : std::optional(std::move(versions.front()));
}

void write_previews(json::Writer& out, std::string_view name, const std::vector<Turn>& turns) {
  out.key(name).begin_array();
  for (const Turn& turn : turns) write_json(out, preview_of(turn));
  out.end_array();
}

Response reply_with(json::Writer& out, unsigned status) {
  return {.status = status, .body = out.end_object().take() + '\n'};
}

}  // namespace om::serve
