// Fits a profile's memories into the size limit of an assistant's custom instructions.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "common/store/project/project.h"
#include "common/store/records/memory.h"

namespace om::memory {

// The size of one field of ChatGPT's custom instructions.
constexpr std::size_t kInstructionCharacters = 1500;

struct InstructionStyle {
  // The limit in UTF-16 code units, as a browser counts. It includes the final newline.
  std::size_t characters = kInstructionCharacters;
  bool markdown = false;
  // If set, only this project's memories and global ones are used. Otherwise memories of all projects fill
  // the remaining space.
  std::optional<Project> project;
};

struct Instructions {
  std::string text;  // Wrapped in <onememory> tags, so that it is not stored again. Empty if nothing fits.
  std::size_t left_out = 0;
};

// Uses only active memories, and never cuts one. Pinned ones come first. The sections then take turns, each
// adding its most confident and recent memories.
Instructions fit_instructions(std::span<const Memory> memories, const InstructionStyle& style);

}  // namespace om::memory
