// SearchContext gives a search access to the indexes; Hit is one search result.
#pragma once

#include <optional>
#include <variant>

#include "common/search/index/excluded_records.h"
#include "common/search/index/memory_index.h"
#include "common/search/index/turn_index.h"
#include "common/search/query/fading.h"

namespace om::vectors {
class VectorSearch;
}

namespace om::search {

struct Hit {
  // A range of bytes in a turn's prompt or reply.
  struct Passage {
    bool in_reply = false;
    std::size_t begin = 0;
    std::size_t size = 0;
  };

  std::variant<Turn, Memory> record;
  double score = 0;  // Comparable within one search. 0 in a listing.
  index::Doc doc = 0;
  double similarity =
      0;  // Semantic similarity to the query; see vectors/calibration.h. 0 without embeddings.
  std::optional<Passage> passage;  // Where a deep search found a long turn to match best.

  const Turn* turn() const { return std::get_if<Turn>(&record); }
  const Memory* memory() const { return std::get_if<Memory>(&record); }
};

// Any use may throw index::Unusable; Recall::read() handles that.
struct SearchContext {
  const index::TurnIndex& turns;
  const index::MemoryIndex& memories;
  const Fading& fading;
  Time today;
  vectors::VectorSearch& vector_search;
  const Excluded& excluded;

  // Load a memory and apply fading. An excluded memory shows as archived, like a faded one.
  std::optional<Memory> memory(index::Doc doc) const { return faded(memories.load(doc)); }
  std::optional<Memory> memory(std::string_view id) const { return faded(memories.find(id)); }

 private:
  std::optional<Memory> faded(std::optional<Memory> found) const {
    if (found) fading.apply(*found);
    if (found && excluded.has(*found)) found->status = Status::kArchived;
    return found;
  }
};

}  // namespace om::search
