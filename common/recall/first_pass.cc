#include "common/recall/first_pass.h"

#include <algorithm>
#include <map>
#include <span>

namespace om {
namespace {

struct TermList {
  index::PostingCursor cursor;
  double worth;
  double bound = 0;  // The most that this list and those before it can give together.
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
  constexpr std::size_t kPostingsRead = 8192;
  struct Heavy {
    double most;
    double worth;
    index::Posting posting;
  };
  const Bm25 bm25(table);
  std::vector<Heavy> heavy;
  const auto heavier = [](const Heavy& a, const Heavy& b) { return a.most > b.most; };
  std::size_t budget = count < kPostingsRead ? kPostingsRead : 0;
  for (auto list = lists.rbegin(); list != lists.rend(); ++list) {
    for (auto cursor = list->cursor; cursor.doc() != index::kNoDoc && budget > 0; cursor.next(), --budget) {
      const double most = list->worth * bm25.saturation(cursor.weight(), 0);
      if (heavy.size() > count && most <= heavy.front().most) continue;
      if (!selection.allows(cursor.doc())) continue;
      heavy.push_back({most, list->worth, {cursor.doc(), cursor.weight()}});
      std::ranges::push_heap(heavy, heavier);
      if (heavy.size() <= count + count / 4 + 1) continue;
      std::ranges::pop_heap(heavy, heavier);
      heavy.pop_back();
    }
  }
  std::map<index::Doc, double> sums;
  for (const auto& [most, worth, posting] : heavy)
    sums[posting.doc] += worth * bm25.saturation(posting.weight, table.brief(posting.doc).length);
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
  std::vector<TermList> lists;
  lists.reserve(query.terms.size());
  for (const QueryTerm& term : query.terms)
    lists.push_back({table.postings(term.text), term.weight * term.rarity});
  std::ranges::stable_sort(lists, {}, &TermList::worth);
  double bound = 0;
  for (TermList& list : lists) list.bound = bound += list.worth * Bm25::kMost;

  const Bm25 bm25(table);
  Best best(count);
  double threshold = sure_threshold(table, lists, selection, count);
  std::size_t proposing = 0;  // Lists before this one are only looked up.
  for (;;) {
    while (proposing < lists.size() && lists[proposing].bound < threshold) ++proposing;
    index::Doc doc = index::kNoDoc;
    for (std::size_t at = proposing; at < lists.size(); ++at) doc = std::min(doc, lists[at].cursor.doc());
    if (doc == index::kNoDoc) break;

    // First as if the document were of no length, which spares most look-ups of the real one.
    const auto score_with = [&](std::size_t from, std::uint32_t length) {
      double sum = 0;
      for (std::size_t at = lists.size(); at-- > from;) {
        if (lists[at].cursor.doc() == doc)
          sum += lists[at].worth * bm25.saturation(lists[at].cursor.weight(), length);
      }
      return sum;
    };
    double most = score_with(proposing, 0);
    for (std::size_t at = proposing; at-- > 0 && most + lists[at].bound >= threshold;) {
      if (lists[at].cursor.seek(doc)) most += lists[at].worth * bm25.saturation(lists[at].cursor.weight(), 0);
    }
    const double score =
        most >= threshold && selection.allows(doc) ? score_with(0, table.brief(doc).length) : -1;
    for (std::size_t at = proposing; at < lists.size(); ++at) {
      if (lists[at].cursor.doc() == doc) lists[at].cursor.next();
    }
    if (score < threshold) continue;
    best.add({doc, score});
    threshold = std::max(threshold, best.threshold());
  }
  std::vector<Scored> found = std::move(best).take();
  sort_best_first(found);
  return found;
}

}  // namespace om
