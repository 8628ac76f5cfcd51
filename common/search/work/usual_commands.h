// The commands with which a project is usually tested, built and run.
#pragma once

#include <string>
#include <vector>

#include "common/search/query/hidden_facts.h"

namespace om::search {

struct UsualCommand {
  std::string_view purpose;  // "test", "build" or "run", in that order.
  std::string run;           // One short printable line.
  std::uint64_t turn = 0;    // The identity_key() of the last turn in which it worked.
};

// For each purpose, the command that worked in most of the latest turns that `filter` allows. It reads only a
// few dozen turns, so a hook can call it.
std::vector<UsualCommand> usual_commands(const SearchContext& context, const Filter& filter,
                                         HiddenFacts& hidden);

}  // namespace om::search
