#include "common/search/query/briefing.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <set>

#include "common/base/text/frame.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/search/query/hidden_facts.h"
#include "common/search/query/quotation.h"
#include "common/search/query/snippet.h"
#include "common/store/project/enclosing.h"
#include "common/store/records/assistant_written.h"

namespace om::search {
namespace {

using index::Doc;

constexpr std::size_t kRelevantHits = 8;
constexpr std::size_t kRecentConversations = 3;
constexpr std::size_t kLongestMemory = 400;

struct Item {
  std::string text;
  std::string memory;  // Its id, if it is one.
};

struct Section {
  std::string title;
  std::size_t share;  // Lines that it may add in each round.
  std::deque<Item> waiting;
  std::string chosen;
};

class Briefer {
 public:
  Briefer(const SearchContext& shelves, const SearchRequest& request, std::size_t budget, const Told& told)
      : shelves_(shelves), request_(request), budget_(budget), told_(told) {
    if (!request.here.root.empty()) here_.push_back(request.here.root);
    if (!request.here.repo.empty()) here_.push_back(request.here.repo);
    if (!request.filter.projects.empty()) here_ = request.filter.projects;
    if (std::ranges::count(here_, request.here.root) > 0)
      std::ranges::copy(enclosing_projects(request.here), std::back_inserter(here_));
  }

  Briefing write() {
    using enum Category;
    add_relevant();
    add_memories("Who the user is", 2, {kIdentity}, {""});
    add_memories("How they like things", 2, {kPreference, kWorkflow}, {""});
    std::vector<std::string> named = here_;
    std::erase(named, "");
    if (!named.empty()) add_memories("This project", 3, {}, std::move(named));
    add_memories("What they know, and are working on", 1, {kKnowledge, kLearning, kProjectContext, kGotcha},
                 {""});
    if (here_.empty()) add_memories("Their projects", 1, {}, {});
    if (!told_.history) add_recent();
    briefing_.text = fit();
    return std::move(briefing_);
  }

 private:
  void add_relevant() {
    if (trim(request_.words).empty()) return;
    SearchRequest request = request_;
    request.limit = kRelevantHits;
    Section& section = sections_.emplace_back(Section{"Related to the request", kRelevantHits});
    HiddenFacts hidden(shelves_);
    Search(request).run(shelves_, [&](Hit&& hit, const Query& query) {
      TermFinder finder(query);
      std::string line = describe_for_model(hit, finder, 200);
      if (hit.turn() && hidden.show_in(*hit.turn(), line)) return;
      section.waiting.push_back({std::move(line), hit.memory() ? hit.memory()->id : ""});
      if (hit.memory()) shown_.insert(hit.doc);
      briefing_.recalled.push_back(std::move(hit));
    });
  }

  void add_memories(std::string title, std::size_t share, std::vector<Category> categories,
                    std::vector<std::string> projects) {
    Filter filter = request_.filter;
    filter.projects = std::move(projects);
    if (filter.categories.empty()) {
      filter.categories = std::move(categories);
    } else if (!categories.empty()) {
      std::erase_if(filter.categories,
                    [&](Category wanted) { return std::ranges::count(categories, wanted) == 0; });
      if (filter.categories.empty()) return;
    }

    Section& section = sections_.emplace_back(Section{std::move(title), share});
    std::vector<std::pair<double, Doc>> docs = by_importance(filter);
    std::ranges::make_heap(docs);
    for (std::size_t tokens = 0; !docs.empty() && tokens < budget_; docs.pop_back()) {
      std::ranges::pop_heap(docs);
      const Doc doc = docs.back().second;
      const auto memory = shown_.contains(doc) ? std::nullopt : shelves_.memory(doc);
      if (!memory || !passes(*memory, filter)) continue;
      shown_.insert(doc);
      Item item{one_line(memory->text, kLongestMemory).append(quotation_note(*memory)), memory->id};
      tokens += estimate_tokens(item.text);
      section.waiting.push_back(std::move(item));
    }
  }

  // Pinned ones first; then by confidence, of which a year of silence takes a fifth.
  std::vector<std::pair<double, Doc>> by_importance(const Filter& filter) const {
    const index::Table& table = shelves_.memories.table();
    Selection selection(table, Selection::Of::kMemories, filter);
    if (!filter.inactive_too && !filter.as_of)
      selection.require_any({facet_term(index::Facet::kStatus, name_of(Status::kActive))});
    const std::vector<Doc> pinned = table.visible_with(facet_term(index::Facet::kFlag, index::kPinnedFlag));
    std::vector<std::pair<double, Doc>> docs;
    for (Doc doc = 0; doc < table.size() && !selection.is_empty(); ++doc) {
      if (!selection.allows(doc)) continue;
      const std::chrono::duration<double, std::chrono::years::period> age = shelves_.today - table.time(doc);
      docs.emplace_back((std::ranges::binary_search(pinned, doc) ? 1e6 : 0) + table.brief(doc).merit -
                            20 * std::abs(age.count()),
                        doc);
    }
    return docs;
  }

