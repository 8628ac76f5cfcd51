// Runs om-export with the given options.
#pragma once

#include <optional>
#include <string>

#include "common/cli/tool.h"
#include "common/memory/export/exports.h"

namespace om {

struct ExportOptions {
  std::optional<memory::Export::Format> format;
  std::string directory;
  std::string into;
  std::string profile;
  std::size_t characters = memory::kInstructionCharacters;
  bool include_inactive = false;
  bool only_new = false;
  bool backup = false;
  bool if_missed = false;
  bool quiet = false;
};

// Throws Error, listing the valid names, if `name` is unknown.
memory::Export::Format parse_format(std::string_view name);

void run_export(cli::Tool& tool, const ExportOptions& options);

}  // namespace om
