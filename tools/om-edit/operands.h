// The ids that a command is given, on its command line and on stdin; and how it shows what they name.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/cli/tool.h"
#include "common/memory/forget/forget.h"

namespace om {

struct Operands {
  std::vector<std::string> ids;       // Bare, so of either kind.
  std::vector<std::string> memories;  // From records.
  std::vector<memory::TurnName> turns;
  std::size_t hits = 0;  // How many of the records came from a search.
  bool read_stdin = false;
};

// For "-", reads stdin: on each line a record, or one id. A line that is neither is reported.
Operands read_operands(std::span<const std::string> words, Diagnostics& diagnostics);

// One printable line each.
std::string line_for(const Memory& memory);
std::string line_for(const Turn& turn, std::string_view excerpt = "");

// Of a long list, unless it is a dry run.
constexpr std::size_t kMostShown = 40;

}  // namespace om
