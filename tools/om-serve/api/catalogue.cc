#include "tools/om-serve/api/catalogue.h"

#include <algorithm>

#include "common/base/util/hash.h"

namespace om::serve {

using index::Doc;
using index::Facet;

void Catalogue::update(const search::SearchContext& indexes) {
  const index::Table& table = indexes.memories.table();
  const Exclusions& exclusions = indexes.excluded.exclusions();
  if (table.epoch() != epoch_ || exclusions.fingerprint() != exclusions_ || table.size() < statuses_.size() ||
      indexes.today >= good_until_) {
    *this = {};
    epoch_ = table.epoch();
    exclusions_ = exclusions.fingerprint();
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
      if (shortest_lived.status != status || !exclusions.empty())
        status = indexes.memory(doc).value_or(shortest_lived).status;
    });
  }
  statuses_.insert(statuses_.end(), added.begin(), added.end());
}

std::vector<Listed> Catalogue::list(const search::SearchContext& indexes, const search::Selection& selection,
                                    std::optional<Status> wanted) const {
  const index::Table& table = indexes.memories.table();
  std::vector<Listed> listed;
  for (Doc doc = 0; doc < table.size() && !selection.is_empty(); ++doc) {
    if (!selection.allows(doc) || (wanted && status(doc) != wanted)) continue;
    const index::Entry entry = table.entry(doc);
    listed.push_back(
        {{wanted == Status::kSuggested ? entry.stats.merit : 0, entry.time, hash(id_in(entry.label))}, doc});
  }
  return listed;
}

std::vector<Doc> Catalogue::active_with(const search::SearchContext& indexes,
                                        const search::Selection& selection, Facet facet,
                                        std::string_view value) const {
  if (selection.is_empty()) return {};
  std::vector<Doc> docs = indexes.memories.table().visible_with(facet_term(facet, value));
  std::erase_if(docs, [&](Doc doc) { return status(doc) != Status::kActive || !selection.allows(doc); });
  return docs;
}

const Wording& Catalogue::wording(const search::SearchContext& indexes, Doc doc) {
  const auto known = wordings_.find(doc);
  if (known != wordings_.end()) return known->second;
  return wordings_.emplace(doc, Wording::of(indexes.memory(doc).value_or(Memory()))).first->second;
}

}  // namespace om::serve
