#include "common/search/index/segment.h"

#include <algorithm>

namespace om::index {

Segment::Segment(Mapping mapping, std::uint64_t seed)
    : mapping_(std::move(mapping)), reader_(mapping_.bytes(), seed) {
  read_footer();
}

Segment::Segment(std::string bytes, std::uint64_t seed) : owned_(std::move(bytes)), reader_(owned_, seed) {
  read_footer();
}

// Checks that the footer's offsets and counts fit within the file.
void Segment::read_footer() {
  footer_ = reader_.read<Footer>(reader_.size() - sizeof(Footer));
  if (!std::ranges::is_sorted(footer_.starts) || footer_.starts.back() > reader_.size() ||
      size_of(kStats) != footer_.count * sizeof(DocStats) || size_of(kGroups) < sizeof(std::uint32_t)) {
    throw_unusable();
  }
}

Entry Segment::entry(Doc doc) const {
  const auto place = row<Place>(kPlaces, doc - first());
  const std::uint64_t label = footer_.starts[kLabels] + place.label;
  return {time(doc), stats(doc), place,
          reader_.read(label + sizeof(std::uint32_t), reader_.read<std::uint32_t>(label))};
}

std::uint64_t Segment::keys_below(std::uint64_t key) const {
  const std::uint64_t count = key_count();
  const auto key_at = [this](std::uint64_t at) { return row<std::uint64_t>(kKeys, at); };
  if (count == 0) return 0;
  // Hashes are evenly distributed, so estimate the position, and correct that by the key found there. Then
  // widen the range around it, and bisect.
  const auto estimate = [count](std::uint64_t hashed) { return (hashed >> 32) * count >> 32; };
  const std::uint64_t guess = estimate(key);
  std::uint64_t low = std::min(count, 2 * guess - std::min(2 * guess, estimate(key_at(guess))));
  std::uint64_t high = low;
  for (std::uint64_t step = 16; low > 0 && key_at(low - 1) >= key; step *= 2) {
    high = low;
    low -= std::min(low, step);
  }
  for (std::uint64_t step = 16; high < count && key_at(high) < key; step *= 2) {
    low = high;
    high = std::min(count, high + step);
  }
  while (low < high) {
    const std::uint64_t middle = low + (high - low) / 2;
    if (key_at(middle) < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

void Segment::find(std::uint64_t key, std::vector<Doc>& docs) const {
  for (std::uint64_t at = keys_below(key); at < key_count() && row<std::uint64_t>(kKeys, at) == key; ++at)
    docs.push_back(row<Doc>(kKeyDocs, at));
}

std::optional<Doc> Segment::find_last(std::uint64_t key) const {
  const std::uint64_t end = key + 1 == 0 ? key_count() : keys_below(key + 1);
  if (end == 0 || row<std::uint64_t>(kKeys, end - 1) != key) return std::nullopt;
  return row<Doc>(kKeyDocs, end - 1);
}

std::string_view Segment::group(std::uint64_t number) const {
  const auto begin = row<std::uint32_t>(kGroups, number);
  return reader_.read(footer_.starts[kTerms] + begin, row<std::uint32_t>(kGroups, number + 1) - begin);
}

Segment::TermCursor::TermCursor(const Segment& segment, std::string_view from) : segment_(&segment) {
  const std::uint64_t wanted = leading_bytes(from);
  const auto starts_after = [&](std::uint64_t number) {
    if (const auto leading = segment.row<std::uint64_t>(kLeadingBytes, number); leading != wanted)
      return leading > wanted;
    std::string_view group = segment.group(number);
    take_varint(group);  // Where its postings start.
    take_varint(group);  // Bytes shared with the previous term: 0.
    return take_string(group) > from;
  };
  // Finds the last group whose first term is not after `from`.
  for (std::uint64_t high = segment.group_count(); next_group_ + 1 < high;) {
    const std::uint64_t middle = next_group_ + (high - next_group_) / 2;
    (starts_after(middle) ? high : next_group_) = middle;
  }
  next();
  while (!done_ && term_ < from) next();
}

void Segment::TermCursor::next() {
  offset_ += size_;
  if (rest_.empty()) {
    done_ = next_group_ == segment_->group_count();
    if (done_) return;
    rest_ = segment_->group(next_group_++);
    offset_ = take_varint(rest_);
  }
  term_.resize(std::min<std::uint64_t>(take_varint(rest_), term_.size()));
  term_ += take_string(rest_);
  count_ = static_cast<std::uint32_t>(take_varint(rest_));
  size_ = take_varint(rest_);
}

PostingList Segment::TermCursor::postings() const {
  return {segment_->reader_.read(offset_, size_), count_, segment_->first(), segment_->end()};
}

}  // namespace om::index
