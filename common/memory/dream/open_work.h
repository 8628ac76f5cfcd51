// Finds what recent conversations left open.
#pragma once

#include <string>
#include <vector>

#include "common/extract/rules/rulebook.h"
#include "common/store/records/turn.h"

namespace om::memory {

struct OpenItem {
  const Turn* turn;
  std::string_view how;  // Completes "a conversation ended".
  std::string quote;
  std::string error;  // For a failed command, if known.
};

// Lists the open steps of each conversation's last plan, its commands that still fail, and what its last
// prompt put off. A step or a command is left out if a later conversation in the project finished it. `turns`
// and the result are newest first.
std::vector<OpenItem> open_items(const std::vector<Turn>& turns, const extract::Rulebook& rules);

// Tells conversations apart. A turn without one counts as a conversation.
std::string thread_of(const Turn& turn);

}  // namespace om::memory
