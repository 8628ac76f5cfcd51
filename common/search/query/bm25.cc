#include "common/search/query/bm25.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <span>
#include <utility>

namespace om::search {
namespace {

using index::Doc;

class TermList {
 public:
  TermList(index::PostingCursor cursor, double term_importance, const Bm25& bm25)
      : importance(term_importance), finder(cursor), scorer(std::move(cursor)), bm25_(&bm25) {
    for (std::uint32_t weight = 1; weight < max_values_.size(); ++weight)
      max_values_[weight] = value(weight, 0);
  }

  double value(std::uint32_t weight, std::uint32_t length) const {
    return importance * bm25_->saturation(weight, length);
  }
  // An upper bound of value(), for a document of length 0. It avoids most lookups of the real length.
  double max_value(std::uint32_t weight) const {
    return weight < max_values_.size() ? max_values_[weight] : value(weight, 0);
  }

  double importance;
  double bound = 0;             // The highest score that this list and the earlier lists can give together.
  index::PostingCursor finder;  // Iterates to find candidates.
  index::PostingCursor scorer;  // Seeks to candidates to score them.

 private:
  const Bm25* bm25_;
  std::array<double, 16> max_values_{};
};

// Accumulates scores for a range of documents. Adding one list at a time is much cheaper than merging the
// lists.
class Window {
 public:
  // Adds the next postings of the lists. Returns false if none are left.
  bool fill(std::span<TermList> lists) {
    first_ = index::kNoDoc;
    for (const TermList& list : lists) first_ = std::min(first_, list.finder.doc());
    if (first_ == index::kNoDoc) return false;
    const Doc end = first_ + std::min(kSize, index::kNoDoc - first_);
    for (TermList& list : lists) {
      for (auto& cursor = list.finder; cursor.doc() < end; cursor.next()) {
        const Doc at = (cursor.doc() - first_) % kSize;
        sums_[at] += list.max_value(cursor.weight());
        occupied_[at / kBits] |= std::uint64_t{1} << at % kBits;
      }
    }
    return true;
  }

  // Calls `visit(doc, sum)` in order, and empties the window.
  template <typename Visit>
  void drain(Visit visit) {
    for (Doc word = 0; word < occupied_.size(); ++word) {
      for (std::uint64_t bits = std::exchange(occupied_[word], 0); bits != 0; bits &= bits - 1) {
        const Doc at = word * kBits + static_cast<Doc>(std::countr_zero(bits));
        visit(first_ + at, std::exchange(sums_[at], 0));
      }
    }
  }

 private:
  static constexpr Doc kSize = 1024;
  static constexpr Doc kBits = 64;

  Doc first_ = 0;
  std::array<double, kSize> sums_{};
  std::array<std::uint64_t, kSize / kBits> occupied_{};
};

bool is_better(const Scored& a, const Scored& b) {
  return a.score != b.score ? a.score > b.score : a.doc > b.doc;
}

// A heap of the best so far, with the worst on top.
class TopScores {
 public:
  explicit TopScores(std::size_t count) : count_(count) {}

  // The score that a new document must reach.
  double threshold() const { return heap_.size() < count_ ? 0 : heap_.front().score; }

  void add(Scored scored) {
    heap_.push_back(scored);
    std::ranges::push_heap(heap_, is_better);
    if (heap_.size() <= count_) return;
    std::ranges::pop_heap(heap_, is_better);
    heap_.pop_back();
  }

  std::vector<Scored> take() && { return std::move(heap_); }

 private:
  std::size_t count_;
  std::vector<Scored> heap_;
};

// Returns a score that at least `count` selected documents reach, computed from the heaviest postings of the
// rarest terms. Starting from a threshold of 0 would look up the length of every early document, each on a
// different page.
double initial_threshold(const index::Table& table, std::span<const TermList> lists,
                         const Selection& selection, std::size_t count) {
  constexpr std::size_t kPostingsRead = 4096;
  struct Heavy {
    double max_value;
    const TermList* list;
    index::Posting posting;
  };
  std::vector<Heavy> heavy;  // A heap, with the lightest on top.
  const auto heavier = [](const Heavy& a, const Heavy& b) { return a.max_value > b.max_value; };
  const std::size_t wanted = count + count / 4;  // Some postings will belong to the same document.
  std::size_t budget = count < kPostingsRead ? kPostingsRead : 0;
  for (auto list = lists.rbegin(); list != lists.rend(); ++list) {
    for (auto cursor = list->finder; cursor.doc() != index::kNoDoc && budget > 0; cursor.next(), --budget) {
      const double max_value = list->max_value(cursor.weight());
      if ((heavy.size() == wanted && max_value <= heavy.front().max_value) || !selection.allows(cursor.doc()))
        continue;
      heavy.push_back({max_value, &*list, {cursor.doc(), cursor.weight()}});
      std::ranges::push_heap(heavy, heavier);
      if (heavy.size() <= wanted) continue;
      std::ranges::pop_heap(heavy, heavier);
      heavy.pop_back();
    }
  }
  std::map<Doc, double> sums;
  for (const auto& [max_value, list, posting] : heavy)
    sums[posting.doc] += list->value(posting.weight, table.stats(posting.doc).length);
  TopScores best(count);
  for (const auto& [doc, sum] : sums) best.add({doc, sum});
  return best.threshold() * (1 - 1e-9);  // Allow for rounding: the main loop adds in another order.
}

}  // namespace

Bm25::Bm25(const index::Table& table)
    : average_length_(std::max(1.0, static_cast<double>(table.total_length()) / std::max(table.size(), 1U))) {
}

void sort_best_first(std::vector<Scored>& docs) { std::ranges::sort(docs, is_better); }

std::vector<Scored> best_by_bm25(const index::Table& table, const Query& query, const Selection& selection,
                                 std::size_t count) {
  if (selection.is_empty() || count == 0) return {};
  const Bm25 bm25(table);
  std::vector<TermList> lists;
  lists.reserve(query.terms.size());
  for (const QueryTerm& term : query.terms)
    lists.emplace_back(table.postings(term.text), term.weight * term.rarity, bm25);
  std::ranges::stable_sort(lists, {}, &TermList::importance);
  double bound = 0;
  for (TermList& list : lists) list.bound = bound += list.importance * Bm25::kUpperBound;

  TopScores best(count);
  double threshold = initial_threshold(table, lists, selection, count);
  std::size_t first_essential = 0;  // Lists before this index only score candidates; they do not find them.
  const auto consider = [&](Doc doc, double max_value) {
    for (std::size_t at = first_essential; at-- > 0 && max_value + lists[at].bound >= threshold;) {
      if (lists[at].scorer.seek(doc)) max_value += lists[at].max_value(lists[at].scorer.weight());
    }
    if (max_value < threshold || !selection.allows(doc)) return;
    const std::uint32_t length = table.stats(doc).length;
    double score = 0;
    for (auto list = lists.rbegin(); list != lists.rend(); ++list) {
      if (list->scorer.seek(doc)) score += list->value(list->scorer.weight(), length);
    }
    if (score < threshold) return;
    best.add({doc, score});
    threshold = std::max(threshold, best.threshold());
  };
  for (Window window;; window.drain(consider)) {
    while (first_essential < lists.size() && lists[first_essential].bound < threshold) ++first_essential;
    if (!window.fill(std::span(lists).subspan(first_essential))) break;
  }
  std::vector<Scored> found = std::move(best).take();
  sort_best_first(found);
  return found;
}

}  // namespace om::search