  void add_recent() {
    Filter filter = request_.filter;
    filter.projects = here_;
    Section& section = sections_.emplace_back(Section{"What they were last doing", 1});
    for (const Conversation& conversation : quotable_conversations(shelves_, filter, kRecentConversations)) {
      const Turn& first = conversation.first;
      if (first.unattended || first.user.empty() || first.source == kAssistantSource) continue;
      if (!told_.conversation.empty() && first.conversation == told_.conversation) continue;
      section.waiting.push_back({when_and_where(conversation.last) + ": " + one_line(first.user, 140)});
    }
  }

  // The sections take turns, so that a small budget still has something of each.
  std::string fit() {
    std::size_t used = estimate_tokens(frame(""));
    for (bool more = true; more;) {
      more = false;
      for (Section& section : sections_) {
        for (std::size_t taken = 0; taken < section.share && !section.waiting.empty(); ++taken) {
          const Item item = std::move(section.waiting.front());
          section.waiting.pop_front();
          const std::string lines =
              (section.chosen.empty() ? section.title + ":\n" : "") + "- " + item.text + '\n';
          more = true;
          // Escaping a tag in it may add a little.
          const std::size_t cost =
              estimate_tokens(lines) + 1 + static_cast<std::size_t>(std::ranges::count(lines, '<'));
          if (used + cost > budget_) continue;
          used += cost;
          // What was told takes its room too, or each resumption would reach further down the list.
          if (told_.memories.contains(item.memory)) continue;
          section.chosen += lines;
          if (!item.memory.empty()) briefing_.memories.push_back(item.memory);
        }
      }
    }
    std::string body;
    for (const Section& section : sections_) body += section.chosen.empty() ? "" : section.chosen + '\n';
    return body.empty() ? "" : frame(body);
  }

  const SearchContext& shelves_;
  const SearchRequest& request_;
  std::size_t budget_;
  const Told& told_;
  std::vector<std::string> here_;
  std::vector<Section> sections_;
  std::set<Doc> shown_;
  Briefing briefing_;
};

}  // namespace

Briefing brief(const SearchContext& shelves, const SearchRequest& request, std::size_t budget,
               const Told& told) {
  SearchRequest for_assistant = request;
  for_assistant.filter.suggestions = Suggestions::kNone;
  return Briefer(shelves, for_assistant, budget, told).write();
}

std::size_t configured_budget(const Config& config) {
  const double budget = config.number("context_budget").value_or(kDefaultBudget);
  if (budget < 0 || budget > 1e6) config.refuse("context_budget", "a number of tokens, up to a million");
  return static_cast<std::size_t>(budget);
}

std::string describe_for_model(const Hit& hit, TermFinder& finder, std::size_t characters) {
  if (const Memory* memory = hit.memory()) {
    const std::string status =
        memory->status == Status::kActive ? "" : fmt::format(", {}", name_of(memory->status));
    return fmt::format("{}{} ({}{}, {}, {}, id {})",
                       one_line(memory->text, std::max(characters, kLongestMemory)), quotation_note(*memory),
                       name_of(memory->category), status,
                       format_day(memory->updated.value_or(Time()), Zone::kLocal),
                       one_line(sources_of(*memory), 60), memory->id);
  }
  const Turn& turn = *hit.turn();
  const TurnSnippet snippet = snippet_of(turn, finder, characters);
  std::string line = when_and_where(turn);
  if (!snippet.user.empty()) line += ". User: " + snippet.user;
  if (!snippet.reply.empty()) line += " | Assistant: " + snippet.reply;
  if (!snippet.action.empty()) line += " | Ran or edited: " + snippet.action;
  return line;
}

std::string when_and_where(const Turn& turn) {
  const std::string line = fmt::format(
      "{}, {}", format_day(*turn.time, Zone::kLocal),
      turn.source == kAssistantSource ? "written by an assistant through mcp" : one_line(turn.source, 40));
  return turn.project.empty() ? line : line + " in " + one_line(project_name(turn.project), 60);
}

std::string one_line(std::string_view text, std::size_t characters) {
  return abbreviate(squeeze(printable_line(clip(text, 8 * characters))), characters);
}

std::size_t estimate_tokens(std::string_view text) {
  const auto ascii = static_cast<std::size_t>(std::ranges::count_if(text, is_ascii));
  return (2 * ascii + 6) / 7 + (count_characters(text) - ascii);
}

}  // namespace om::search
