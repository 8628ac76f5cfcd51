// Working memory: what an assistant should know as a session opens, within a budget of tokens.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "common/search/query/search.h"

namespace om::search {

constexpr std::size_t kDefaultBudget = 1000;

struct Briefing {
  std::string text;                   // In the <onememory> frame; empty if nothing is known, or fits.
  std::vector<Hit> recalled;          // What the request's words found.
  std::vector<std::string> memories;  // The ids of all that are in the text.
};

// What a session has been told already.
struct Told {
  std::set<std::string> memories;
  bool history = false;      // What the user was last doing.
  std::string conversation;  // Its own.
};

// What bears on the request's words, if it has any; who the user is; how they like things; the rules and
// gotchas of the project `request.here`; and what they were last doing. In the home folder, which is no
// project, those of all, unless the filter names some. It never holds a suggestion, whatever the filter says.
Briefing brief(const SearchContext& context, const SearchRequest& request, std::size_t budget,
               const Told& told = {});

// "context_budget", or its default.
std::size_t configured_budget(const Config& config);

// One line for a model to read, with date and source.
std::string describe_for_model(const Hit& hit, TermFinder& finder, std::size_t characters);

// "2026-02-21, codex in shop".
std::string when_and_where(const Turn& turn);

// Printable, and at most that long.
std::string one_line(std::string_view text, std::size_t characters);

// Errs on the high side for the usual tokenizers.
std::size_t estimate_tokens(std::string_view text);

}  // namespace om::search
