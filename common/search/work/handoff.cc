#include "common/search/work/handoff.h"

#include <algorithm>
#include <iterator>

#include "common/search/query/history.h"
#include "common/search/work/chains.h"
#include "common/search/work/standing.h"
#include "common/search/work/work_turns.h"
#include "common/store/project/enclosing.h"

namespace om::search {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::hours kRecentWork{72};  // Long enough for a weekend.
constexpr std::size_t kClosingTurns = 5;

bool are_other_branches(const std::string& a, const std::string& b) {
  return !a.empty() && !b.empty() && a != b;
}

// Scripts count only in a project where no person has worked.
std::vector<Chain> peoples_chains(const SearchContext& context, const SearchRequest& request,
                                  const Asker& asker, Reach reach = Reach::kLatest) {
  std::vector<Chain> chains = recent_chains(context, work_filter(request), asker.conversation, reach);
  if (!std::ranges::all_of(chains, &Chain::is_scripted))
    std::erase_if(chains, [](const Chain& chain) { return chain.is_scripted; });
  return chains;
}

// Whether `other`, which ended before `latest`, may be what the user wants to go on with.
bool is_also_in_progress(const SearchContext& context, const Chain& other, const Chain& latest,
                         const Asker& asker) {
  const auto gap = *latest.last.time - *other.last.time;
  const bool only_it_is_here =
      other.last.branch == asker.branch && are_other_branches(latest.last.branch, asker.branch);
  if (gap < 0h || (gap > 24h && !only_it_is_here)) return false;

  const std::vector<Turn> turns = last_turns(context, other.docs, kClosingTurns);
  const std::vector<Turn> later_turns = last_turns(context, latest.docs, kClosingTurns);
  const std::vector<std::string> files = edited_files(turns);
  if (*other.last.time > context.turns.table().time(latest.docs.front())) {
    const bool is_more_than_a_question = other.docs.size() > 1 || !files.empty();
    if (gap <= 2h && is_more_than_a_question && !is_wrapped_up(turns)) return true;
  } else if (!files.empty() && !are_other_branches(other.last.branch, latest.last.branch)) {
    // The later work took over, although it did not say so, if it went on in the same files.
    const std::vector<std::string> later = edited_files(later_turns);
    const auto shared = std::ranges::count_if(
        files, [&](const std::string& file) { return std::ranges::count(later, file) != 0; });
    if (2 * shared > std::ssize(files)) return false;
  }
  return is_unfinished(turns) || (gap <= 30min && !is_wrapped_up(turns) && !is_unfinished(later_turns));
}

std::vector<Handoff> in_progress(const SearchContext& context, const std::vector<Chain>& chains,
                                 const Asker& asker) {
  HiddenFacts hidden(context);
  std::vector<Handoff> found;
  const Chain* latest = nullptr;
  for (const Chain& chain : chains) {
    if (latest != nullptr && !is_also_in_progress(context, chain, *latest, asker)) continue;
    Handoff handoff = standing_of(context, chain.docs, hidden);
    if (handoff.request.empty() && handoff.outcome.empty() && handoff.files.empty() &&
        handoff.open_steps.empty())
      continue;
    found.push_back(std::move(handoff));
    if (latest == nullptr) latest = &chain;
  }
  return found;
}

std::vector<Handoff> named_work(const SearchContext& context, const SearchRequest& request) {
  const std::string conversation = resolve_conversation(context, request.filter.conversation);
  std::vector<index::Doc> docs = conversation.empty() ? context.turns.with_id(request.filter.conversation)
                                                      : context.turns.conversation(conversation);
  Filter filter = work_filter(request);
  filter.projects = request.filter.projects;
  const Selection selection = Selection::of_turns(context, filter);
  std::erase_if(docs, [&](index::Doc doc) { return selection.is_empty() || !selection.allows(doc); });
  if (docs.empty()) return {};

  // Add the conversations that led up to it.
  const Turn last = context.turns.load(docs.back());
  filter.projects = {last.project};
  if (!last.repo.empty()) filter.projects.push_back(last.repo);
  filter.period.end = *last.time + 1ms;
  for (Chain& chain : recent_chains(context, filter, "", Reach::kLatest)) {
    if (chain.docs.back() != docs.back()) continue;
    docs = std::move(chain.docs);
    break;
  }
  HiddenFacts hidden(context);
  return {standing_of(context, docs, hidden)};
}

}  // namespace

Filter work_filter(const SearchRequest& request) {
  Filter filter{.profile = request.filter.profile,
                .sources = request.filter.sources,
                .projects = request.filter.projects,
                .period = request.filter.period,
                .as_of = request.filter.as_of};
  if (!filter.projects.empty()) return without_namesakes(std::move(filter), request.here);
  filter.projects = request.here.root.empty() ? no_project_values() : std::vector{request.here.root};
  if (!request.here.repo.empty()) filter.projects.push_back(request.here.repo);
  std::ranges::copy(enclosing_projects(request.here), std::back_inserter(filter.projects));
  return filter;
}

std::vector<Handoff> latest_work(const SearchContext& context, const SearchRequest& request,
                                 const Asker& asker) {
  if (!request.filter.conversation.empty()) return named_work(context, request);
  return in_progress(context, peoples_chains(context, request, asker), asker);
}

std::vector<Handoff> resumed_work(const SearchContext& context, const SearchRequest& request,
                                  const Asker& asker, const Resumption& resumption) {
  std::vector<Chain> chains =
      peoples_chains(context, request, asker, resumption.topic.empty() ? Reach::kLatest : Reach::kWide);
  if (!resumption.names_other_session && (asker.has_worked || has_own_work(context, asker.conversation)))
    std::erase_if(chains, [](const Chain& chain) { return !chain.follows_asker; });

  // Several pieces of work may share a branch, so its name counts for less.
  const auto fit = [&](const Chain& chain) {
    return 2 * resumption.fit(chain.about) + resumption.fit(chain.last.branch);
  };
  std::size_t best_fit = resumption.needs_topic ? 1 : 0;
  for (const Chain& chain : chains) best_fit = std::max(best_fit, fit(chain));
  std::erase_if(chains, [&](const Chain& chain) { return fit(chain) < best_fit; });
  return in_progress(context, chains, asker);
}

std::vector<Handoff> recent_work(const SearchContext& context, const SearchRequest& request,
                                 const Asker& asker) {
  std::vector<Chain> chains = peoples_chains(context, request, asker);
  std::erase_if(chains, [&](const Chain& chain) {
    if (std::chrono::abs(context.today - *chain.last.time) > kRecentWork) return true;
    if (are_other_branches(chain.last.branch, asker.branch)) return true;
    if (!chain.is_scripted) return false;
    const std::vector<Turn> turns = last_turns(context, chain.docs, kClosingTurns);
    return edited_files(turns).empty() && !is_unfinished(turns);
  });
  return in_progress(context, chains, asker);
}

std::string conversation_from_environment() {
  return environment("CODEX_THREAD_ID").value_or(environment("CLAUDE_CODE_SESSION_ID").value_or(""));
}

}  // namespace om::search
