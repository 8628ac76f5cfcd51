// The interface through which a source, while it reads one file, sends records, reports problems and learns
// where the last run stopped.
#pragma once

#include <atomic>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/base/util/limits.h"
#include "common/store/project/project.h"
#include "common/store/records/memory.h"
#include "common/store/records/turn.h"
#include "common/wire/client_blocks.h"
#include "tools/om-parse/batch.h"
#include "tools/om-parse/file_state.h"
#include "tools/om-parse/settings.h"
#include "tools/om-parse/walk.h"

namespace om::parse {

// The state that all files of one run share.
struct Run {
  const Settings& settings;
  std::span<const Found> files;  // All that were found, including unchanged ones.
  bool keeps_checkpoints = false;
  bool warns_only = false;  // A problem with a file does not change the exit status.
  std::atomic<std::uint64_t>& bytes_read;
};

class Reading {
 public:
  Reading(const Run& run, const Found& file, FileState before, const Deliver& deliver);

  const Run& run() const { return run_; }
  const Found& file() const { return file_; }
  // The file's path. For a member of a zip file, the member's path is appended.
  const std::string& origin() const { return origin_; }
  Time modified() const;

  // Turns go through a Conversation. Memories are sent when the file or zip ends, except blank ones and
  // those that a retraction matches.
  std::vector<Memory> memories;
  std::vector<std::function<bool(const Memory&)>> retractions;

  // For a file that gives only a slug of its project's folder; see slug_of().
  std::string folder_slug;

  // Whether a damaged entry that looks like a prompt was skipped since the last call.
  bool has_lost_prompt() { return std::exchange(lost_prompt_, false); }

  void warn(Problem problem);
  // Parses a cell of `table` into `document`; absent, with a warning, if it is not JSON.
  json::Value parse_row(json::Document& document, std::string_view text, std::string_view table);
  // Call note_unknown_entry() for an entry of an unknown shape. Call understood() for a prompt, or for
  // something that is left out on purpose, such as a subagent's transcript. A file with only the first kind
  // of call is reported as a likely change of format.
  void note_unknown_entry() { saw_unknown_entry_ = true; }
  void understood() { understood_ = true; }

  // Whether the file was found in its source's usual place, and not named by the user.
  bool was_discovered() const;
  // Reports that so many of the file's chats were skipped, unless the last run has said the same.
  void skipped_by_others(std::size_t chats);

  // For a database: whether the conversation had this same version when it was last read. If so, skip it.
  bool is_unchanged(std::string_view conversation, std::uint64_t version);

  // For a log that is only appended to, and holds one conversation. Call it before each prompt, with
  // the state that the source needs to start at that entry. The next run may start there with that state.
  void mark_turn(const Entries& entries, std::string state = {});
  // Makes the next run read the file from its start, unless a later turn is marked.
  void unmark_turn() { after_.resume = {}; }
  std::string_view resumed_state() const { return resumed_ ? std::string_view(before_.state) : ""; }

 private:
  friend class FileReader;
  friend class Outbox;

  struct Location {
    Project project;
    bool excluded = false;
  };
  const Location& locate(const std::string& folder);
  std::string key_of(std::string_view conversation) const;

  void send(Item item);
  void send_memories();
  void report(Report report);

  const Run& run_;
  const Found& file_;
  const Deliver& deliver_;
  const Source* source_ = nullptr;
  std::string origin_;
  FileState before_;
  FileState after_;
  bool resumed_ = false;
  bool lost_prompt_ = false;
  bool saw_unknown_entry_ = false;
  bool understood_ = false;
  std::size_t warnings_ = 0;
  std::map<std::string, Location> locations_;
  Batch batch_;
  std::size_t batch_bytes_ = 256 * kKiB;
};

// A turn on its way to the output.
struct Draft {
  Turn turn;           // With the prompt as the client logged it, from which aliases are made.
  std::string folder;  // The working directory.
  std::optional<wire::TypedText> typed;  // Set if a person typed only part of that prompt, or none of it.
};

// Sends the records of one conversation, except those that the last run has sent already.
class Outbox {
 public:
  // Unless `may_be_short` is set, nothing is sent until the conversation has parse.min_messages messages.
  Outbox(Reading& reading, std::string_view conversation, bool may_be_short = false);

  // Notes the conversation's first folder. If that is excluded, the whole conversation is. It also gives the
  // profile of turns whose own folder has none.
  void note_folder(std::string_view folder);

  // Fills in a missing source, origin, profile, and the project of `folder`. Blank and excluded turns are
  // dropped.
  void add(Turn turn, std::string folder);
  // The same for a prompt and the interjections after it. They are sent together whenever one has changed.
  // Returns false if any is excluded.
  bool add(std::vector<Draft> drafts);
  void add(Memory memory);
  void finish(std::uint64_t version = 0);

 private:
  bool may_be_excluded(const Turn& turn);
  void add_wording_aliases(std::vector<Draft>& drafts);
  bool fill_in(Turn& turn, std::string folder);
  void add(std::vector<Item> items, std::uint64_t digest, std::size_t messages);
  void release();

  Reading& reading_;
  std::string key_;
  std::string first_folder_;
  Sent before_;
  Sent now_;
  std::size_t messages_wanted_ = 0;
  std::vector<Item> held_;
  std::set<std::string> wordings_;
};

}  // namespace om::parse
