// What one request changed, in the form in which a client sends it back to undo it. It holds ids and times
// only, and the server keeps no copy.
#pragma once

#include <vector>

#include "common/memory/edit/editor.h"

namespace om::serve {

struct Step {
  std::vector<memory::EditName> edits;
  std::vector<memory::EditName> reviewed;  // The changes that left the review list.
};

// Adds the member "undo", unless the step is empty.
void write_undo(json::Writer& out, const Step& step);
// Throws Refusal.
Step read_undo(json::Value undo);

}  // namespace om::serve
