#include "common/store/files/progress.h"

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

Progress::Progress(json::Value saved) {
  for (const auto [name, mark] : saved.members()) {
    marks_.emplace_hint(
        marks_.end(), name,
        Mark{unsigned_at(mark, 0), unsigned_at(mark, 1), unsigned_at(mark, 2), unsigned_at(mark, 3)});
  }
}

void Progress::write(json::Writer& out) const {
  out.begin_object();
  for (const auto& [name, mark] : marks_) {
    out.key(name).list(std::array{mark.stamp, mark.offset, mark.lines, mark.fingerprint});
  }
  out.end_object();
}

bool Progress::still_holds(File& file, const Mark& mark) {
  LineReader lines(file, kLongestStoredLine);
  std::uint64_t fingerprint = 0;
  while (lines.consumed() < mark.offset) {
    const auto line = lines.next();
    if (!line) return false;
    fingerprint = chain(fingerprint, *line);
  }
  return fingerprint == mark.fingerprint;
}

bool Progress::read_new(const Path& folder, const std::string& name, Change change,
                        const std::function<void(const Line&)>& visit) {
  const Path path = folder / name;
  const auto stamp = stamp_of(path);
  if (!stamp) return !marks_.contains(name);
  Mark& mark = marks_[name];
  if (mark.stamp == digest(*stamp)) return true;

  File file = File::open_to_read(path);
  if (change == Change::kUnknown) {
    if (!still_holds(file, mark)) return false;
    // A writer that was killed before its sync leaves lines that a power cut can still take away. Whoever
    // finds them may go on to acknowledge them. This fails only where nothing can be written either.
    sync_to_medium(file.descriptor());
  }
  const Mark start = mark;
  file.seek(start.offset);
  LineReader lines(file, kLongestStoredLine);
  while (auto line = lines.next()) {
    if (!line->terminated && !json::Document(line->text).ok()) break;
    line->number += start.lines;
    line->offset += start.offset;
    for (const std::string_view record : records_on(line->text)) {
      if (!line->too_long && trim(record).empty()) continue;
      Line piece = *line;
      piece.text = record;
      piece.offset += static_cast<std::uint64_t>(record.data() - line->text.data());
      visit(piece);
    }
    mark.fingerprint = chain(mark.fingerprint, *line);
    mark.offset = start.offset + lines.consumed();
    if (line->terminated) mark.lines = line->number;
  }
  mark.stamp = digest(*stamp);
  return true;
}

bool Progress::is_within(std::vector<std::string> names, const std::string& prefix) const {
  std::ranges::sort(names);
  for (auto mark = marks_.lower_bound(prefix); mark != marks_.end() && mark->first.starts_with(prefix);
       ++mark) {
    if (!std::ranges::binary_search(names, mark->first)) return false;
  }
  return true;
}

}  // namespace om
