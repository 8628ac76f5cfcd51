#include "common/store/files/read_positions.h"

#include <algorithm>
#include <array>

#include "common/base/json/document.h"
#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/store/files/damage.h"

namespace om {
namespace {

std::uint64_t chain(std::uint64_t fingerprint, const Line& line) {
  return trim(line.text).empty() ? fingerprint : hash(line.text, fingerprint + line.offset);
}

std::uint64_t unsigned_at(json::Value list, std::size_t at) {
  return parse_integer<std::uint64_t>(list[at].numeral()).value_or(0);
}

}  // namespace

std::uint64_t digest(const Stamp& stamp) {
  return hash({reinterpret_cast<const char*>(&stamp), sizeof stamp});
}

ReadPositions::ReadPositions(json::Value saved) {
  for (const auto [name, position] : saved.members()) {
    positions_.emplace_hint(positions_.end(), name,
                            Position{unsigned_at(position, 0), unsigned_at(position, 1),
                                     unsigned_at(position, 2), unsigned_at(position, 3)});
  }
}

void ReadPositions::write(json::Writer& out) const {
  out.begin_object();
  for (const auto& [name, position] : positions_) {
    out.key(name).list(std::array{position.stamp, position.offset, position.lines, position.fingerprint});
  }
  out.end_object();
}

bool ReadPositions::is_unchanged(File& file, const Position& position) {
  LineReader lines(file, kLongestStoredLine);
  std::uint64_t fingerprint = 0;
  while (lines.consumed() < position.offset) {
    const auto line = lines.next();
    if (!line) return false;
    fingerprint = chain(fingerprint, *line);
  }
  return fingerprint == position.fingerprint;
}

bool ReadPositions::read_new(const Path& folder, const std::string& name, Change change,
                             const std::function<void(const Line&)>& visit) {
  const Path path = folder / name;
  const auto stamp = stamp_of(path);
  if (!stamp) return !positions_.contains(name);
  Position& position = positions_[name];
  if (position.stamp == digest(*stamp)) return true;

  File file = File::open_to_read(path);
  if (change == Change::kUnknown) {
    if (!is_unchanged(file, position)) return false;
    // A writer that was killed before syncing leaves lines that a power cut could still lose, and our caller
    // may acknowledge them. So sync them now. This fails only on a file system that cannot be written either.
    sync_to_medium(file.descriptor());
  }
  const Position start = position;
  file.seek(start.offset);
  LineReader lines(file, kLongestStoredLine);
  while (auto line = lines.next()) {
    if (!line->terminated && !json::Document(line->text).ok()) break;
    line->number += start.lines;
    line->offset += start.offset;
    for (const std::string_view record : split_records(line->text)) {
      if (!line->too_long && trim(record).empty()) continue;
      Line piece = *line;
      piece.text = record;
      piece.offset += static_cast<std::uint64_t>(record.data() - line->text.data());
      visit(piece);
    }
    position.fingerprint = chain(position.fingerprint, *line);
    position.offset = start.offset + lines.consumed();
    if (line->terminated) position.lines = line->number;
  }
  position.stamp = digest(*stamp);
  return true;
}

bool ReadPositions::has_no_missing_files(std::vector<std::string> names, const std::string& prefix) const {
  std::ranges::sort(names);
  for (auto position = positions_.lower_bound(prefix);
       position != positions_.end() && position->first.starts_with(prefix); ++position) {
    if (!std::ranges::binary_search(names, position->first)) return false;
  }
  return true;
}

}  // namespace om
