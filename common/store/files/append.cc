#include "common/store/files/append.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "common/base/json/document.h"
#include "common/base/os/files.h"
#include "common/base/util/limits.h"
#include "common/store/files/damage.h"

namespace om {
namespace {

constexpr int kAppend = O_RDWR | O_CREAT | O_APPEND;

// Returns the offset just past the last newline.
std::uint64_t end_of_whole_lines(const File& file, std::uint64_t size) {
  for (std::uint64_t end = size, step = 1; end > 0; step = 64 * kKiB) {
    const std::uint64_t begin = end - std::min(end, step);
    const std::size_t newline = file.read_at(begin, end - begin).rfind('\n');
    if (newline != std::string::npos) return begin + newline + 1;
    end = begin;
  }
  return 0;
}

void repair_last_line(File& file) {
  const std::uint64_t size = file.stamp().size;
  const std::uint64_t whole = end_of_whole_lines(file, size);
  if (whole == size) return;
  const std::string tail = file.read_at(whole, size - whole);
  if (json::Document(tail).ok() || has_newer_format(tail)) {
    file.write("\n");
    return;
  }
  File torn(file.path().string() + ".torn", kAppend);
  // If an earlier repair was interrupted, start a new line after its partial output.
  const std::uint64_t saved = torn.stamp().size;
  torn.write((end_of_whole_lines(torn, saved) == saved ? "" : "\n") + tail + "\n");
  torn.sync();
  sync_directory(torn.path().parent_path());
  file.truncate(whole);
}

}  // namespace

void append_lines(const Path& path, std::string_view lines) {
  const bool made_folder = make_directories(path.parent_path());
  File file(path, kAppend);
  repair_last_line(file);
  const std::uint64_t size = file.stamp().size;
  // Sync the file's name before writing its first line, so that a non-empty file always has a durable name.
  // Sync the folder's name too, in case the process that created it was killed.
  if (size == 0) {
    sync_directory(path.parent_path());
    if (!made_folder) sync_directory(path.parent_path().parent_path());
  }
  try {
    file.write(lines);
    file.sync();
  } catch (const SystemError&) {
    // If this fails too, the next append repairs the last line.
    [[maybe_unused]] const int ignored = ::ftruncate(file.descriptor(), static_cast<off_t>(size));
    throw;
  }
}

}  // namespace om
