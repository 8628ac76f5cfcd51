#include "common/store/checkpoints.h"

#include <bit>

#include "common/os/files.h"
#include "common/os/line_reader.h"
#include "common/records/record.h"
#include "common/store/append.h"

namespace om {

Path checkpoints_file(const Store& store) { return store.local() / "checkpoints.ndjson"; }

std::map<std::string, Checkpoint> load_checkpoints(const Store& store) {
  std::map<std::string, Checkpoint> checkpoints;
  auto file = File::open_if_exists(checkpoints_file(store));
  if (!file) return checkpoints;
  LineReader lines(*file);
  json::Document document;
  while (const auto line = lines.next()) {
    try {
      Checkpoint checkpoint = read_checkpoint(parse_or_throw(document, line->text));
      const std::string path = checkpoint.path;
      checkpoints.insert_or_assign(path, std::move(checkpoint));
    } catch (const Error&) {
      continue;
    }
  }
  return checkpoints;
}

void save_checkpoints(const WriteAccess& access, std::span<const Checkpoint> checkpoints) {
  if (checkpoints.empty()) return;
  const Path file = checkpoints_file(access.store());
  std::string lines;
  for (const Checkpoint& checkpoint : checkpoints) lines += to_json(checkpoint) + '\n';
  const std::uint64_t size = stamp_of(file).value_or(Stamp{}).size;
  append_lines(file, lines);

  // Each time the log passes a power of two, which keeps it within twice its useful size.
  if (size < 64 * kKiB || std::bit_width(size) == std::bit_width(size + lines.size())) return;
  lines.clear();
  for (const auto& [path, checkpoint] : load_checkpoints(access.store())) lines += to_json(checkpoint) + '\n';
  replace_file(file, lines);
}

}  // namespace om
