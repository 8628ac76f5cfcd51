// Makes turns out of the events of one conversation, by the rules of onememory-sources(7).
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/om-parse/reading.h"

namespace om::parse {

// A turn only ever gains as events arrive, never loses, so each version that a run sees of it is fuller
// than the last, and the store ends the same wherever the runs fell.
class Conversation {
 public:
  // A file that holds several conversations gives the id here; a log that holds one may set it later.
  explicit Conversation(Reading& reading, std::string_view conversation_id = {})
      : id(conversation_id), reading_(reading), outbox_(reading, conversation_id) {}

  // What the next prompt is stamped with.
  std::string id;
  std::string folder;  // Where the work was.
  std::string repo;    // In case the folder cannot tell.
  bool unattended = false;

  // For a log that names a folder before its first prompt; see Outbox::note_folder().
  void note_folder(std::string_view where) { outbox_.note_folder(where); }

  // A human's message opens a turn. It has no text if it was only a picture. An id that is too short to be
  // unique is prefixed with the conversation's.
  void prompt(std::string_view turn_id, std::optional<Time> time, std::string_view text);
  // A command, a heartbeat or another agent's message closes the turn, and what answers it is dropped.
  void dismiss();
  bool awaits_reply() const { return turn_ && turn_->assistant.empty(); }

  // All of these do nothing unless a turn is open.
  void reply(std::string_view text);
  void model(std::string_view name);
  // Another id of the turn. Aliases hold across all sources, so one that is too short to be unique, such as
  // a local model's "chatcmpl-42", is passed over: it would make two turns one.
  void alias(std::string_view other_id);
  void command(std::string_view call, std::string_view run);
  void edit(std::string_view call, std::string_view file);
  // A failed edit is left out of the turn's files.
  void outcome(std::string_view call, bool failed);
  bool awaits_outcome(std::string_view call) const;

  // Must be called at the end. `version` is for Reading::is_unchanged().
  void finish(std::uint64_t version = 0);

 private:
  struct Edit {
    std::string call;
    std::string file;
  };

  bool is_open();
  void close();
  void list_edits(std::optional<std::string_view> call = std::nullopt);

  Reading& reading_;
  Outbox outbox_;
  std::optional<Turn> turn_;
  std::string turn_folder_;
  std::map<std::string, std::size_t, std::less<>> commands_;  // By call, the index in the turn.
  std::vector<Edit> edits_;                                   // Their outcome is not known yet.
};

// Sends the turns of one conversation that were put together elsewhere.
void send_turns(Reading& reading, std::vector<Turn> turns);

}  // namespace om::parse
