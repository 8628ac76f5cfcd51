// Finds patterns in recent conversations, for om-dream --reflect and the MCP analysis tools.
#pragma once

#include <string>
#include <vector>

#include "common/extract/rules/rulebook.h"
#include "common/search/query/filter.h"
#include "common/search/query/search_context.h"

namespace om::memory {

struct Insight {
  // For turns: "error", "correction", "open_thread" or "next_action". For a pair of memories:
  // "twin" or "conflict".
  std::string_view type;
  std::string subject;
  std::string text;
  std::size_t turns = 0;
  std::size_t conversations = 0;
  std::vector<Evidence> evidence;     // The latest few turns.
  std::vector<std::string> memories;  // The ids of a pair, or of the rule that a correction became.
};

// Analyses the latest turns that match `filter`. Returns no insights if there is too little data.
std::vector<Insight> reflect(const search::SearchContext& context, search::Filter filter,
                             const extract::Rulebook& rules);

// Returns pairs of similar active memories that were too uncertain for a dream to resolve. Needs embeddings.
std::vector<Insight> uncertain_pairs(const search::SearchContext& context, const search::Filter& filter,
                                     const extract::Rulebook& rules);

void write_json(json::Writer& out, const Insight& insight);

}  // namespace om::memory
