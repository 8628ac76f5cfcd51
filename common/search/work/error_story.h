// Follows a conversation from a turn that met an error, to find out whether and how it was solved.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/store/records/turn.h"

namespace om::search {

struct Resolution {
  enum class Proof {
    kUnsolved,
    kAnswered,   // The assistant dealt with it, and nobody said that this failed.
    kConfirmed,  // The user said that it worked.
    kPassed,     // The command that had failed passed.
  };

  Proof proof = Proof::kUnsolved;
  Turn turn;            // The turn that solved the error, or else the last one that tried.
  std::string outcome;  // Empty if the reply says nothing, or claims a fix that did not hold.
  // What was done after the error was last seen, and the command that then passed. Empty if it is unsolved.
  std::vector<std::string> ran;
  std::vector<std::string> edited;
  std::string passed;
  std::size_t passed_at = 0;  // Which of its turn's commands that was.

  bool is_solved() const { return proof != Proof::kUnsolved; }
  bool is_proven() const { return proof >= Proof::kConfirmed; }
};

class ErrorStory {
 public:
  explicit ErrorStory(std::string signature) : signature_(std::move(signature)) {}

  // Takes the turns in order, from the one that met the error. `pastes_it` says whether the prompt holds the
  // error.
  void read(const Turn& turn, bool pastes_it);
  // Whether later turns can change nothing.
  bool is_over() const { return is_over_; }
  const Resolution& resolution() const { return resolution_; }

 private:
  struct Work {
    std::vector<std::string> ran;
    std::vector<std::string> edited;
    std::string passed;  // A run of the failed command.
    std::size_t passed_at = 0;
    bool met_error = false;
    bool ends_in_failure = false;
  };

  void read_prompt(const Turn& turn, bool pastes_it);
  Work work_of(const Turn& turn);
  bool is_answer(const Turn& turn, const Work& work) const;
  bool is_mentioned_in(std::string_view text, std::size_t words_needed) const;
  void give_up(const Turn& turn);
  void settle(Resolution::Proof proof, const Turn& turn, const Work& work);

  std::string signature_;
  Resolution resolution_;
  std::vector<std::string> failing_;         // The commands that failed with the error.
  std::vector<std::string> untested_edits_;  // Those of the last turn in which one did.
  bool has_begun_ = false;
  bool was_pasted_ = false;
  bool is_aside_ = false;  // It was pasted with another error, which the reply is more likely about.
  bool is_on_topic_ = true;
  bool awaits_user_ = true;
  bool is_over_ = false;
};

}  // namespace om::search
