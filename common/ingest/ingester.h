// The one door into the store. Whatever comes in is redacted, loses our own echo, and is scored.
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

// For one thread, except that store_turns() may run beside prepare().
class Ingester {
 public:
  // Records that name no profile get `profile`. While that is the usual one, those of a project that the
  // config maps to another get the other.
  Ingester(const Store& store, const Config& config, std::string profile, Diagnostics& diagnostics);

  // Makes a record fit to be stored or shown, with an id. Returns false if nothing is left of it but a
  // <onememory> frame. Give the turns of a conversation in their order: a prompt may answer the reply before.
  [[nodiscard]] bool prepare(Turn& turn);
  [[nodiscard]] bool prepare(Memory& memory) const;
  // The same for turns whose ids `name` makes, from what redaction leaves of them all. It drops the empty
  // ones.
  void prepare(std::vector<Turn>& turns, const std::function<void(std::vector<Turn>&)>& name);

  // Stores turns that prepare() has accepted; see TurnWriter::write. On return they are on disk, and the next
  // search finds them. A turn that the store knows under a former id gets that id back. A turn that was
  // forgotten, or is excluded, is not stored, and is left with no text and no salience.
  // For memories, see import_memories().
  std::vector<std::size_t> store_turns(const WriteAccess& access, std::span<Turn> turns);

  const extract::Rulebook& rules() const { return rules_; }
  const FormerIds& former_ids() const { return former_ids_; }

 private:
  Asked asked_before(const Turn& turn, Dialogues& dialogues);
  // Redacts, and fills in what is missing. Returns what Redactor::redact() does.
  bool make_safe(Turn& turn, Asked asked, const Redactor& redactor) const;
  bool make_safe(Memory& memory, const Redactor& redactor) const;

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
