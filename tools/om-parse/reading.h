// The reading of one file, as a source sees it: where records go, what is known from the last run, and whom
// to tell about trouble.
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
#include "tools/om-parse/batch.h"
#include "tools/om-parse/bookmark.h"
#include "tools/om-parse/settings.h"
#include "tools/om-parse/walk.h"
#include "common/wire/client_blocks.h"

namespace om::parse {

// What all the readings of one run share.
struct Run {
  const Settings& settings;
  std::span<const Found> files;  // Changed or not.
  bool keeps_bookmarks = false;
  bool warns_only = false;  // Trouble with a file that nobody named does not fail the run.
  std::atomic<std::uint64_t>& bytes_read;
};

class Reading {
 public:
  Reading(const Run& run, const Found& file, Bookmark before, const Deliver& deliver);

  const Run& run() const { return run_; }
  const Found& file() const { return file_; }
  // The file's path; for a member of a zip file, that followed by the member's.
  const std::string& origin() const { return origin_; }
  Time modified() const;

  // Turns go through a Conversation. Memories are sent when the file or zip ends, but for blank ones and
  // those that a retraction matches.
  std::vector<Memory> memories;
  std::vector<std::function<bool(const Memory&)>> retractions;

  // For a file that tells no more of its folder than that; see slug_of().
  std::string folder_slug;

  // Whether, since the last call, an entry was skipped that looks like a prompt.
  bool has_lost_prompt() { return std::exchange(lost_prompt_, false); }

  void warn(Problem problem);
  // Parses a cell of `table` into `document`; absent, with a warning, if it is not JSON.
  json::Value parse_row(json::Document& document, std::string_view text, std::string_view table);
  // A file that puzzled its reader, and of which nothing was understood, is reported as a likely change of
  // format. A prompt is understood, and so is what is rightly left out, such as a subagent's transcript.
  void puzzled() { puzzled_ = true; }
  void understood() { understood_ = true; }

  // For a database: whether the conversation had this same version when it was last read. If so, skip it.
  bool is_unchanged(std::string_view conversation, std::uint64_t version);

  // For a log that is only appended to, and holds one conversation. Before each prompt its reader says what
  // it would need to know to start at that entry. In the next run it may be started there, with that state.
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
  Bookmark before_;
  Bookmark after_;
  bool resumed_ = false;
  bool lost_prompt_ = false;
  bool puzzled_ = false;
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

// Sends those records of one conversation that the last run did not.
class Outbox {
 public:
  // Unless it `may_be_short`, nothing is sent until it has the least number of messages.
  Outbox(Reading& reading, std::string_view conversation, bool may_be_short = false);

  // The first folder that a conversation is in can exclude all of it, and gives the profile of those turns
  // whose own folder has none.
  void note_folder(std::string_view folder);

  // Fills in a missing source, origin, profile, and the project of `folder`. Blank and excluded turns are
  // dropped.
  void add(Turn turn, std::string folder);
  // The same for a prompt and the interjections after it. They are sent together whenever one has changed.
  void add(std::vector<Draft> drafts);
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
