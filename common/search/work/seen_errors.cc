#include "common/search/work/seen_errors.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "common/base/util/strings.h"
#include "common/search/index/error_keys.h"
#include "common/search/query/briefing.h"
#include "common/search/query/hidden_facts.h"
#include "common/search/work/work_turns.h"
#include "common/store/project/enclosing.h"

namespace om::search {
namespace {

// These bound the turns that one prompt can cause to be read.
constexpr std::size_t kMostErrorsFollowed = 4;
constexpr std::size_t kMostOccurrences = 24;
constexpr std::size_t kLongestStory = 12;  // Turns.

Filter here_or_nowhere(const SearchRequest& request) {
  Filter filter = request.filter;
  if (filter.projects.empty()) {
    filter.projects = enclosing_projects(request.here);
    filter.projects.insert(filter.projects.end(), {request.here.root, request.here.repo});
  }
  std::ranges::copy(no_project_values(), std::back_inserter(filter.projects));
  return filter;
}

bool is_no_project(const std::string& folder) { return std::ranges::count(no_project_values(), folder) > 0; }

// An agent that was started outside any project may have worked in any, even in an excluded one.
bool is_work_in_unknown_project(const Turn& first, const Resolution& end) {
  const auto did_work = [](const Turn& turn) { return !turn.commands.empty() || !turn.files.empty(); };
  return is_no_project(first.project) && first.repo.empty() &&
         (did_work(first) || did_work(end.turn) || !end.ran.empty() || !end.edited.empty());
}

class ErrorFinder {
 public:
  ErrorFinder(const SearchContext& context, const SearchRequest& request, std::string_view own)
      : context_(context),
        filter_(here_or_nowhere(request)),
        is_in_project_(!std::ranges::all_of(filter_.projects, is_no_project)),
        selection_(Selection::of_turns(context, filter_)),
        own_turns_(own.empty() ? std::vector<index::Doc>() : context.turns.conversation(own)),
        hidden_(context) {
    std::ranges::sort(own_turns_);
  }

  std::optional<SeenError> best_occurrence(const StatedError& error, std::vector<index::Doc> docs) {
    std::erase_if(docs, [&](index::Doc doc) { return std::ranges::binary_search(own_turns_, doc); });
    docs = newest_first(context_, selection_, std::move(docs));
    std::optional<SeenError> best;
    std::set<std::string> came_back_in;
    for (const index::Doc doc : std::span(docs).first(std::min(docs.size(), kMostOccurrences))) {
      const Turn turn = context_.turns.load(doc);
      // A turn with a repo and no path is indexed as having no project.
      if (turn.project.empty() && std::ranges::count(filter_.projects, turn.repo) == 0) continue;
      SeenError seen{.line = line_in(turn, error)};
      if (seen.line.empty()) continue;
      seen.resolution = follow(doc, turn, error, docs);
      if (is_in_project_ && is_work_in_unknown_project(turn, seen.resolution)) continue;
      const bool did_not_hold = !turn.conversation.empty() && !came_back_in.insert(turn.conversation).second;
      if (did_not_hold && !seen.resolution.is_proven()) continue;
      if (best && seen.resolution.proof <= best->resolution.proof) continue;
      if (reveals_hidden_fact(turn, seen)) continue;
      best = std::move(seen);
      if (best->resolution.is_proven()) break;
    }
    return best;
  }

 private:
  // Two remarks in the same words are no error. At least one must look like a program's output.
  static std::string pasted_line(const Turn& turn, const StatedError& error) {
    for (StatedError& pasted : index::pasted_errors(turn)) {
      if (pasted.signature == error.signature && !(pasted.may_be_prose && error.may_be_prose))
        return std::move(pasted.line);
    }
    return {};
  }

  static std::string line_in(const Turn& turn, const StatedError& error) {
    for (const Command& command : turn.commands) {
      if (error_signature(command.error) == error.signature) return command.error;
    }
    return pasted_line(turn, error);
  }

