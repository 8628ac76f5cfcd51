#include "common/search/query/briefing.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <set>

#include "common/base/text/frame.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/search/query/attribution.h"
#include "common/search/query/hidden_facts.h"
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
  LineSource source;
};

LineSource source_of(const Memory& memory) { return {LineSource::Kind::kMemory, memory.id}; }

LineSource source_of(const Turn& turn) {
  return {LineSource::Kind::kRecent, "", {identity_key(turn.source, turn.id)}};
}

struct Section {
  std::string title;
  std::size_t lines_per_round;  // The number of lines that it may add in each round of fill().
  std::deque<Item> waiting;
  Paragraph chosen;
};

class BriefingBuilder {
 public:
  BriefingBuilder(const SearchContext& context, const SearchRequest& request, std::size_t budget,
                  const Told& told)
      : context_(context), request_(request), budget_(budget), told_(told) {
    if (!request.here.root.empty()) projects_.push_back(request.here.root);
    if (!request.here.repo.empty()) projects_.push_back(request.here.repo);
    if (!request.filter.projects.empty()) projects_ = request.filter.projects;
    if (std::ranges::count(projects_, request.here.root) > 0)
      std::ranges::copy(enclosing_projects(request.here), std::back_inserter(projects_));
  }

  Briefing write(const std::optional<ProjectWork>& work) {
    using enum Category;
    std::vector<std::string> named = projects_;
    std::erase(named, "");
    const std::vector<Paragraph> paragraphs =
        work ? std::vector{work->handoff, work->commands} : std::vector<Paragraph>();

    add_relevant();
    if (!named.empty()) {
      add_memories("This project", 6,
                   {kIdentity, kPreference, kWorkflow, kProjectContext, kKnowledge, kLearning}, named);
    }
    add_memories("Who the user is", 2, {kIdentity}, {""});
    add_memories("How they like things", 2, {kPreference, kWorkflow}, {""});
    // A long list of rules must not crowd out the work, unless the budget is too small for both.
    const std::size_t for_work = cost_of(work ? work->handoff.text + work->commands.text : "");
    const bool keeps_room = work && 3 * for_work <= budget_;
    fill(budget_ - (keeps_room ? std::min(budget_, for_work + paragraphs.size()) : 0));
    for (const Paragraph& paragraph : paragraphs) add_paragraph(paragraph);

    if (!named.empty()) add_memories("Gotchas in this project", 3, {kGotcha}, named);
    add_memories("What they know, and are working on", 1, {kKnowledge, kLearning, kProjectContext, kGotcha},
                 {""});
    if (projects_.empty()) add_memories("Their projects", 1, {}, {});
    if (!told_.history && !work) add_recent();
    fill(budget_);
    briefing_.text = body_.empty() ? "" : frame(body_);
    return std::move(briefing_);
  }

 private:
  void add_relevant() {
    if (trim(request_.words).empty()) return;
    SearchRequest request = request_;
    request.limit = kRelevantHits;
    Section& section = sections_.emplace_back(Section{"Related to the request", kRelevantHits});
    HiddenFacts hidden(context_);
    Search(request).run(context_, [&](Hit&& hit, const Query& query) {
      TermFinder finder(query);
      std::string line = describe_for_model(hit, finder, 200);
      if (hit.turn() && hidden.revealed_by(*hit.turn(), line)) return;
      section.waiting.push_back(
          {std::move(line), hit.memory() ? source_of(*hit.memory()) : source_of(*hit.turn())});
      if (hit.memory()) shown_.insert(hit.doc);
      briefing_.recalled.push_back(std::move(hit));
    });
  }

  void add_memories(std::string title, std::size_t lines_per_round, std::vector<Category> categories,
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

    Section& section = sections_.emplace_back(Section{std::move(title), lines_per_round});
    std::vector<std::pair<double, Doc>> docs = by_importance(filter);
    std::ranges::make_heap(docs);
    for (std::size_t tokens = 0; !docs.empty() && used_ + tokens < budget_; docs.pop_back()) {
      std::ranges::pop_heap(docs);
      const Doc doc = docs.back().second;
      const auto memory = shown_.contains(doc) ? std::nullopt : context_.memory(doc);
      if (!memory || !passes(*memory, filter)) continue;
      shown_.insert(doc);
      Item item{one_line(memory->text, kLongestMemory).append(attribution_note(*memory)), source_of(*memory)};
      tokens += estimate_tokens(item.text);
      section.waiting.push_back(std::move(item));
    }
  }

