#include "common/search/work/chains.h"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/search/index/turn_flags.h"
#include "common/search/query/history.h"
#include "common/search/work/outcome.h"
#include "common/search/work/resumption.h"
#include "common/store/project/project.h"
#include "common/store/records/assistant_written.h"
#include "common/store/records/future_dates.h"

namespace om::search {
namespace {

using index::Doc;

constexpr std::size_t kFewConversations = 8;
constexpr std::size_t kManyConversations = 64;
// A conversation shows within this many turns what it is for.
constexpr std::size_t kOpeningTurns = 4;
// Without a topic, "continue" means one of the conversations that ended this close to the latest.
constexpr std::chrono::hours kSameDay{24};

bool shows_work(const Turn& turn) { return !turn.files.empty() || !turn.commands.empty() || turn.todos; }

// One conversation of a chain.
struct ChainLink {
  std::vector<Doc> docs;
  Time began;
  Turn last;
  std::string request;  // Its first, if it has one near its start.
  std::optional<Resumption> resumes;
  bool is_scripted = false;
  bool is_idle = false;             // Nothing was done in it, and nothing asked but to go on.
  const ChainLink* head = nullptr;  // The first conversation of its chain.

  std::string about() const {
    return join(std::vector<std::string_view>{clip(request, kKiB), clip(last.user, kKiB),
                                              join(edited_files({last}), " ")},
                "\n");
  }
};

class ChainFinder {
 public:
  ChainFinder(const SearchContext& context, const Filter& filter, const std::string& asker)
      : context_(context), asker_(asker), selection_(Selection::of_turns(context, filter)) {}

  // Returns false if older conversations may be needed.
  bool read(std::size_t limit) {
    links_.clear();
    // Two lists, so that no number of scripts can crowd out the person's work.
    const std::string unattended = facet_term(index::Facet::kFlag, index::kUnattendedFlag);
    bool has_more = false;
    if (context_.turns.table().count(unattended) == 0) {
      has_more = add_latest(selection_, limit);
    } else {
      Selection by_people = selection_;
      Selection by_scripts = selection_;
      by_people.leave_out(unattended);
      by_scripts.require_any({unattended});
      has_more = add_latest(by_people, limit);
      has_more = add_latest(by_scripts, limit) || has_more;
    }
    std::ranges::stable_sort(links_, {}, &ChainLink::began);

    bool lacks_start = false;
    for (ChainLink& link : links_) {
      const ChainLink* before = link.resumes ? predecessor_of(link) : nullptr;
      link.head = before != nullptr ? before->head : &link;
      lacks_start = lacks_start || (link.resumes && !link.resumes->needs_topic && before == nullptr);
    }
    return !has_more || (!lacks_start && !std::ranges::all_of(links_, &ChainLink::is_idle));
  }

  std::vector<Chain> chains() const {
    std::vector<Chain> chains;
    for (const ChainLink& head : links_) {
      Chain chain{.is_scripted = true};
      std::optional<Time> asker_left;
      for (const ChainLink& link : links_) {
        if (link.head != &head || link.is_idle) continue;
        chain.is_scripted = chain.is_scripted && link.is_scripted;
        if (is_asker(link)) {
          asker_left = link.last.time;
          continue;
        }
        if (chain.docs.empty() || link.last.time >= chain.last.time) chain.last = link.last;
        chain.docs.insert(chain.docs.end(), link.docs.begin(), link.docs.end());
        chain.about += link.about() + '\n';
      }
      if (chain.docs.empty()) continue;
      std::ranges::stable_sort(chain.docs, {}, [this](Doc doc) { return time_of(doc); });
      chain.follows_asker = asker_left && chain.last.time > asker_left;
      chains.push_back(std::move(chain));
    }
    // A date in the future is a wrong clock, and must not stay the latest for ever.
    std::ranges::sort(chains, std::greater(), [valid = latest_valid_time()](const Chain& chain) {
      return std::tuple(chain.last.time <= valid, chain.last.time, chain.docs.back());
    });
    return chains;
  }

 private:
  Time time_of(Doc doc) const { return context_.turns.table().time(doc); }
  bool is_asker(const ChainLink& link) const { return !asker_.empty() && link.last.conversation == asker_; }

  // Returns whether there may be more conversations.
  bool add_latest(const Selection& selection, std::size_t limit) {
    const std::vector<Doc> latest = latest_turns(context_, selection, limit);
    for (const Doc doc : latest) {
      const auto has_it = [&](const ChainLink& link) { return std::ranges::count(link.docs, doc) != 0; };
      if (std::ranges::none_of(links_, has_it)) links_.push_back(link_with(doc));
    }
    return latest.size() == limit;
  }

