#include "common/search/work/work_turns.h"

#include <algorithm>

#include "common/base/os/files.h"
#include "common/base/text/terms.h"
#include "common/search/index/turn_flags.h"
#include "common/search/query/briefing.h"
#include "common/search/work/outcome.h"

namespace om::search {

Filter without_namesakes(Filter filter, const Project& here) {
  if (here.root.empty() || filter.projects != std::vector{Path(here.root).filename().string()}) return filter;
  std::error_code unreadable;
  // A folder without git may only share its name with the project that is meant.
  if (!std::filesystem::exists(Path(here.root) / ".git", unreadable)) return filter;
  filter.projects = {here.root};
  if (!here.repo.empty()) filter.projects.push_back(here.repo);
  return filter;
}

Filter within_repository(const SearchRequest& request) {
  Filter filter = request.filter;
  const Project& here = request.here;
  if (!filter.projects.empty() || !filter.conversation.empty()) return filter;
  if (here.root.empty() || !stamp_of(Path(here.root) / ".git")) return filter;
  filter.projects = {here.root};
  if (!here.repo.empty()) filter.projects.push_back(here.repo);
  return filter;
}

Filter within_project(const SearchContext& context, Filter filter, const Project& here) {
  if (!filter.projects.empty() || !filter.conversation.empty())
    return without_namesakes(std::move(filter), here);
  for (const std::string& name : {here.root, here.repo}) {
    if (!name.empty() && context.turns.table().count(facet_term(index::Facet::kProject, name)) != 0)
      filter.projects.push_back(name);
  }
  return filter;
}

std::vector<index::Doc> newest_first(const SearchContext& context, const Selection& selection,
                                     std::vector<index::Doc> docs) {
  const index::Table& table = context.turns.table();
  std::vector<std::pair<Time, index::Doc>> dated;
  for (const index::Doc doc : docs) {
    if (!selection.is_empty() && selection.allows(doc)) dated.emplace_back(table.time(doc), doc);
  }
  if (!std::ranges::is_sorted(dated)) std::ranges::sort(dated);
  docs.clear();
  for (auto each = dated.rbegin(); each != dated.rend(); ++each) docs.push_back(each->second);
  return docs;
}

std::vector<index::Doc> turns_with_commands(const SearchContext& context) {
  return context.turns.table().visible_with(facet_term(index::Facet::kFlag, index::kRanCommandsFlag));
}

void keep_turns_with_words(const SearchContext& context, std::string_view text,
                           std::vector<index::Doc>& docs) {
  for (const std::string& term : Stemmer().terms(text)) {
    std::vector<index::Doc> both;
    std::ranges::set_intersection(docs, context.turns.table().visible_with(term), std::back_inserter(both));
    docs = std::move(both);
  }
}

Turn request_behind(const SearchContext& context, index::Doc doc, const Turn& turn) {
  if (turn.conversation.empty() || is_request(turn)) return turn;
  const std::vector<index::Doc> docs = context.turns.conversation(turn.conversation);
  for (auto at = std::find(docs.rbegin(), docs.rend(), doc); at != docs.rend(); ++at) {
    if (context.excluded.has_turn(*at)) continue;
    if (Turn earlier = context.turns.load(*at); earlier.profile == turn.profile && is_request(earlier))
      return earlier;
  }
  return turn;
}

void write_fields(json::Writer& out, const Occasion& occasion) {
  out.field("time", format_time(occasion.time)).field("source", occasion.source);
  out.optional_field("project", occasion.project).optional_field("branch", occasion.branch);
  out.optional_field("conversation", occasion.conversation).field("turn", occasion.turn);
}

Occasion Quoter::occasion(const Turn& turn) {
  return {turn.id,      turn.conversation,
          turn.source,  *turn.time,
          turn.project, !turn.branch.empty() && allows(turn, turn.branch) ? turn.branch : ""};
}

std::string Quoter::request(index::Doc doc, const Turn& turn) {
  constexpr std::size_t kLongestQuotedRequest = 200;
  const Turn asked = request_behind(context_, doc, turn);
  std::string quote = one_line(asked.user, kLongestQuotedRequest);
  return allows(asked, quote) ? quote : "";
}

}  // namespace om::search
