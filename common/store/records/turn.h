// A turn: one message from the user, and the visible reply. See onememory-records(5).
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/store/records/fields.h"

namespace om {

struct Command {
  std::string run;
  bool failed = false;
  std::string error;  // For a failed command: the line of its output that states the error, if one does.
  bool unfinished = false;  // The turn ended before the command's result was recorded.
  ExtraFields extra;

  bool passed() const { return !failed && !unfinished; }
  bool operator==(const Command&) const = default;
};

// One step of an agent's plan.
struct Todo {
  std::string text;
  bool done = false;
  ExtraFields extra;
  bool operator==(const Todo&) const = default;
};
using Todos = std::vector<Todo>;

// An empty string means that the field is missing. A stored turn always has id, source, time, profile and
// salience.
struct Turn {
  std::string id;
  std::string source;
  std::string conversation;
  std::optional<Time> time;
  std::string user;
  std::string assistant;
  std::string model;
  std::string project;
  std::string repo;
  std::string branch;  // The git branch, as the agent last reported it.
  std::string origin;
  std::vector<std::string> aliases;
  std::string profile;
  std::vector<Command> commands;  // In the order in which they ran.
  std::vector<std::string> files;
  // The whole plan as it stood at the end of this turn. It is missing if the turn did not change the plan,
  // and an empty list if the turn emptied it. So a conversation's plan is that of its last turn that has one.
  std::optional<Todos> todos;
  // How often om-parse replaced the plan or the branch, or dropped a command or a file to make room. Such a
  // change does not make the turn longer, so this tells which version is the later one.
  std::int64_t updates = 0;
  bool unattended = false;  // A script such as `claude -p` or `codex exec` sent the prompt.
  // Set if om-parse reads the turn differently from its earlier revisions. A version with a higher revision
  // replaces all others, however short it is.
  std::int64_t parser_revision = 0;
  // For words typed in the middle of a turn: the id of that turn, whose earlier versions hold this reply.
  std::string split_from;
  std::optional<double> salience;
  std::vector<std::string> signals;
  ExtraFields extra;

  bool operator==(const Turn&) const = default;
};

// Whether this version says that the turn should never have been stored. Readers show no version of it.
inline bool is_withdrawn(const Turn& turn) {
  return turn.parser_revision > 0 && turn.user.empty() && turn.assistant.empty();
}

// Throws Error if a field has the wrong type, or if both texts are empty.
Turn read_turn(json::Value object);
void write_json(json::Writer& out, const Turn& turn);

// Computes an id for a turn that has none. Call it after redaction and before a missing time is filled in.
std::string derive_id(const Turn& turn);

// Turns that share any of these keys are versions of the same turn. The first key is a hash of source and id.
// The others are hashes of the aliases, which match across sources.
std::vector<std::uint64_t> identity_keys(const Turn& turn);
std::uint64_t identity_key(std::string_view source, std::string_view id);

// Whether readers should prefer version `a` of a turn to `b`. This is a strict order on content alone, so the
// order of arrival never matters.
bool is_fuller(const Turn& a, const Turn& b);

}  // namespace om
