// Snippets: the part of a record that shows why it matched.
#pragma once

#include <string>
#include <string_view>

#include "common/search/query/query.h"

namespace om::search {

struct Highlight {
  std::string_view on;
  std::string_view off;
};

struct Snippet {
  std::string text;  // One printable line.
  double score = 0;  // The summed rarity of the query terms in it.
};

// Returns about `characters` characters around the best match of the query, or the start of the text if
// nothing matches.
Snippet snippet_of(std::string_view text, TermFinder& finder, std::size_t characters,
                   Highlight highlight = {});

struct TurnSnippet {
  std::string user;
  std::string passage;  // Where the reply matches, if the outcome does not show that.
  std::string outcome;  // What the reply says was done or found.
  std::string action;   // A command or file name, if one matches the query at least as well as the texts do.
  bool action_is_file = false;

  // The passage and the outcome on one line.
  std::string reply() const;
};

// Each part has at most about `characters` characters.
TurnSnippet snippet_of(const Turn& turn, TermFinder& finder, std::size_t characters,
                       Highlight highlight = {});

// The same for a hit that is a turn. If the search found its best passage, that is what is shown: all of it
// if the query's words do not point to a place in it.
TurnSnippet snippet_of(const Hit& hit, TermFinder& finder, std::size_t characters, Highlight highlight = {});

// Returns the sources of a memory and of its evidence, joined by commas, or its author if there are none.
std::string sources_of(const Memory& memory);

}  // namespace om::search
