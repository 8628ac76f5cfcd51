#include "common/search/work/error_story.h"

#include <algorithm>
#include <utility>

#include "common/base/text/error_lines.h"
#include "common/base/text/phrases.h"
#include "common/base/text/words.h"
#include "common/base/util/shell.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/search/work/command_line.h"
#include "common/search/work/outcome.h"

namespace om::search {
namespace {

using Proof = Resolution::Proof;

constexpr std::size_t kLongestFixOutcome = 400;
// A user's verdict opens the prompt, and an assistant's closes the reply.
constexpr std::size_t kVerdictOfUser = 120;
constexpr std::size_t kVerdictOfAssistant = 400;

constexpr Phrases kUserRejects{
    "still|same error|same issue|same problem|same thing|same result|same reason|exact same|didnt work|did "
    "not work|"
    "doesnt work|does not work|not working|didnt help|did not help|didnt fix|did not fix|not fixed|no "
    "luck|no change|"
    "nothing changed|no difference|nope|fails again|failed again|error again|persists|revert|undo"};
constexpr Phrases kUserConfirms{
    "that worked|it worked|this worked|that works|it works|works now|working now|now works|that fixed|fixed "
    "it|"
    "that did it|did the trick|that solved|is gone|solved"};
constexpr Phrases kReplyClaimsFix{
    "fixed|resolved|solved|the fix|now pass|now passes|passes now|pass now|tests pass|now works|works "
    "now|succeeds|"
    "succeeded|is gone|all green|builds cleanly"};
constexpr Phrases kReplyAdmitsFailure{
    "still fails|still fail|still failing|still broken|still occurs|still happens|still get|still "
    "getting|still see|"
    "error persists|error remains|not fixed|not resolved|not solved|unresolved|not yet fixed|didnt help|did "
    "not help|"
    "didnt fix|did not fix|i couldnt|i could not|i cant|i cannot|i was unable|i wasnt able|i was not able|"
    "i havent|i have not|could not reproduce|couldnt reproduce|not sure why|no luck"};
// These are in so many errors that a reply which has one need not be about ours.
constexpr Phrases kWordsOfAnyError{
    "error|cannot|cant|could|unable|failed|fail|find|found|file|such|with|from|does|that|this|name|named|"
    "type|read|"
    "command|already|exist|test|code"};

bool claims_fix(const Turn& turn) {
  return kReplyClaimsFix.occur_in(flatten(outcome_of(turn, 2 * kLongestFixOutcome)));
}

bool admits_failure(const Turn& turn) {
  std::string_view end = turn.assistant;
  end.remove_prefix(clip(end, end.size() - std::min(end.size(), kVerdictOfAssistant)).size());
  // "The first try didn't help. Pinning the version fixed it." ends well.
  while (!end.empty()) {
    const std::size_t stop = end.find_last_of(".\n");
    const std::string sentence = flatten(end.substr(stop + 1));
    if (kReplyAdmitsFailure.occur_in(sentence)) return true;
    if (kReplyClaimsFix.occur_in(sentence) || stop == std::string_view::npos) break;
    end = end.substr(0, stop);
  }
  return false;
}

// The last program of a line and its arguments, without the variables or the sudo that a fix may put before
// it.
std::vector<std::string> essence_of(std::string_view step) {
  if (const std::size_t last = step.rfind("&&"); last != std::string_view::npos) step.remove_prefix(last + 2);
  std::vector<std::string> words = shell_words(step);
  const auto is_prefix = [](const std::string& word) {
    return word == "sudo" || word == "env" || contains(word, "=");
  };
  words.erase(words.begin(), std::ranges::find_if_not(words, is_prefix));
  return words;
}

// Whether the success of `later` shows that `failed` is mended.
bool repeats(const std::string& later, const std::string& failed) {
  if (later == failed) return true;
  const std::vector<std::string> before = essence_of(failed);
  const bool is_test = purpose_of(failed) == Purpose::kTest;
  return !before.empty() && std::ranges::any_of(steps_of_command(later), [&](const std::string& step) {
    const std::vector<std::string> now = essence_of(step);
    if (now.empty()) return false;
    const auto [dropped, added] = std::ranges::mismatch(before, now);
    // Fewer arguments run more tests. More arguments may leave out the one that failed.
    if (added == now.end()) return dropped == before.end() || (is_test && purpose_of(step) == Purpose::kTest);
    if (dropped == before.end() && !is_test) return added->starts_with('-');
    // Another way to start the same program: "python3 x.py", ".venv/bin/pytest", "uv run pytest".
    const std::string line = join(now, " ");
    return line.ends_with(' ' + join(before, " ")) || line.ends_with('/' + join(before, " ")) ||
           (now[0].starts_with(before[0]) &&
            std::equal(now.begin() + 1, now.end(), before.begin() + 1, before.end()));
  });
}

// Of the errors in a paste, a reply deals with the first or with the cause.
bool is_main_error(const std::string& signature, std::string_view paste) {
  return std::ranges::count(errors_in(paste, 1), signature, &StatedError::signature) > 0 ||
         error_signature(error_line_in(paste)) == signature;
}

bool only_records_work(std::string_view command) {
  return Phrases("git add|git commit|git push|gh pr").open(flatten(command));
}

void add_new(std::vector<std::string>& list, const std::vector<std::string>& more) {
  for (const std::string& item : more) {
    if (std::ranges::count(list, item) == 0) list.push_back(item);
  }
}

}  // namespace

void ErrorStory::read(const Turn& turn, bool pastes_it) {
  read_prompt(turn, pastes_it);
  if (is_over_) return;
  const Work work = work_of(turn);
  if (work.met_error) {
    give_up(turn);
    is_on_topic_ = true;
    untested_edits_ = turn.files;
  }

  const bool has_answer = resolution_.is_solved();
  if (!work.passed.empty()) {
    // The run may be part of other work, which then is not the fix.
    if (!has_answer || is_on_topic_) settle(Proof::kPassed, turn, work);
    resolution_.proof = Proof::kPassed;
    resolution_.passed = work.passed;
    resolution_.passed_at = work.passed_at;
    if (resolution_.ran.empty() && resolution_.edited.empty()) resolution_.edited = untested_edits_;
    // A user who pasted the error has the last word.
    is_over_ = !was_pasted_;
    failing_.clear();
  } else if (is_on_topic_ && is_answer(turn, work)) {
    settle(Proof::kAnswered, turn, work);
  } else if (is_on_topic_ && !has_answer) {
    give_up(turn);
    if (!is_aside_ && (!claims_fix(turn) || admits_failure(turn)))
      resolution_.outcome = outcome_of(turn, kLongestFixOutcome);
  }
  const bool was_worked_on = !resolution_.ran.empty() || !resolution_.edited.empty();
  awaits_user_ = !was_worked_on && trim(turn.assistant).ends_with('?');
}

void ErrorStory::read_prompt(const Turn& turn, bool pastes_it) {
  const std::string opening = flatten(clip(turn.user, kVerdictOfUser));
  const bool is_first = !std::exchange(has_begun_, true);
  const bool confirms = kUserConfirms.occur_in(opening) && !kUserRejects.occur_in(opening);
  if (!is_first && confirms && is_on_topic_ && resolution_.is_solved()) {
    resolution_.proof = std::max(resolution_.proof, Proof::kConfirmed);
    is_over_ = true;
  } else if (is_first || pastes_it || (is_on_topic_ && kUserRejects.occur_in(opening))) {
    give_up(turn);
    was_pasted_ = was_pasted_ || pastes_it;
    if (pastes_it) is_aside_ = !is_main_error(signature_, turn.user);
    is_on_topic_ = true;
  } else if (is_request(turn) && !awaits_user_) {
    const bool is_open =
        !resolution_.is_solved() || (is_on_topic_ && resolution_.ran.empty() && resolution_.edited.empty());
    is_on_topic_ = is_open && is_mentioned_in(opening + outcome_of(turn, kLongestFixOutcome), 2);
  }
}

// What the turn did after the error last showed, up to the first success of a command that had failed with
// it.
ErrorStory::Work ErrorStory::work_of(const Turn& turn) {
  Work work{.edited = turn.files};
  for (const Command& command : turn.commands) {
    const CommandLine line = read_command_line(command.run, turn.project);
    if (command.failed && error_signature(command.error) == signature_) {
      add_new(failing_, {line.text});
      work = {.edited = turn.files, .met_error = true, .ends_in_failure = true};
    } else if (!work.passed.empty() || command.unfinished) {
      continue;
    } else if (command.failed) {
      work.ends_in_failure = work.ends_in_failure || line.kind == CommandKind::kTask;
    } else if (std::ranges::any_of(failing_,
                                   [&](const std::string& each) { return repeats(line.text, each); })) {
      // Behind "| tail" a command seems to succeed whatever happens, so the reply must say that it did.
      if (line.hides_status && (!claims_fix(turn) || admits_failure(turn))) continue;
      work.passed = line.text;
      work.passed_at = static_cast<std::size_t>(&command - turn.commands.data());
    } else if (line.kind != CommandKind::kLook && !only_records_work(line.text)) {
      add_new(work.ran, {line.text});
      work.ends_in_failure = work.ends_in_failure && line.kind != CommandKind::kTask;
    }
  }
  return work;
}

// Whether a turn in which no failed command passed deals with the error.
bool ErrorStory::is_answer(const Turn& turn, const Work& work) const {
  if (admits_failure(turn) || (is_aside_ && !is_mentioned_in(turn.assistant, 2))) return false;
  const bool did_work = !work.ran.empty() || !work.edited.empty();
  if (resolution_.is_solved()) return did_work && !resolution_.is_proven() && !work.ends_in_failure;
  const std::string outcome = outcome_of(turn, kLongestFixOutcome);
  if (failing_.empty()) return !work.ends_in_failure && (did_work || !outcome.empty());
  return did_work && claims_fix(turn) && (was_pasted_ || is_mentioned_in(outcome, 1));
}

// Whether the text has so many of the error's telling words, or all of them.
bool ErrorStory::is_mentioned_in(std::string_view text, std::size_t words_needed) const {
  constexpr std::size_t kLongestRead = 8'000;
  const std::string flat = flatten(clip(text, kLongestRead));
  const std::string words = flatten(signature_);
  std::size_t telling = 0;
  std::size_t found = 0;
  for (const std::string_view word : split(words, ' ')) {
    const std::string spaced = ' ' + std::string(word) + ' ';
    if (word.size() <= 3 || kWordsOfAnyError.open(spaced)) continue;
    ++telling;
    found += contains(flat, spaced) ? 1 : 0;
  }
  return found > 0 && found >= std::min(telling, words_needed);
}

void ErrorStory::give_up(const Turn& turn) { resolution_ = {.turn = turn}; }

void ErrorStory::settle(Proof proof, const Turn& turn, const Work& work) {
  resolution_.proof = proof;
  // A turn that only runs the tests again leaves the explanation to the one before.
  const bool explains = resolution_.outcome.empty() || !work.ran.empty() || !work.edited.empty() ||
                        (resolution_.ran.empty() && resolution_.edited.empty());
  if (explains) {
    resolution_.turn = turn;
    resolution_.outcome = outcome_of(turn, kLongestFixOutcome);
  }
  add_new(resolution_.ran, work.ran);
  add_new(resolution_.edited, work.edited);
}

}  // namespace om::search
