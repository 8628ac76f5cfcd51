// Reads the ids given on the command line and on stdin, and formats records for display.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/cli/tool.h"
#include "common/memory/forget/forget.h"

namespace om {

struct Operands {
  std::vector<std::string> ids;       // Bare ids, of memories or turns.
  std::vector<std::string> memories;  // Ids from memory records.
  std::vector<memory::TurnName> turns;
  std::size_t hits = 0;  // How many of the records came from a search.
  bool read_stdin = false;
};

// For "-", reads one record or id from each line of stdin. Reports lines that are neither.
Operands read_operands(std::span<const std::string> words, Diagnostics& diagnostics);

// Each returns one printable line.
std::string line_for(const Memory& memory);
std::string line_for(const Turn& turn, std::string_view excerpt = "");

// Longer lists are truncated, except in a dry run.
constexpr std::size_t kMostShown = 40;

}  // namespace om
