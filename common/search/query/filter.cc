#include "common/search/query/filter.h"

#include <algorithm>

#include "common/base/util/strings.h"
#include "common/search/index/turn_index.h"
#include "common/search/query/search_context.h"

namespace om::search {
namespace {

using index::Facet;

bool is_among(const std::string& known, const std::vector<std::string>& wanted) {
  return std::ranges::any_of(wanted, [&](const std::string& name) {
    return known == name || (!name.empty() && to_lower(project_name(known)) == to_lower(name));
  });
}

std::vector<std::string> project_terms(const index::Table& table, const std::vector<std::string>& wanted) {
  std::vector<std::string> terms;
  for (const std::string& known : facet_values(table, Facet::kProject)) {
    if (is_among(known, wanted)) terms.push_back(facet_term(Facet::kProject, known));
  }
  return terms;
}

bool was_true(const Memory& memory, Time time) {
  if (memory.created >= time) return false;
  if (memory.ended.empty()) return memory.status == Status::kActive;
  const auto ending = std::find_if(memory.ended.rbegin(), memory.ended.rend(),
                                   [&](const Ending& e) { return e.time < time; });
  return ending == memory.ended.rend() || std::ranges::any_of(memory.evidence, [&](const Evidence& evidence) {
           return evidence.time > ending->time && evidence.time < time;
         });
}

}  // namespace

Selection::Selection(const index::Table& table, Of kind, const Filter& filter)
    : table_(&table), period_(filter.period) {
  const bool turns = kind == Of::kTurns;
  empty_ = table.size() == 0 || (turns ? !filter.turns || !filter.categories.empty()
                                       : !filter.memories || !filter.conversation.empty());
  if (empty_) return;
  if (turns && filter.as_of) narrow({.end = *filter.as_of});

  require_any({facet_term(Facet::kProfile, filter.profile)});
  if (!filter.projects.empty()) require_any(project_terms(table, filter.projects));
  if (!filter.conversation.empty()) require_any({index::conversation_term(filter.conversation)});
  std::vector<std::string> sources;
  std::vector<std::string> categories;
  sources.reserve(filter.sources.size());
  categories.reserve(filter.categories.size());
  for (const std::string& source : filter.sources) sources.push_back(facet_term(Facet::kSource, source));
  for (const Category category : filter.categories)
    categories.push_back(facet_term(Facet::kCategory, name_of(category)));
  if (!sources.empty()) require_any(sources);
  if (!categories.empty()) require_any(categories);
  if (turns) return;

  const std::string suggested = facet_term(Facet::kStatus, name_of(Status::kSuggested));
  if (filter.suggestions == Suggestions::kOnly) require_any({suggested});
  if (filter.suggestions == Suggestions::kNone) leave_out(suggested);
}

Selection Selection::of_turns(const SearchContext& context, const Filter& filter) {
  Selection selection(context.turns.table(), Of::kTurns, filter);
  if (!filter.include_inactive) selection.excluded_ = &context.excluded;
  return selection;
}

void Selection::leave_out(const std::string& term) {
  if (empty_) return;
  for (index::PostingCursor cursor = table_->postings(term); cursor.doc() != index::kNoDoc; cursor.next()) {
    if (allowed_.empty()) allowed_.assign(table_->size(), true);
    allowed_[cursor.doc()] = false;
  }
}

void Selection::require_any(const std::vector<std::string>& terms) {
  if (empty_) return;
  // Most stores have only one profile. Then every document matches, and the postings need not be read.
  if (terms.size() == 1 && terms[0].front() == static_cast<char>(Facet::kProfile) &&
      facet_values(*table_, Facet::kProfile) == std::set{terms[0].substr(1)}) {
    return;
  }
  std::vector<bool> allowed(table_->size());
  empty_ = true;
  for (const std::string& term : terms) {
    for (index::PostingCursor cursor = table_->postings(term); cursor.doc() != index::kNoDoc; cursor.next()) {
      if (!allowed_.empty() && !allowed_[cursor.doc()]) continue;
      allowed[cursor.doc()] = true;
      empty_ = false;
    }
  }
  allowed_ = std::move(allowed);
}

void Selection::narrow(Period period) {
  period_ = {std::max(period_.begin, period.begin), std::min(period_.end, period.end)};
}

bool passes(const Turn& turn, const Filter& filter) {
  return !filter.text_test || std::ranges::any_of(texts_of(turn), std::ref(filter.text_test));
}

bool passes(const Memory& memory, const Filter& filter) {
  if (filter.text_test && !filter.text_test(memory.text)) return false;
  // A memory that has a repo but no project path is also indexed under "no project", so check its repo here.
  const bool has_only_repo = memory.project.empty() && !memory.repo.empty();
  if (has_only_repo && !filter.projects.empty() && !is_among(memory.repo, filter.projects)) return false;
  if (memory.status == Status::kSuggested)
    return filter.suggestions != Suggestions::kNone && (!filter.as_of || memory.created < *filter.as_of);
  if (filter.suggestions == Suggestions::kOnly && !filter.include_inactive) return false;
  if (filter.as_of)
    return filter.include_inactive ? memory.created < *filter.as_of : was_true(memory, *filter.as_of);
  return filter.include_inactive || memory.status == Status::kActive;
}

std::set<std::string> facet_values(const index::Table& table, Facet facet) {
  std::set<std::string> values;
  table.for_each_term(facet_term(facet),
                      [&](const std::string& term, std::uint32_t) { values.insert(term.substr(1)); });
  return values;
}

std::string_view project_name(std::string_view project) {
  while (project.ends_with('/')) project.remove_suffix(1);
  return project.substr(project.find_last_of("/\\") + 1);
}

std::vector<std::string_view> texts_of(const Turn& turn) {
  std::vector<std::string_view> texts{turn.user, turn.assistant};
  for (const Command& command : turn.commands) texts.emplace_back(command.run);
  texts.insert(texts.end(), turn.files.begin(), turn.files.end());
  for (const Command& command : turn.commands) {
    if (!command.error.empty()) texts.emplace_back(command.error);
  }
  if (turn.todos) {
    for (const Todo& todo : *turn.todos) texts.emplace_back(todo.text);
  }
  if (!turn.branch.empty()) texts.emplace_back(turn.branch);
  return texts;
}

}  // namespace om::search
