#include "common/store/files/checkpoints.h"

#include <unistd.h>

#include <bit>

#include "common/base/json/document.h"
#include "common/base/os/files.h"
#include "common/base/os/line_reader.h"
#include "common/base/util/strings.h"
#include "common/store/files/append.h"
#include "common/store/files/damage.h"

namespace om {

Path checkpoints_file(const Store& store) { return store.local() / "checkpoints.ndjson"; }

void scan_checkpoints(const Store& store, const std::function<void(std::string_view, json::Value)>& take) {
  auto file = File::open_if_exists(checkpoints_file(store));
  if (!file) return;
  LineReader lines(*file);
  json::Document document;
  while (const auto line = lines.next()) {
    const json::Value object = document.parse(line->text);
    if (object["v"].integer() > kFormatVersion) continue;
    if (!object["path"].str().empty() && object["turns"].integer() >= 0) take(line->text, object);
  }
}

std::map<std::string, Checkpoint> load_checkpoints(const Store& store) {
  std::map<std::string, Checkpoint> checkpoints;
  scan_checkpoints(store, [&](std::string_view, json::Value object) {
    checkpoints.insert_or_assign(std::string(object["path"].str()), read_checkpoint(object));
  });
  return checkpoints;
}

void save_checkpoints(const WriteAccess& access, std::span<const Checkpoint> checkpoints) {
  if (checkpoints.empty()) return;
  const Path file = checkpoints_file(access.store());
  std::string lines;
  for (const Checkpoint& checkpoint : checkpoints) lines += to_json(checkpoint) + '\n';
  const std::uint64_t size = stamp_of(file).value_or(Stamp{}).size;
  append_lines(file, lines);

  // Compact the log each time its size passes a power of two, which keeps it within twice its useful size.
  if (size < 64 * kKiB || std::bit_width(size) == std::bit_width(size + lines.size())) return;
  std::map<std::string, Checkpoint> latest = load_checkpoints(access.store());
  std::erase_if(latest, [](const auto& each) {
    return !each.first.starts_with(kMaskedPath) && ::access(each.first.c_str(), F_OK) != 0;
  });
  replace_checkpoints(access, latest);
}

void replace_checkpoints(const WriteAccess& access, const std::map<std::string, Checkpoint>& checkpoints) {
  const Path file = checkpoints_file(access.store());
  std::string lines;
  const std::string log = read_file(file);
  for (const std::string_view line : split(log, '\n')) {
    if (has_newer_format(line)) lines.append(line).append("\n");
  }
  for (const auto& [path, checkpoint] : checkpoints) lines += to_json(checkpoint) + '\n';
  replace_file(file, lines);
}

}  // namespace om
