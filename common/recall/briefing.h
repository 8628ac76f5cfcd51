// Working memory: what an assistant should know as a session opens, within a budget of tokens.
#pragma once

#include <string>
#include <vector>

#include "common/recall/search.h"

namespace om {

constexpr std::size_t kDefaultBudget = 1000;

struct Briefing {
  std::string text;           // In the <onememory> frame; empty if nothing is known, or fits.
  std::vector<Hit> recalled;  // What the request's words found.
};

// What bears on the request's words, if it has any; who the user is; how they like things; the rules and
// gotchas of the project `request.here`; and what they were last doing. Outside any project, those of all
// projects.
Briefing brief(const Shelves& shelves, const SearchRequest& request, std::size_t budget);

// "context_budget", or its default.
std::size_t configured_budget(const Config& config);

// One line for a model to read, with date and source.
std::string describe_for_model(const Hit& hit, TermFinder& finder, std::size_t characters);

// Errs on the high side for the usual tokenizers.
std::size_t estimate_tokens(std::string_view text);

}  // namespace om
