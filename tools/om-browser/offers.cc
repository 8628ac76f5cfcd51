#include "tools/om-browser/offers.h"

#include <algorithm>
#include <set>

#include "common/base/util/strings.h"
#include "common/search/query/attribution.h"
#include "common/search/query/briefing.h"
#include "common/search/query/hidden_facts.h"
#include "common/search/query/snippet.h"
#include "common/store/project/enclosing.h"

namespace om::browser {
namespace {

constexpr std::size_t kMostMemories = 8;
constexpr std::size_t kMostConversations = 4;
constexpr std::size_t kTurnsSearched = 12;
constexpr std::size_t kLongestMemory = 2000;
constexpr std::size_t kLongestQuote = 200;
constexpr std::size_t kLongestName = 100;
// A hit with less than this share of the best score is left out.
constexpr double kLeastShare = 0.3;
// The semantic similarity that makes a hit relevant whatever its words; see vectors/calibration.h.
constexpr double kClearSimilarity = 5.5;

// Whether all that `text` shares with the query is words such as "use" and "write", which name no topic.
bool matches_by_chance(const search::Hit& hit, std::string_view text, const search::Query& query) {
  static const std::set<std::string> no_topic = [] {
    const std::vector<std::string> terms = Stemmer().terms(join(extract::Rulebook().list("no-topic"), " "));
    return std::set(terms.begin(), terms.end());
  }();
  const auto found = search::TermFinder(query).find(text);
  return !found.empty() && hit.similarity < kClearSimilarity &&
         std::ranges::all_of(found, [](const auto& each) { return no_topic.contains(each.term->text); });
}

Offer offer_of(const Memory& memory) {
  std::string label(name_of(memory.category));
  std::ranges::replace(label, '_', ' ');
  if (!memory.project.empty())
    label += " in " + search::one_line(search::project_name(memory.project), kLongestName);
  return {.id = memory.id,
          .is_memory = true,
          .text = search::one_line(memory.text, kLongestMemory).append(search::attribution_note(memory)),
          .label = std::move(label),
          .source = search::one_line(search::sources_of(memory), kLongestName),
          .time = memory.updated};
}

// Commands and file names are left out: they are of no use to a chat site.
Offer offer_of(const Turn& turn, const search::Query& query) {
  search::TermFinder finder(query);
  const search::TurnSnippet snippet = search::snippet_of(turn, finder, kLongestQuote);
  std::vector<std::string> parts;
  if (!snippet.user.empty()) parts.push_back("User: " + snippet.user);
  if (!snippet.reply().empty()) parts.push_back("Assistant: " + snippet.reply());
  return {.id = search::one_line(turn.source + ':' + turn.id, 2 * kLongestName),
          .text = join(parts, " | "),
          .label = search::when_and_where(turn),
          .source = search::one_line(turn.source, kLongestName),
          .time = turn.time};
}

// Gemini's addresses leave out the "c_" of its ids.
bool is_on_page(const Turn& turn, std::string_view page) {
  std::string_view id = turn.conversation;
  consume(id, "c_");
  return !id.empty() && page.ends_with(std::string("/").append(id));
}

// The draft is prose, so the query syntax for phrases and prefixes is turned off.
search::SearchRequest request_for(const Draft& draft) {
  std::string words = draft.typed + " ?";
  std::ranges::replace(words, '*', ' ');
  return {.words = std::move(words), .filter = {.profile = draft.profile}};
}

std::vector<Offer> profile_offers(const Draft& draft, const search::SearchContext& context) {
  const search::SearchRequest request{.filter = {.profile = draft.profile, .projects = no_project_values()}};
  std::vector<Offer> offers;
  for (const std::string& id :
       search::brief(context, request, search::kDefaultBudget, {.history = true}).memories) {
    if (const std::optional<Memory> memory = context.memory(id)) offers.push_back(offer_of(*memory));
  }
  return offers;
}

// Chance matches are offered only for lack of better ones: "Which package manager do I use?" shares no other
// word with "Uses pnpm".
std::vector<Offer> memory_offers(const Draft& draft, const search::SearchContext& context) {
  search::SearchRequest request = request_for(draft);
  request.filter.turns = false;
  request.limit = kMostMemories;
  std::vector<Offer> on_topic;
  std::vector<Offer> by_chance;
  std::set<std::string> texts;
  double best = 0;
  search::Search(std::move(request)).run(context, [&](search::Hit&& hit, const search::Query& query) {
    const Memory& memory = *hit.memory();
    best = std::max(best, hit.score);
    if (hit.score < kLeastShare * best || !texts.insert(memory.text).second) return;
    (matches_by_chance(hit, memory.text, query) ? by_chance : on_topic).push_back(offer_of(memory));
  });
  return on_topic.empty() ? by_chance : on_topic;
}

void add_conversations(const Draft& draft, const search::SearchContext& context, std::vector<Offer>& offers) {
  search::SearchRequest request = request_for(draft);
  request.filter.memories = false;
  request.limit = kTurnsSearched;
  search::HiddenFacts hidden(context);
  std::set<std::string> conversations;
  double best = 0;
  search::Search(std::move(request)).run(context, [&](search::Hit&& hit, const search::Query& query) {
    const Turn& turn = *hit.turn();
    if (conversations.size() == kMostConversations || is_on_page(turn, draft.page)) return;
    if (hit.score < kLeastShare * best) return;
    Offer offer = offer_of(turn, query);
    if (offer.text.empty() || matches_by_chance(hit, offer.text, query) ||
        hidden.revealed_by(turn, offer.text))
      return;
    best = std::max(best, hit.score);
    if (conversations.insert(turn.conversation.empty() ? turn.id : turn.conversation).second)
      offers.push_back(std::move(offer));
  });
}

}  // namespace

std::vector<Offer> offers_for(const Draft& draft, const search::SearchContext& context) {
  if (draft.typed.empty()) return profile_offers(draft, context);
  std::vector<Offer> offers = memory_offers(draft, context);
  add_conversations(draft, context, offers);
  return offers;
}

}  // namespace om::browser
