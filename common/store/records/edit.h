// An edit: a change that someone made to a memory. It lives in the journal; see onememory-store(5).
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/store/records/memory.h"

namespace om {

// What the rules had made of which words. By it, an edit finds its memory when other rules give that another
// id.
struct Anchor {
  std::string text;
  std::vector<Evidence> evidence;
  std::vector<std::string> beside;  // The other memories from those turns.
};

// Only the fields that are set were changed. Of several edits to one field, the latest counts.
struct Edit {
  std::string memory;
  Time time;
  Author by = Author::kUser;
  std::optional<std::string> text;
  std::optional<Category> category;
  std::optional<Status> status;
  std::optional<bool> pinned;
  std::optional<std::string> project;
  // Alone, from a dream's embeddings: the memory that says the same or the opposite, and holds from `time`
  // on.
  std::string superseded_by;
  std::optional<Time> created;  // The memory's, which tells one that was forgotten from one learnt anew.
  Anchor anchor;
  // Of an archiving: the memories that told the same fact in other words, and that the user left active.
  std::optional<std::vector<std::string>> spares;
};

// Throws Error, with no place, if a field is missing or wrong.
Edit read_edit(json::Value object);
void write_json(json::Writer& out, const Edit& edit);

}  // namespace om