  ChainLink link_with(Doc doc) const {
    ChainLink link{.last = context_.turns.load(doc)};
    link.is_scripted = link.last.unattended;
    link.docs = context_.turns.conversation(link.last.conversation);
    std::erase_if(link.docs, [this](Doc other) { return !selection_.allows(other); });
    if (link.docs.empty()) link.docs = {doc};
    if (link.docs.back() != doc) link.last = context_.turns.load(link.docs.back());
    link.began = time_of(link.docs.front());

    bool has_result = link.docs.size() > kOpeningTurns;
    for (const Doc early : link.docs | std::views::take(kOpeningTurns)) {
      const Turn turn = context_.turns.load(early);
      const std::optional<Resumption> resumes = resumption_in(turn.user);
      if (!link.resumes) link.resumes = resumes;
      if (resumes ? !resumes->topic.empty() : is_request(turn)) {
        link.request = turn.user;
        has_result = has_result || !resumes || resumes->needs_topic;
      }
      // "Yes" or "commit it" as a first prompt answers the hand-off that opened the session.
      if (!link.resumes && link.request.empty() && shows_work(turn) && !link.is_scripted)
        link.resumes.emplace();
      has_result = has_result || shows_work(turn) || (link.resumes && !outcome_of(turn, 100).empty());
      if (has_result && !link.request.empty()) break;
    }
    // What an assistant saved through MCP must not pass as the user's request.
    link.is_idle = !has_result || link.last.source == kAssistantSource;
    return link;
  }

  // The conversation that `link` took over from: the one with its topic or its files, or else the latest.
  const ChainLink* predecessor_of(const ChainLink& link) const {
    std::vector<std::pair<Time, const ChainLink*>> earlier;
    for (const ChainLink* other = links_.data(); other != &link; ++other) {
      const bool is_same_project = Project{link.last.project, link.last.repo}.owns(other->last) ||
                                   (link.last.project + '/').starts_with(other->last.project + '/');
      if (other->is_idle || !is_same_project) continue;
      const auto after =
          std::ranges::upper_bound(other->docs, link.began, {}, [this](Doc doc) { return time_of(doc); });
      earlier.emplace_back(time_of(after[-1]), other);
    }
    const auto is_scripted = [](const auto& each) {
      return each.second->is_scripted && each.second->head->is_scripted;
    };
    if (!std::ranges::all_of(earlier, is_scripted)) std::erase_if(earlier, is_scripted);
    if (earlier.empty()) return nullptr;

    const Time latest = std::ranges::max(earlier).first;
    const std::vector<std::string> files = edited_files(last_turns(context_, link.docs, kOpeningTurns));
    const auto likelihood = [&](const std::pair<Time, const ChainLink*>& each) {
      const auto& [time, other] = each;
      const std::size_t fit = link.resumes->fit(other->about() + '\n' + other->head->about());
      const bool is_near = latest - time <= kSameDay;
      const bool shares_file =
          is_near && !files.empty() &&
          std::ranges::any_of(edited_files(last_turns(context_, other->docs, kOpeningTurns)),
                              [&](const std::string& file) { return std::ranges::count(files, file) != 0; });
      return std::tuple(fit, shares_file, is_near && other->last.branch == link.last.branch, time, other);
    };
    auto best = likelihood(earlier.front());
    for (const auto& each : earlier | std::views::drop(1)) best = std::max(best, likelihood(each));
    // It is better to lose the first request than to name that of other work.
    const auto [best_fit, has_same_file, is_on_branch, ended, found] = best;
    const bool is_other_work =
        link.resumes->needs_topic || (link.resumes->topic.size() > 1 && !has_same_file);
    return best_fit == 0 && is_other_work ? nullptr : found;
  }

  const SearchContext& context_;
  const std::string& asker_;
  Selection selection_;
  std::vector<ChainLink> links_;
};

}  // namespace

std::vector<Chain> recent_chains(const SearchContext& context, const Filter& filter, const std::string& asker,
                                 Reach reach) {
  ChainFinder finder(context, filter, asker);
  if (reach == Reach::kWide || !finder.read(kFewConversations)) finder.read(kManyConversations);
  return finder.chains();
}

bool has_own_work(const SearchContext& context, const std::string& conversation) {
  if (conversation.empty()) return false;
  const std::vector<Doc> docs = context.turns.conversation(conversation);
  return docs.size() > kOpeningTurns || std::ranges::any_of(docs, [&](Doc doc) {
           const Turn turn = context.turns.load(doc);
           return shows_work(turn) || (is_request(turn) && !resumption_in(turn.user));
         });
}

std::vector<Turn> last_turns(const SearchContext& context, const std::vector<Doc>& docs, std::size_t count) {
  std::vector<Turn> turns;
  for (auto doc = docs.rbegin(); doc != docs.rend() && turns.size() < count; ++doc)
    turns.push_back(context.turns.load(*doc));
  return turns;
}

std::vector<std::string> edited_files(const std::vector<Turn>& turns) {
  std::vector<std::string> files;
  for (const Turn& turn : turns) {
    for (auto each = turn.files.rbegin(); each != turn.files.rend(); ++each) {
      std::string_view file = *each;
      if (!turn.project.empty()) consume(file, turn.project + '/');
      if (std::ranges::count(files, file) == 0) files.emplace_back(file);
    }
  }
  return files;
}

}  // namespace om::search
