#include "common/store/files/drafts.h"

#include <algorithm>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"

namespace om {

// Matches ".<name>.<number>-<number>.tmp" exactly, because sync tools use similar names for files that we
// must not delete.
bool is_draft(std::string_view file, std::string_view name) {
  constexpr std::string_view kEnding = ".tmp";
  if (!consume(file, ".") || !file.starts_with(name) || !file.ends_with(kEnding)) return false;
  file.remove_suffix(kEnding.size());
  const auto numbers = split(file.substr(file.rfind('.') + 1), '-');
  return numbers.size() == 2 && parse_integer<unsigned>(numbers[0]) && parse_integer<unsigned>(numbers[1]);
}

void remove_drafts(const Path& folder, std::string_view name) {
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
    if (is_draft(entry.path().filename().string(), name)) remove_file(entry.path());
  }
}

}  // namespace om
