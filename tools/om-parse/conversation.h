// Builds turns from the events of one conversation, by the rules of onememory-sources(7).
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/om-parse/plan.h"
#include "tools/om-parse/reading.h"

namespace om::parse {

// An event either adds to a turn, or counts as one of its `updates`. Each version that a run prints is
// therefore fuller than the one before, and the store ends up the same however the reading of a growing file
// was divided into runs.
class Conversation {
 public:
  // For a file with several conversations, pass the id here. A log with only one may set `id` later.
  explicit Conversation(Reading& reading, std::string_view conversation_id = {})
      : id(conversation_id), reading_(reading), outbox_(reading, conversation_id) {}

  // These apply to the next prompt.
  std::string id;
  std::string folder;  // The working directory.
  std::string repo;    // The git remote, used if it cannot be read from the folder.
  std::string branch;
  bool unattended = false;
  bool verbatim = false;  // The client marks the prompt as typed at a keyboard, so any markup in it is kept.

  // For a log that names a folder before its first prompt; see Outbox::note_folder().
  void note_folder(std::string_view where) { outbox_.note_folder(where); }

  // Opens a turn for a message in the user's role, and removes a client's leading blocks from it; see
  // wire::without_client_blocks(). The text is empty for a picture alone. An id that is too short to be
  // unique is prefixed with the conversation's id.
  void prompt(std::string_view turn_id, std::optional<Time> time, std::string_view text);
  // Says which part of the prompt that was just opened a person typed. Use this for new rules, rather than
  // changing what prompt() is given: the turn keeps its id, and replaces the version that an earlier parser
  // stored. If nothing was typed, the turn keeps only its reply; an automatic one is withdrawn.
  void correct(const wire::TypedText& typed);
  // Opens a turn for words that the person typed while the agent was working, such as the reason for refusing
  // a tool call. The rest of the reply belongs to this turn. Reading cannot resume at it.
  void interject(std::string_view turn_id, std::optional<Time> time, std::string_view text);
  // Closes the turn for a command or another agent's message. The reply to that is dropped.
  void dismiss();
  bool awaits_reply() const { return is_open_ && drafts_.back().turn.assistant.empty(); }

  // These do nothing unless a turn is open.
  void reply(std::string_view text);
  void model(std::string_view name);
  // Adds another id of the turn. Aliases apply across all sources, so one that is too short to be unique,
  // such as a local model's "chatcmpl-42", is ignored: it would merge two different turns.
  void alias(std::string_view other_id);
  void command(std::string_view call, std::string_view run);
  void edit(std::string_view call, std::string_view file);
  // Records how a command or an edit ended. A failed edit is left out of the turn's files.
  // `output` is read only if a command has failed.
  void outcome(std::string_view call, bool failed, std::string_view output = {});
  bool awaits_outcome(std::string_view call) const;
  // Returns the command that this call ran, or "".
  std::string_view command_of(std::string_view call) const;

  // Sets the branch of the open turn and of the next prompt.
  void switch_branch(std::string_view name);

  // Changes the plan, unless the call then fails. A change in a reply that is dropped counts for the turn
  // before it, so that a plan which was finished there does not stay open.
  void plan(std::string_view call, PlanChange change);
  // Call these only between turns, because they take the calls that have no outcome yet to have worked.
  bool has_open_steps();
  void start_new_plan();

  // Must be called at the end. `version` is for Reading::is_unchanged().
  void finish(std::uint64_t version = 0);

 private:
  struct Edit {
    std::string call;
    std::string file;
  };

  Turn& turn() { return drafts_.back().turn; }
  bool is_open();
  void open(std::string_view turn_id, std::optional<Time> time, std::string_view text);
  void flush();
  void settle_plan();
  void list_edits(std::optional<std::string_view> call = std::nullopt);

  Reading& reading_;
  Outbox outbox_;
  std::vector<Draft> drafts_;  // The turn of the last prompt, and the interjections since.
  bool is_open_ = false;       // Whether events still go to the last draft.
  // The draft that gets the aliases. om-capture and earlier parsers see a prompt and its interjections as one
  // turn, so an interjection that took some of the reply's ids would be merged with its prompt.
  std::size_t aliased_ = 0;
  std::map<std::string, std::size_t, std::less<>> commands_;  // For each call, its index in the turn.
  std::size_t commands_before_reply_ = 0;  // How many of them came before the latest reply.
  std::vector<Edit> edits_;                // The edits whose outcome is not known yet.
  Plan plan_;
};

// Sends the complete turns of one conversation from a chat site. Such a site stores only what was in the
// text box, so no markup is removed.
void send_turns(Reading& reading, std::vector<Turn> turns);

}  // namespace om::parse
