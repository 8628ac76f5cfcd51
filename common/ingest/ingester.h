// The entry point for all records into the store. Redacts each record, strips <onememory> blocks from it, and
// scores it.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/extract/rules/rulebook.h"
#include "common/ingest/former_ids.h"
#include "common/ingest/questions.h"
#include "common/ingest/turn_writer.h"
#include "common/store/config/config.h"
#include "common/store/files/tombstones.h"
#include "common/store/project/profiles.h"
#include "common/store/redact/redact.h"

namespace om::ingest {

// Not thread-safe, except that clean(), score() and store_turns() may each run on a thread of its own.
class Ingester {
 public:
  // Records without a profile get `profile`. If that is the default profile, records of a project that the
  // config maps to another profile get that one instead.
  Ingester(const Store& store, const Config& config, std::string profile, Diagnostics& diagnostics);

  // Prepares a record to be stored or shown, and gives it an id. Returns false if it is empty after
  // <onememory> blocks are stripped. Pass the turns of a conversation in order, because a prompt may answer
  // the previous reply's request for a password.
  [[nodiscard]] bool prepare(Turn& turn);
  [[nodiscard]] bool prepare(Memory& memory) const;
  // The same for a group of turns whose ids `assign_ids` derives from their redacted texts. Removes empty
  // turns.
  void prepare(std::vector<Turn>& turns, const std::function<void(std::vector<Turn>&)>& assign_ids);

  // The two halves of prepare(turn).
  [[nodiscard]] bool clean(Turn& turn);
  void score(Turn& turn) const;

  // Stores turns that prepare() has accepted; see TurnWriter::write. On return they are on disk, and the next
  // search finds them. A turn that the store knows under a former id gets that id back. A forgotten or
  // excluded turn is not stored, and its text and salience are cleared. For memories, see import_memories().
  std::vector<std::size_t> store_turns(const WriteAccess& access, std::span<Turn> turns);

  const extract::Rulebook& rules() const { return rules_; }
  const FormerIds& former_ids() const { return former_ids_; }

 private:
  Asked asked_before(const Turn& turn, Dialogues& dialogues);
  // Redacts the record and fills in missing fields. Returns the result of Redactor::redact().
  bool redact_and_complete(Turn& turn, Asked asked, const Redactor& redactor) const;
  bool redact_and_complete(Memory& memory, const Redactor& redactor) const;

  Redactor redactor_;
  extract::Rulebook rules_;
  Profiles profiles_;
  Diagnostics* diagnostics_;
  mutable FormerIds former_ids_;
  std::pair<std::string, std::string> last_ids_;  // Of the last unsplit turn: as given, and as stored.
  Dialogues dialogues_;
  StoredQuestions questions_;
  TurnWriter turns_;
  std::optional<Tombstones> tombstones_;
};

}  // namespace om::ingest
