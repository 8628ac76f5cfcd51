// The profile in few enough characters for an assistant's standing instructions.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "common/store/project/project.h"
#include "common/store/records/memory.h"

namespace om::memory {

// What one field of ChatGPT's custom instructions holds.
constexpr std::size_t kInstructionCharacters = 1500;

struct InstructionStyle {
  std::size_t characters = kInstructionCharacters;  // As a browser counts them, the last newline included.
  bool markdown = false;
  // Only its memories, and those that hold everywhere. Without one, any project's fill the room that is left.
  std::optional<Project> project;
};

struct Instructions {
  std::string text;  // In the <onememory> frame, so that it is never learnt again. Empty if nothing fits.
  std::size_t left_out = 0;
};

// Whole, active memories: the pinned first, then of each kind in turn the surest and latest.
Instructions fit_instructions(std::span<const Memory> memories, const InstructionStyle& style);

}  // namespace om::memory
