// Patterns across recent conversations. Each is counted from the turns, and names them.
#pragma once

#include <string>
#include <vector>

#include "common/extract/rules/rulebook.h"
#include "common/search/query/filter.h"
#include "common/search/query/search_context.h"

namespace om::memory {

struct Insight {
  // "topic", "tool", "error", "correction", "open_thread" or "next_action"; of memories, "twin" or
  // "conflict".
  std::string_view type;
  std::string subject;
  std::string text;
  std::size_t turns = 0;
  std::size_t conversations = 0;
  std::vector<Evidence> evidence;     // The latest few.
  std::vector<std::string> memories;  // The ids of a pair.
};

// Over the latest turns that `filter` lets through. With too little to go on, there are none.
std::vector<Insight> reflect(const search::SearchContext& context, search::Filter filter,
                             const extract::Rulebook& rules);

// The active memories that are close in meaning, and that no dream was sure enough to settle. None without
// embeddings.
std::vector<Insight> doubtful_pairs(const search::SearchContext& context, const search::Filter& filter,
                                    const extract::Rulebook& rules);

void write_json(json::Writer& out, const Insight& insight);

}  // namespace om::memory
