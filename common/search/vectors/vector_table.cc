#include "common/search/vectors/vector_table.h"

#include <algorithm>
#include <array>

namespace om::vectors {
namespace {

constexpr std::size_t kRescoredPerHit = 12;
constexpr Doc kScannedAtOnce = 2048;

}  // namespace

VectorTable::VectorTable(const Store& store, const Documents& documents, Segments segments)
    : folder_(folder_of(store)), size_(documents.table().size()) {
  // Just after a merge, both the merged segment and its parts exist. Prefer the merged one.
  std::ranges::sort(segments, [](const auto& a, const auto& b) {
    return std::pair(a->first(), b->end()) < std::pair(b->first(), a->end());
  });
  for (auto& segment : segments) {
    if ((segments_.empty() || segments_.back()->end() <= segment->first()) && segment->end() <= size_ &&
        segment->name().stamp == documents.stamp(segment->end())) {
      segments_.push_back(std::move(segment));
    }
  }
}

void VectorTable::add(std::shared_ptr<const Segment> segment) {
  std::erase_if(segments_, [&](const auto& other) {
    return other->first() < segment->end() && other->end() > segment->first();
  });
  const auto place = std::ranges::upper_bound(segments_, segment->first(), {}, &Segment::first);
  segments_.insert(place, std::move(segment));
}

std::vector<Range> VectorTable::gaps() const {
  std::vector<Range> gaps;
  Doc covered = 0;
  for (const auto& segment : segments_) {
    if (covered < segment->first()) gaps.push_back({covered, segment->first()});
    covered = segment->end();
  }
  if (covered < size_) gaps.push_back({covered, size_});
  std::ranges::reverse(gaps);
  return gaps;
}

template <typename Work>
bool VectorTable::attempt(const Segment& segment, Work work) {
  try {
    work();
    return true;
  } catch (const index::Unusable&) {
    std::error_code ignored;  // The store may be read-only.
    std::filesystem::remove(folder_ / segment.name().text(), ignored);
    std::erase_if(segments_, [damaged = &segment](const auto& each) { return each.get() == damaged; });
    return false;
  }
}

std::optional<std::string_view> VectorTable::numbers(Doc doc) {
  const auto holder = std::ranges::upper_bound(segments_, doc, {}, &Segment::end);
  std::optional<std::string_view> found;
  if (holder != segments_.end() && (*holder)->first() <= doc)
    attempt(**holder, [&] { found = (*holder)->numbers(doc); });
  return found;
}

std::optional<std::vector<double>> VectorTable::cosines(const QueryVector& query, Doc doc) {
  const auto found = numbers(doc);
  return found ? std::optional(query.cosines(*found)) : std::nullopt;
}

std::optional<double> VectorTable::cosine(const QueryVector& query, Doc doc) {
  const auto each = cosines(query, doc);
  if (!each) return std::nullopt;
  return each->empty() ? 0 : std::ranges::max(*each);
}

std::optional<Vector> VectorTable::vector(Doc doc) {
  const auto found = numbers(doc);
  return found && !found->empty() ? std::optional(vector_in(*found)) : std::nullopt;
}

std::vector<Near> VectorTable::nearest(const QueryVector& query, std::size_t count,
                                       const std::function<bool(Doc)>& allows) {
  std::vector<std::pair<std::uint16_t, Doc>> picked;  // A heap, with the furthest on top.
  std::uint32_t bound = ~0U;
  const auto offer = [&](std::uint16_t distance, Doc doc) {
    if (!allows(doc)) return;
    picked.emplace_back(distance, doc);
    std::ranges::push_heap(picked);
    if (picked.size() <= kRescoredPerHit * count) return;
    std::ranges::pop_heap(picked);
    picked.pop_back();
    bound = picked.front().first;
  };
  std::array<std::uint16_t, kScannedAtOnce> buffer{};
  for (const auto& segment : Segments(segments_)) {
    for (Doc from = segment->first(); from < segment->end(); from += kScannedAtOnce) {
      const auto distances = std::span(buffer).first(std::min(kScannedAtOnce, segment->end() - from));
      if (!attempt(*segment, [&] { segment->distances(query, from, distances); })) break;
      for (Doc at = 0; at < distances.size(); ++at) {
        if (distances[at] < bound) offer(distances[at], from + at);
      }
    }
  }

  std::vector<Near> best;
  for (const auto& [distance, doc] : picked) {
    if (const auto found = cosine(query, doc)) best.push_back({doc, *found});
  }
  std::ranges::sort(best,
                    [](Near a, Near b) { return std::pair(a.cosine, a.doc) > std::pair(b.cosine, b.doc); });
  best.resize(std::min(best.size(), count));
  return best;
}

bool VectorTable::check_all() {
  bool intact = true;
  for (const auto& segment : Segments(segments_)) intact &= attempt(*segment, [&] { segment->check_all(); });
  return intact;
}

}  // namespace om::vectors
