#include "common/search/work/standing.h"

#include <algorithm>
#include <ranges>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/search/query/briefing.h"
#include "common/search/work/chains.h"
#include "common/search/work/failing.h"
#include "common/search/work/outcome.h"
#include "common/search/work/task.h"

namespace om::search {
namespace {

// A plan or a failure from before these turns is unlikely to matter still.
constexpr std::size_t kTurnsOfStanding = 30;
constexpr std::size_t kMostFilesQuoted = 12;
constexpr std::size_t kMostFailuresQuoted = 4;
constexpr std::size_t kLongestRequest = 600;
constexpr std::size_t kLongestOutcome = 650;
constexpr std::size_t kLongestItem = 240;
constexpr std::size_t kLongestId = 200;

bool asks_for_work(const Turn& turn) { return sets_task(turn) || is_complaint(turn); }

// Whether the user only put the work away or asked how it stood.
bool is_closing_exchange(const Turn& turn) {
  return !asks_for_work(turn) && turn.files.empty() &&
         (puts_work_away(turn) || (resumption_in(turn.user) && turn.commands.empty()));
}

auto turn_with_plan(const std::vector<Turn>& turns) {
  return std::ranges::find_if(turns, [](const Turn& turn) { return turn.todos.has_value(); });
}

class StandingReader {
 public:
  StandingReader(const SearchContext& context, const std::vector<index::Doc>& docs, HiddenFacts& hidden)
      : context_(context),
        docs_(docs),
        hidden_(hidden),
        turns_(last_turns(context, docs, kTurnsOfStanding)) {}

  Handoff read() {
    const Turn& last = turns_.front();
    const bool has_usable_id = !last.conversation.empty() && last.conversation.size() <= kLongestId;
    handoff_ = {.conversation = one_line(has_usable_id ? last.conversation : last.id, kLongestId),
                .source = one_line(last.source, 40),
                .time = *last.time,
                .project = one_line(project_name(last.project), 60),
                .quotes = {{identity_key(last.source, last.id)}}};
    const auto on_branch =
        std::ranges::find_if(turns_, [](const Turn& turn) { return !turn.branch.empty(); });
    if (on_branch != turns_.end()) handoff_.branch = quote(*on_branch, on_branch->branch, 100);
    if (const auto last_words = where_reply_breaks_off(last.assistant)) {
      handoff_.is_cut_off = true;
      handoff_.last_words = quote(last, *last_words, kLongestItem);
    }
    read_requests();
    read_outcome();
    read_files();
    read_failures();
    read_plan();
    return std::move(handoff_);
  }

 private:
  std::string quote(const Turn& turn, std::string_view text, std::size_t characters) {
    std::string line = one_line(text, characters);
    if (line.empty() || hidden_.revealed_by(turn, line)) return {};
    handoff_.quotes.push_back({identity_key(turn.source, turn.id), line});
    return line;
  }

  std::string origin_of(const Turn& turn) const {
    if (turn.conversation == turns_.front().conversation) return "";
    return format_day(*turn.time, Zone::kLocal) + ", " + one_line(turn.source, 40);
  }

  void read_requests() {
    for (const index::Doc doc : docs_ | std::views::take(kTurnsOfStanding)) {
      const Turn turn = context_.turns.load(doc);
      if (sets_task(turn)) handoff_.request = quote(turn, turn.user, kLongestRequest);
      if (handoff_.request.empty()) continue;
      handoff_.request_origin = origin_of(turn);
      break;
    }
    if (const Turn* task = later_task_in(turns_)) {
      if (std::string request = quote(*task, task->user, kLongestRequest);
          !request.empty() && request != handoff_.request) {
        handoff_.first_request = std::exchange(handoff_.request, std::move(request));
        handoff_.request_origin = origin_of(*task);
      }
    }
    for (const Turn& turn : turns_) {
      if (asks_for_work(turn)) handoff_.latest_request = quote(turn, turn.user, kLongestRequest);
      if (!handoff_.latest_request.empty()) break;
    }
    if (handoff_.request.empty()) handoff_.request = handoff_.latest_request;
    if (handoff_.latest_request == handoff_.request) handoff_.latest_request.clear();
  }

  void read_outcome() {
    bool is_earlier = false;
    for (const Turn& turn : turns_) {
      std::string outcome = quote(turn, outcome_of(turn, kLongestOutcome), kLongestOutcome);
      if (!is_closing_exchange(turn)) {
        handoff_.outcome = std::move(outcome);
      } else if (handoff_.follow_up.empty() && !outcome.empty()) {
        handoff_.follow_up = quote(turn, turn.user, 80);
        handoff_.follow_up_outcome = std::move(outcome);
      }
      handoff_.is_earlier_outcome = is_earlier && !handoff_.outcome.empty();
      if (!handoff_.outcome.empty() || (asks_for_work(turn) && std::exchange(is_earlier, true))) break;
    }
    if (handoff_.outcome.empty()) handoff_.outcome = std::exchange(handoff_.follow_up_outcome, "");
    if (handoff_.follow_up.empty() || handoff_.follow_up_outcome.empty())
      handoff_.follow_up = handoff_.follow_up_outcome = "";
  }

  void read_files() {
    for (const Turn& turn : turns_) {
      if (turn.files.empty()) continue;
      for (const std::string& file : edited_files({turn})) {
        if (handoff_.files.size() == kMostFilesQuoted) return;
        if (std::ranges::count(handoff_.files, one_line(file, kLongestItem)) != 0) continue;
        if (std::string name = quote(turn, file, kLongestItem); !name.empty())
          handoff_.files.push_back(std::move(name));
      }
    }
  }

  void read_failures() {
    for (const auto& [turn, command] : still_failing(turns_)) {
      if (handoff_.failing.size() == kMostFailuresQuoted) return;
      if (std::string run = quote(*turn, command->run, kLongestItem); !run.empty())
        handoff_.failing.push_back({std::move(run), true, quote(*turn, command->error, kLongestItem)});
    }
  }

  void read_plan() {
    const auto planned = turn_with_plan(turns_);
    if (planned == turns_.end()) return;
    for (const Todo& todo : *planned->todos) {
      if (todo.done) continue;
      if (std::string step = quote(*planned, todo.text, kLongestItem); !step.empty())
        handoff_.open_steps.push_back(std::move(step));
    }
    if (!handoff_.open_steps.empty())
      handoff_.turns_since_plan = static_cast<std::size_t>(planned - turns_.cbegin());
  }

  const SearchContext& context_;
  const std::vector<index::Doc>& docs_;
  HiddenFacts& hidden_;
  std::vector<Turn> turns_;  // Newest first.
  Handoff handoff_;
};

}  // namespace

Handoff standing_of(const SearchContext& context, const std::vector<index::Doc>& docs, HiddenFacts& hidden) {
  return StandingReader(context, docs, hidden).read();
}

bool is_unfinished(const std::vector<Turn>& turns) {
  const auto planned = turn_with_plan(turns);
  if (planned != turns.end() && !std::ranges::all_of(*planned->todos, &Todo::done)) return true;
  if (is_wrapped_up(turns)) return false;
  return where_reply_breaks_off(turns.front().assistant) || !still_failing(turns).empty();
}

bool is_wrapped_up(const std::vector<Turn>& turns) {
  const Turn& last = turns.front();
  if (last.todos) return std::ranges::all_of(*last.todos, &Todo::done);
  return puts_work_away(last);
}

}  // namespace om::search
