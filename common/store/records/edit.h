// An edit: a change that someone made to a memory. It is stored in the journal; see onememory-store(5).
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/store/records/memory.h"

namespace om {

// The text of a rule-made memory and the quotes that it came from. An edit uses these to find its memory
// again when newer rules give the memory a different id.
struct Anchor {
  std::string text;
  std::vector<Evidence> evidence;
  std::vector<std::string> beside;  // Ids of the other memories made from the same turns.
};

// Only the fields that are set were changed. If several edits change one field, the latest wins.
struct Edit {
  std::string memory;
  Time time;
  Author by = Author::kUser;
  std::optional<std::string> text;
  std::optional<Category> category;
  std::optional<Status> status;
  std::optional<bool> pinned;
  std::optional<std::string> project;
  // Set only by a dream, in an edit with no other change, when embeddings show that a newer memory repeats or
  // contradicts this one. That memory replaces it from `time` on.
  std::string superseded_by;
  // In an edit with no other change: the time of an earlier edit to the memory, which then counts as never
  // made.
  std::optional<Time> undoes;
  std::optional<Time> created;  // When the memory was created. Identifies it if its id is reused.
  Anchor anchor;
  // When archiving: the ids of memories that state the same fact in other words and that the user left
  // active.
  std::optional<std::vector<std::string>> spares;
};

// Marks a memory that was journalled as part of an edit, and is undone with it. It holds the edit's time.
constexpr std::string_view kEditTimeField = "with_edit";

// Throws Error if a field is missing or invalid.
Edit read_edit(json::Value object);
void write_json(json::Writer& out, const Edit& edit);

}  // namespace om
