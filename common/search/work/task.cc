#include "common/search/work/task.h"

#include <algorithm>
#include <ranges>

#include "common/base/text/phrases.h"
#include "common/base/text/words.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/search/work/outcome.h"
#include "common/search/work/resumption.h"

namespace om::search {
namespace {

// An order this many requests after the one that set a task is no longer taken for a step of it.
constexpr std::size_t kRequestsOfOneTask = 5;
constexpr std::chrono::hours kPauseBetweenTasks{6};

constexpr Phrases kClosingWords{"commit|push|merge|ship|pr|pull request|thanks|thank you|thx|lgtm"};
constexpr Phrases kComplaints{"still|not|doesnt|didnt|isnt|broken|same error|same issue|failing|fails"};
constexpr Phrases kChangesOfSubject{
    "new task|another task|different task|new feature|unrelated|separately|switch topics|switching topics|"
    "switch gears|switching gears|something else|something different"};
constexpr Phrases kNextTask{"next task|next feature|next up"};
constexpr Phrases kWordsBeforeOrder{
    "ok|okay|alright|great|good|nice|cool|perfect|excellent|awesome|thanks|thank you|now|next|then|so|and|"
    "please|lets|let|s|can you|can we|could you|could we|would you|help me|i want to|i want you to|"
    "i need to|i need you to|id like to|id like you to|i would like to|we need to|we should|time to"};
constexpr Phrases kOrders{
    "add|create|implement|build|write|make|fix|refactor|rewrite|redesign|update|upgrade|change|adjust|remove|"
    "delete|rename|replace|move|migrate|convert|port|switch|split|extract|simplify|improve|optimize|optimise|"
    "speed up|clean up|set up|setup|configure|integrate|support|deploy|debug|investigate|look into|review|"
    "plan|design|document|get|work on|start|i want a|i need a|we need a|there is a bug|theres a bug"};
constexpr Phrases kPointersBack{
    "it|this|that|them|these|those|sure|your|both|back|all that|the same|the error|the errors|the issue|"
    "the issues|the plan|the change|the changes|the fix"};
constexpr Phrases kSignsOfSameTask{"still|again|also|too|as well|you just|you did|you made"};

std::string opening_words(const Turn& turn) { return flatten(clip(turn.user, 120)); }

bool changes_subject(const Turn& turn) {
  const std::string flat = opening_words(turn);
  return kNextTask.open(flat) || kChangesOfSubject.open(kWordsBeforeOrder.skip_in(flat));
}

// Whether the prompt is an order that can be understood without the turns before it.
bool stands_alone(const Turn& turn) {
  const std::string flat = opening_words(turn);
  const std::string_view order = kWordsBeforeOrder.skip_in(flat);
  const std::string_view object = kOrders.skip_in(order);
  constexpr int kFewestWordsOfObject = 3;
  return kOrders.open(order) && std::ranges::count(object, ' ') > kFewestWordsOfObject &&
         !kPointersBack.open(object) && !kSignsOfSameTask.occur_in(flat) &&
         !kClosingWords.occur_in(flatten(clip(object, 24)));
}

bool is_break_between(const Turn& before, const Turn& turn) {
  return puts_work_away(before) || *turn.time - *before.time >= kPauseBetweenTasks ||
         (!before.branch.empty() && !turn.branch.empty() && before.branch != turn.branch);
}

}  // namespace

bool sets_task(const Turn& turn) {
  const auto resumption = resumption_in(turn.user);
  return is_request(turn) && (!resumption || !resumption->topic.empty() || turn.user.size() > 120);
}

bool is_complaint(const Turn& turn) { return !is_request(turn) && kComplaints.occur_in(opening_words(turn)); }

bool puts_work_away(const Turn& turn) {
  return !sets_task(turn) && kClosingWords.occur_in(flatten(turn.user));
}

const Turn* later_task_in(const std::vector<Turn>& turns) {
  const Turn* task = nullptr;
  const Turn* before = nullptr;
  std::size_t requests = 0;  // Since the first one, or the last break in the work.
  bool after_break = false;
  for (const Turn& turn : turns | std::views::reverse) {
    if (requests > 0 && is_break_between(*before, turn)) after_break = true;
    before = &turn;
    if (!sets_task(turn) || requests++ == 0) continue;
    if (changes_subject(turn) || (after_break && stands_alone(turn))) {
      task = &turn;
      requests = 1;
      after_break = false;
    } else if (requests > kRequestsOfOneTask && stands_alone(turn)) {
      task = &turn;
    }
  }
  return task;
}

}  // namespace om::search
