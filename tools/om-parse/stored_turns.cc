#include "tools/om-parse/stored_turns.h"

#include <algorithm>

#include "common/base/os/files.h"

namespace om::parse {

template <typename Question>
bool StoredTurns::ask(Question question) {
  try {
    if (!index_) index_.emplace(store_, nullptr, index::RefreshMode::kAsSaved, diagnostics_);
    return question(index_->table());
  } catch (const index::Unusable&) {
    return stamp_of(store_.hippocampus()).has_value();
  }
}

bool StoredTurns::shows(const Item& item) {
  return ask([&](const index::Table& table) {
    return std::ranges::any_of(item.keys,
                               [&](std::uint64_t key) { return !table.find_visible(key).empty(); });
  });
}

bool StoredTurns::lacks_alias_of(const Item& item) {
  return item.keys.size() > 1 && ask([&](const index::Table& table) {
           const std::vector<index::Doc> shown = table.find_visible(item.keys.front());
           return !shown.empty() && shown != table.find_visible(item.keys.back());
         });
}

}  // namespace om::parse
