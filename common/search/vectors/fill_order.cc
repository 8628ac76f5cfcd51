#include "common/search/vectors/fill_order.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace om::vectors {
namespace {

// Smaller pieces would keep the order more exactly, but each may become a file until its neighbours are done.
constexpr Doc kPiece = 128;

}  // namespace

std::vector<Range> newest_first(const std::vector<Range>& gaps, const index::Table& turns) {
  std::vector<std::pair<Time, Range>> pieces;
  for (const Range& gap : gaps) {
    for (Doc end = gap.end; end > gap.first;) {
      const Doc first = std::max(gap.first, (end - 1) / kPiece * kPiece);
      Time newest = turns.time(first);
      for (Doc doc = first + 1; doc < end; ++doc) newest = std::max(newest, turns.time(doc));
      pieces.emplace_back(newest, Range{first, std::exchange(end, first)});
    }
  }
  std::ranges::stable_sort(pieces, std::greater(), &std::pair<Time, Range>::first);

  std::vector<Range> ranges;
  for (const auto& [newest, piece] : pieces) {
    if (!ranges.empty() && ranges.back().first == piece.end) {
      ranges.back().first = piece.first;
    } else {
      ranges.push_back(piece);
    }
  }
  return ranges;
}

}  // namespace om::vectors
