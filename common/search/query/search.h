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

struct SearchRequest {
  std::string words;  // Without any, records are listed newest first; suggestions alone, likeliest first.
  Filter filter;
  std::size_t limit = 10;  // 0 for all.
  Project here;            // Its records rank a little higher.
};

// Hands hits over as they are found, so that all of a large store can be listed in little memory. When
// Recall::read() starts over, the same Search goes on after the hits that it has already given.
class Search {
 public:
  using Take = std::function<void(Hit&& hit, const Query& query)>;

  explicit Search(SearchRequest request) : request_(std::move(request)) {}

  void run(const SearchContext& context, const Take& take);
  std::size_t found() const { return given_.size(); }

 private:
  class Run;

  SearchRequest request_;
  std::unordered_set<std::uint64_t> given_;
};

std::vector<Hit> search(const SearchContext& context, SearchRequest request);

// Keeps the active memories among `hits` from fading.
void note_recalled(const Store& store, const std::vector<Hit>& hits);

}  // namespace om::search
