#include "common/search/query/first_pass.h"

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
  TermList(index::PostingCursor cursor, double term_worth, const Bm25& bm25)
      : worth(term_worth), walker(cursor), prober(std::move(cursor)), bm25_(&bm25) {
    for (std::uint32_t weight = 1; weight < most_.size(); ++weight) most_[weight] = value(weight, 0);
  }

  double value(std::uint32_t weight, std::uint32_t length) const {
    return worth * bm25_->saturation(weight, length);
  }
  // As if the document were of no length, which spares most look-ups of the real one.
  double most(std::uint32_t weight) const { return weight < most_.size() ? most_[weight] : value(weight, 0); }

  double worth;
  double bound = 0;             // The most that this list and those before it can give together.
  index::PostingCursor walker;  // Proposes documents.
  index::PostingCursor prober;  // Is asked about them.

 private:
  const Bm25* bm25_;
  std::array<double, 16> most_{};
};

// Sums for a run of documents. Adding one list at a time is far cheaper than merging the lists.
class Window {
 public:
  // Takes the next postings of the lists. Returns false if they have none left.
  bool fill(std::span<TermList> lists) {
    first_ = index::kNoDoc;
    for (const TermList& list : lists) first_ = std::min(first_, list.walker.doc());
    if (first_ == index::kNoDoc) return false;
    const Doc end = first_ + std::min(kSize, index::kNoDoc - first_);
    for (TermList& list : lists) {
      for (auto& cursor = list.walker; cursor.doc() < end; cursor.next()) {
        const Doc at = (cursor.doc() - first_) % kSize;
        sums_[at] += list.most(cursor.weight());
        held_[at / kBits] |= std::uint64_t{1} << at % kBits;
      }
    }
    return true;
  }

  // Calls `visit(doc, sum)` in order, and empties the window.
  template <typename Visit>
  void drain(Visit visit) {
    for (Doc word = 0; word < held_.size(); ++word) {
      for (std::uint64_t bits = std::exchange(held_[word], 0); bits != 0; bits &= bits - 1) {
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
  std::array<std::uint64_t, kSize / kBits> held_{};
};

bool is_better(const Scored& a, const Scored& b) {
  return a.score != b.score ? a.score > b.score : a.doc > b.doc;
}

// A heap of the best so far, with the worst on top.
class Best {
 public:
  explicit Best(std::size_t count) : count_(count) {}

  // What a newcomer must reach.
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

// A score that `count` selected documents are sure to reach, from the heaviest postings of the rarest terms.
// A walk that starts from 0 would look up the length of every early document, each on a page of its own.
double sure_threshold(const index::Table& table, std::span<const TermList> lists, const Selection& selection,
                      std::size_t count) {
  constexpr std::size_t kPostingsRead = 4096;
  struct Heavy {
    double most;
    const TermList* list;
    index::Posting posting;
  };
  std::vector<Heavy> heavy;  // A heap, with the lightest on top.
  const auto heavier = [](const Heavy& a, const Heavy& b) { return a.most > b.most; };
  const std::size_t wanted = count + count / 4;  // Some will be of one document.
  std::size_t budget = count < kPostingsRead ? kPostingsRead : 0;
  for (auto list = lists.rbegin(); list != lists.rend(); ++list) {
    for (auto cursor = list->walker; cursor.doc() != index::kNoDoc && budget > 0; cursor.next(), --budget) {
      const double most = list->most(cursor.weight());
      if ((heavy.size() == wanted && most <= heavy.front().most) || !selection.allows(cursor.doc())) continue;
      heavy.push_back({most, &*list, {cursor.doc(), cursor.weight()}});
      std::ranges::push_heap(heavy, heavier);
      if (heavy.size() <= wanted) continue;
      std::ranges::pop_heap(heavy, heavier);
      heavy.pop_back();
    }
  }
  std::map<Doc, double> sums;
  for (const auto& [most, list, posting] : heavy)
    sums[posting.doc] += list->value(posting.weight, table.brief(posting.doc).length);
  Best best(count);
  for (const auto& [doc, sum] : sums) best.add({doc, sum});
  return best.threshold() * (1 - 1e-9);  // The walk adds the same parts in another order.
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
  std::ranges::stable_sort(lists, {}, &TermList::worth);
  double bound = 0;
  for (TermList& list : lists) list.bound = bound += list.worth * Bm25::kMost;

  Best best(count);
  double threshold = sure_threshold(table, lists, selection, count);
  std::size_t proposing = 0;  // Lists before this one are only asked.
  const auto consider = [&](Doc doc, double most) {
    for (std::size_t at = proposing; at-- > 0 && most + lists[at].bound >= threshold;) {
      if (lists[at].prober.seek(doc)) most += lists[at].most(lists[at].prober.weight());
    }
    if (most < threshold || !selection.allows(doc)) return;
    const std::uint32_t length = table.brief(doc).length;
    double score = 0;
    for (auto list = lists.rbegin(); list != lists.rend(); ++list) {
      if (list->prober.seek(doc)) score += list->value(list->prober.weight(), length);
    }
    if (score < threshold) return;
    best.add({doc, score});
    threshold = std::max(threshold, best.threshold());
  };
  for (Window window;; window.drain(consider)) {
    while (proposing < lists.size() && lists[proposing].bound < threshold) ++proposing;
    if (!window.fill(std::span(lists).subspan(proposing))) break;
  }
  std::vector<Scored> found = std::move(best).take();
  sort_best_first(found);
  return found;
}

}  // namespace om::search
