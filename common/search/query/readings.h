// Chooses what the reranker reads of a hit.
#pragma once

#include <string>
#include <vector>

#include "common/search/query/semantic_score.h"

namespace om::search {

// The passages of one hit, best first by the query's words and meaning. A turn's commands and files count as
// passages, and a memory is a single one. The context and the hit must outlive this object.
class Readings {
 public:
  Readings(const SearchContext& context, const Hit& hit, TermFinder& finder, SemanticScore& semantic);

  std::size_t size() const { return parts_.size(); }
  // Whether the first reading leaves out much of the hit.
  bool is_long() const { return is_long_; }

  // The passage at that position, with the question or request that it responds to.
  std::string text(std::size_t position) const;
  // The best passage with the end of the conversation before its turn, or "" if there is none.
  std::string text_in_context() const;
  // Returns the passage if the hit's excerpt should show it, because it is a part of a longer text.
  std::optional<Hit::Passage> to_show(std::size_t position) const;

 private:
  struct Part {
    vectors::Passage passage;
    bool is_action = false;
    double score = 0;
  };

  std::string within_turn(const Part& part) const;

  const SearchContext* context_;
  const Hit* hit_;
  std::vector<Part> parts_;
  bool is_long_ = false;
};

}  // namespace om::search
