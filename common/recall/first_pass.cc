#include "common/recall/first_pass.h"

#include <algorithm>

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

}  // namespace

Bm25::Bm25(const index::Table& table)
    : average_length_(std::max(1.0, static_cast<double>(table.total_length()) / std::max(table.size(), 1U))) {
}

void sort_best_first(std::vector<Scored>& docs) { std::ranges::sort(docs, is_better); }

std::vector<Scored> best_by_bm25(const index::Table& table, const Query& query, const Selection& selection,
                                 std::size_t count) {
  std::vector<Scored> best;  // A heap, with the worst on top.
  if (selection.is_empty()) return best;
  std::vector<TermList> lists;
  lists.reserve(query.terms.size());
  for (const QueryTerm& term : query.terms)
    lists.push_back({table.postings(term.text), term.weight * term.rarity});
  std::ranges::stable_sort(lists, {}, &TermList::worth);
  double bound = 0;
  for (TermList& list : lists) list.bound = bound += list.worth * Bm25::kMost;

  const Bm25 bm25(table);
  double threshold = 0;
  std::size_t proposing = 0;  // Lists before this one are only looked up.
  for (;;) {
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

    best.push_back({doc, score});
    std::ranges::push_heap(best, is_better);
    if (best.size() > count) {
      std::ranges::pop_heap(best, is_better);
      best.pop_back();
    }
    if (best.size() == count) threshold = best.front().score;
    while (proposing < lists.size() && lists[proposing].bound < threshold) ++proposing;
  }
  sort_best_first(best);
  return best;
}

}  // namespace om
