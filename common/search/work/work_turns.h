// Finds the turns that a question about past work has to read, and cites them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/search/query/filter.h"
#include "common/search/query/hidden_facts.h"
#include "common/search/query/search.h"
#include "common/store/project/project.h"

namespace om::search {

// If the filter names the project `here` by its folder's name, leaves out other projects with that name.
Filter without_namesakes(Filter filter, const Project& here);

// Limits a filter that names no project to the git repository that the request comes from, even if that has
// no turns yet. Another project's commands and open steps would mislead.
Filter within_repository(const SearchRequest& request);

// Limits a filter that names no project or conversation to the project `here`, if that has any turns.
Filter within_project(const SearchContext& context, Filter filter, const Project& here);

// Those of `docs` that `selection` allows, newest first.
std::vector<index::Doc> newest_first(const SearchContext& context, const Selection& selection,
                                     std::vector<index::Doc> docs);

// The turns that ran a command, in the order of the index.
std::vector<index::Doc> turns_with_commands(const SearchContext& context);

// Keeps those of the sorted `docs` that have every word of `text`.
void keep_turns_with_words(const SearchContext& context, std::string_view text,
                           std::vector<index::Doc>& docs);

// The turn whose prompt `turn` worked on: itself, or after a "yes" the last request before it.
Turn request_behind(const SearchContext& context, index::Doc doc, const Turn& turn);

// When and where a piece of work was done.
struct Occasion {
  std::string turn;
  std::string conversation;
  std::string source;
  Time time;
  std::string project;
  std::string branch;
};

// Adds its fields to the object that is being written.
void write_fields(json::Writer& out, const Occasion& occasion);

// Keeps hidden facts out of quotes, unless the filter asks for inactive records too.
class Quoter {
 public:
  Quoter(const SearchContext& context, const Filter& filter)
      : context_(context), hidden_(context), shows_all_(filter.include_inactive) {}

  bool allows(const Turn& turn, std::string_view quote) {
    return shows_all_ || !hidden_.revealed_by(turn, quote);
  }
  // The start of the prompt of request_behind(), on one line. Empty if it may not be quoted.
  std::string request(index::Doc doc, const Turn& turn);
  Occasion occasion(const Turn& turn);

 private:
  const SearchContext& context_;
  HiddenFacts hidden_;
  bool shows_all_;
};

}  // namespace om::search
