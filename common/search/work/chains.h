// Groups a project's recent conversations into pieces of work. A conversation that opens with "continue"
// belongs to the one that it took over from, so the work keeps its request through any number of hand-offs.
#pragma once

#include <string>
#include <vector>

#include "common/search/query/filter.h"
#include "common/search/query/search_context.h"

namespace om::search {

struct Chain {
  std::vector<index::Doc> docs;  // The turns of all its conversations, oldest first. Never empty.
  Turn last;
  std::string about;           // Its first and last prompts and its files, to match a topic against.
  bool is_scripted = false;    // No person is known to have typed any of its prompts.
  bool follows_asker = false;  // It took over from the asking conversation, and has gone further.
};

enum class Reach { kLatest, kWide };

// Returns the chains of the latest conversations that pass `filter`, newest first. The turns of the
// conversation `asker` are left out, and so are conversations in which nothing was asked or done.
std::vector<Chain> recent_chains(const SearchContext& context, const Filter& filter, const std::string& asker,
                                 Reach reach);

// Whether the conversation has a stored turn with a task of its own, or with work on any task.
bool has_own_work(const SearchContext& context, const std::string& conversation);

// Loads the last `count` of these turns, newest first.
std::vector<Turn> last_turns(const SearchContext& context, const std::vector<index::Doc>& docs,
                             std::size_t count);

// The files that these turns edited, each once, relative to the project if they are in it. Keeps the order of
// the turns, and puts the last edit of each turn first.
std::vector<std::string> edited_files(const std::vector<Turn>& turns);

}  // namespace om::search