  Resolution follow(index::Doc doc, const Turn& first, const StatedError& error,
                    const std::vector<index::Doc>& occurrences) const {
    ErrorStory story(error.signature);
    story.read(first, !pasted_line(first, error).empty());
    if (story.is_over() || first.conversation.empty()) return story.resolution();
    std::vector<index::Doc> later = context_.turns.conversation(first.conversation);
    later.erase(later.begin(), std::ranges::find(later, doc));
    for (std::size_t at = 1; at < std::min(later.size(), kLongestStory) && !story.is_over(); ++at) {
      if (!selection_.allows(later[at])) continue;
      const Turn turn = context_.turns.load(later[at]);
      story.read(turn, std::ranges::count(occurrences, later[at]) > 0 && !pasted_line(turn, error).empty());
    }
    return story.resolution();
  }

  bool reveals_hidden_fact(const Turn& first, const SeenError& seen) {
    const Resolution& end = seen.resolution;
    const std::string rest =
        join(std::array{end.outcome, join(end.ran, "\n"), join(end.edited, "\n"), end.passed}, "\n");
    if (end.turn.id == first.id) return hidden_.revealed_by(first, seen.line + '\n' + rest);
    return hidden_.revealed_by(first, seen.line) || hidden_.revealed_by(end.turn, rest);
  }

  const SearchContext& context_;
  Filter filter_;
  bool is_in_project_;
  Selection selection_;
  std::vector<index::Doc> own_turns_;
  HiddenFacts hidden_;
};

std::string in_backticks(std::string_view command) { return '`' + one_line(command, 160) + '`'; }

// The last few items, which are the closest to the success.
std::string last_few(std::vector<std::string> items, std::string_view separator) {
  constexpr std::size_t kMost = 4;
  const std::size_t left_out = items.size() - std::min(items.size(), kMost);
  const std::string list = join(std::span(items).subspan(left_out), separator);
  return left_out == 0 ? list : fmt::format("{} (and {} more)", list, left_out);
}

std::string_view verdict_of(Resolution::Proof proof) {
  switch (proof) {
    case Resolution::Proof::kUnsolved: return "No fix is recorded";
    case Resolution::Proof::kAnswered: return "Answered, with no word on whether it worked";
    case Resolution::Proof::kConfirmed: return "Solved, as the user confirmed";
    case Resolution::Proof::kPassed: return "Solved";
  }
  return {};
}

}  // namespace

std::vector<SeenError> seen_errors(const SearchContext& context, const SearchRequest& request,
                                   const std::vector<StatedError>& errors, std::string_view own) {
  std::optional<ErrorFinder> finder;
  std::vector<SeenError> found;
  for (StatedError error : errors) {
    const auto turns_that_met_it = [&] {
      return context.turns.table().find_visible(index::error_key(error.signature));
    };
    std::vector<index::Doc> docs = turns_that_met_it();
    for (std::string& shorter : shorter_signatures(error.signature)) {
      if (!docs.empty()) break;
      error.signature = std::move(shorter);
      docs = turns_that_met_it();
    }
    if (docs.empty()) continue;
    if (!finder) finder.emplace(context, request, own);
    if (auto seen = finder->best_occurrence(error, std::move(docs))) found.push_back(std::move(*seen));
    if (found.size() == kMostErrorsFollowed) break;
  }
  std::ranges::stable_partition(found, [](const SeenError& seen) { return seen.resolution.is_solved(); });
  return found;
}

std::string describe_for_model(const SeenError& seen) {
  const Resolution& end = seen.resolution;
  std::string text = fmt::format("- {}\n  {} ({}, id {}).\n", one_line(seen.line, 200), verdict_of(end.proof),
                                 when_and_where(end.turn), one_line(end.turn.id, 100));
  if (!end.outcome.empty()) text += "  Outcome: " + end.outcome + '\n';

  std::vector<std::string> files;
  for (std::string_view file : end.edited) {
    if (!end.turn.project.empty()) consume(file, end.turn.project + '/');
    files.push_back(one_line(file, 100));
  }
  if (!files.empty()) text += "  Edited: " + last_few(std::move(files), ", ") + '\n';
  std::vector<std::string> commands;
  std::ranges::transform(end.ran, std::back_inserter(commands), in_backticks);
  if (!commands.empty()) text += "  Ran: " + last_few(std::move(commands), ", ") + '\n';
  if (!end.passed.empty()) text += "  Then passed: " + in_backticks(end.passed) + '\n';
  return text;
}

}  // namespace om::search
