#include "tools/om-serve/api/catalogue.h"

#include <algorithm>

namespace om::serve {

using index::Doc;
using index::Facet;

void Catalogue::update(const search::SearchContext& indexes) {
  const index::Table& table = indexes.memories.table();
  if (table.epoch() != epoch_ || table.size() < statuses_.size() || indexes.today >= good_until_) {
    *this = {};
    epoch_ = table.epoch();
    good_until_ = indexes.today + std::chrono::hours(1);
  }
  const auto first = static_cast<Doc>(statuses_.size());
  if (first == table.size()) return;

  // A memory that changes becomes a new document, so only new documents need to be examined.
  std::vector<Status> added(table.size() - first, Status::kActive);
  const auto each_new = [&](Facet facet, std::string_view value, const auto& visit) {
    index::PostingCursor cursor = table.postings(facet_term(facet, value));
    for (cursor.seek(first); cursor.doc() != index::kNoDoc; cursor.next()) {
      if (!table.is_hidden(cursor.doc())) visit(cursor.doc(), added[cursor.doc() - first]);
    }
  };
  for (const Status stored : {Status::kSuperseded, Status::kArchived, Status::kSuggested})
    each_new(Facet::kStatus, name_of(stored), [&](Doc, Status& status) { status = stored; });
  for (const std::string_view name : kCategoryNames) {
    // No memory of this category fades sooner than this one. If it has not faded, the file need not be read.
    Memory shortest_lived{.category = parse_category(name)};
    each_new(Facet::kCategory, name, [&](Doc doc, Status& status) {
      if (status != Status::kActive && status != Status::kSuggested) return;
      shortest_lived.status = status;
      shortest_lived.updated = table.time(doc);
      indexes.fading.apply(shortest_lived);
      if (shortest_lived.status != status) status = indexes.memory(doc).value_or(shortest_lived).status;
    });
  }
  statuses_.insert(statuses_.end(), added.begin(), added.end());
}

std::vector<Doc> Catalogue::active_with(const search::SearchContext& indexes,
                                        const search::Selection& selection, Facet facet,
                                        std::string_view value) const {
  if (selection.is_empty()) return {};
  std::vector<Doc> docs = indexes.memories.table().visible_with(facet_term(facet, value));
  std::erase_if(docs, [&](Doc doc) { return status(doc) != Status::kActive || !selection.allows(doc); });
  return docs;
}

std::vector<Memory> Catalogue::replaced_by(const search::SearchContext& indexes, const std::string& id) {
  const index::Table& table = indexes.memories.table();
  for (; linked_ < statuses_.size(); ++linked_) {
    if (status(linked_) != Status::kSuperseded || table.is_hidden(linked_)) continue;
    if (const auto old = indexes.memory(linked_)) by_successor_.emplace(old->superseded_by, linked_);
  }
  std::vector<Memory> replaced;
  for (auto [each, end] = by_successor_.equal_range(id); each != end; ++each) {
    if (table.is_hidden(each->second)) continue;
    if (auto old = indexes.memory(each->second)) replaced.push_back(std::move(*old));
  }
  return replaced;
}

}  // namespace om::serve