  // Scores memories by confidence, minus 20 points for each year since they were last said. Pinned memories
  // score highest.
  std::vector<std::pair<double, Doc>> by_importance(const Filter& filter) const {
    const index::Table& table = context_.memories.table();
    Selection selection(table, Selection::Of::kMemories, filter);
    if (!filter.include_inactive && !filter.as_of)
      selection.require_any({facet_term(index::Facet::kStatus, name_of(Status::kActive))});
    const std::vector<Doc> pinned = table.visible_with(facet_term(index::Facet::kFlag, index::kPinnedFlag));
    std::vector<std::pair<double, Doc>> docs;
    for (Doc doc = 0; doc < table.size() && !selection.is_empty(); ++doc) {
      if (!selection.allows(doc)) continue;
      const std::chrono::duration<double, std::chrono::years::period> age = context_.today - table.time(doc);
      docs.emplace_back((std::ranges::binary_search(pinned, doc) ? 1e6 : 0) + table.stats(doc).merit -
                            20 * std::abs(age.count()),
                        doc);
    }
    return docs;
  }

  void add_recent() {
    Filter filter = request_.filter;
    filter.projects = projects_;
    Section& section = sections_.emplace_back(Section{"What they were last doing", 1});
    for (const Conversation& conversation : quotable_conversations(context_, filter, kRecentConversations)) {
      const Turn& first = conversation.first;
      if (first.unattended || first.user.empty() || first.source == kAssistantSource) continue;
      if (!told_.conversation.empty() && first.conversation == told_.conversation) continue;
      section.waiting.push_back(
          {when_and_where(conversation.last) + ": " + one_line(first.user, 140), source_of(first)});
    }
  }

  // Allows for the escaping of tags in the text.
  static std::size_t cost_of(std::string_view lines) {
    return estimate_tokens(lines) + 1 + static_cast<std::size_t>(std::ranges::count(lines, '<'));
  }

  void add_paragraph(const Paragraph& paragraph) {
    if (paragraph.text.empty() || used_ + cost_of(paragraph.text) > budget_) return;
    used_ += cost_of(paragraph.text);
    append(paragraph);
  }

  void append(const Paragraph& paragraph) {
    if (paragraph.text.empty()) return;
    body_ += paragraph.text + '\n';
    std::ranges::copy(paragraph.lines, std::back_inserter(briefing_.lines));
    briefing_.lines.emplace_back();
  }

  // Moves the sections to the body, until `limit` tokens are used. They take turns, so that even a small
  // budget has something from each.
  void fill(std::size_t limit) {
    for (bool more = true; more;) {
      more = false;
      for (Section& section : sections_) {
        for (std::size_t taken = 0; taken < section.lines_per_round && !section.waiting.empty(); ++taken) {
          const Item item = std::move(section.waiting.front());
          section.waiting.pop_front();
          const std::string lines =
              (section.chosen.text.empty() ? section.title + ":\n" : "") + "- " + item.text + '\n';
          more = true;
          if (used_ + cost_of(lines) > limit) continue;
          used_ += cost_of(lines);
          // Memories that were already told still use up budget. Otherwise each resumed session would get
          // more of the list.
          if (told_.memories.contains(item.source.memory)) continue;
          if (section.chosen.text.empty()) section.chosen.lines.push_back({LineSource::Kind::kHeading});
          section.chosen.text += lines;
          section.chosen.lines.push_back(item.source);
          if (!item.source.memory.empty()) briefing_.memories.push_back(item.source.memory);
        }
      }
    }
    for (const Section& section : sections_) append(section.chosen);
    sections_.clear();
  }

  const SearchContext& context_;
  const SearchRequest& request_;
  std::size_t budget_;
  const Told& told_;
  std::vector<std::string> projects_;
  std::vector<Section> sections_;
  std::set<Doc> shown_;
  std::size_t used_ = estimate_tokens(frame(""));
  std::string body_;
  Briefing briefing_;
};

}  // namespace

Briefing brief(const SearchContext& context, const SearchRequest& request, std::size_t budget,
               const Told& told, const std::optional<ProjectWork>& work) {
  SearchRequest for_assistant = request;
  for_assistant.filter.suggestions = Suggestions::kNone;
  return BriefingBuilder(context, for_assistant, budget, told).write(work);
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
                       one_line(memory->text, std::max(characters, kLongestMemory)),
                       attribution_note(*memory), name_of(memory->category), status,
                       format_day(memory->updated.value_or(Time()), Zone::kLocal),
                       one_line(sources_of(*memory), 60), memory->id);
  }
  const Turn& turn = *hit.turn();
  const TurnSnippet snippet = snippet_of(hit, finder, characters);
  std::string line = when_and_where(turn);
  if (!snippet.user.empty()) line += ". User: " + snippet.user;
  if (const std::string reply = snippet.reply(); !reply.empty()) line += " | Assistant: " + reply;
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
