// The part of a record that shows why it was found.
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
  double worth = 0;  // Of the query's terms in it.
};

// About `characters` long, around the place with most of the query; the start of the text if it has none.
Snippet snippet_of(std::string_view text, TermFinder& finder, std::size_t characters,
                   Highlight highlight = {});

struct TurnSnippet {
  std::string user;
  std::string reply;
  std::string action;  // A command or a file, if one has more of the query than the texts do.
};

TurnSnippet snippet_of(const Turn& turn, TermFinder& finder, std::size_t characters,
                       Highlight highlight = {});

// The sources of a memory's evidence, or else its own source or author.
std::string sources_of(const Memory& memory);

}  // namespace om::search
