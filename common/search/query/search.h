// Ranked search and listing, over memories and turns together.
#pragma once

#include <functional>
#include <string>
#include <unordered_set>
#include <vector>

#include "common/search/query/filter.h"
#include "common/search/query/query.h"
#include "common/search/query/search_context.h"
#include "common/store/project/project.h"

namespace om::search {

// Which models a search may wait for, if embeddings are on.
enum class Depth {
  kQuick,    // Words, and meaning unless that needs a transformer in this process.
  kMeaning,  // Words and meaning.
  kDeep,     // Also rerank the best hits, and find the best passage of each. The order ignores the limit.
};

struct SearchRequest {
  // If empty, records are listed newest first; a list of only suggestions has the likeliest first.
  std::string words;
  Filter filter;
  std::size_t limit = 10;  // 0 for all.
  Project here;            // Records of this project rank slightly higher.
  Depth depth = Depth::kMeaning;
};

// Passes hits to a callback as they are found, so that a large store can be listed in little memory. If
// Recall::read() starts over, the same Search object skips the hits that it has already delivered.
class Search {
 public:
  using Callback = std::function<void(Hit&& hit, const Query& query)>;

  explicit Search(SearchRequest request) : request_(std::move(request)) {}

  void run(const SearchContext& context, const Callback& callback);
  std::size_t found() const { return delivered_.size(); }

 private:
  class Run;

  SearchRequest request_;
  std::unordered_set<std::uint64_t> delivered_;
};

std::vector<Hit> search(const SearchContext& context, SearchRequest request);

// Records a use of each active memory in `hits`, which delays its fading.
void note_recalled(const Store& store, const std::vector<Hit>& hits);

}  // namespace om::search
