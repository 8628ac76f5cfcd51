// What a turn asked for, and what came of it.
#pragma once

#include <cstddef>
#include <string>

#include "common/search/query/reply_outcome.h"
#include "common/store/records/turn.h"

namespace om::search {

// What was done or found, quoted from the end of the reply on one line. Empty if the reply does not say.
inline std::string outcome_of(const Turn& turn, std::size_t characters) {
  return outcome_in(turn.assistant, characters);
}

// Whether the prompt names a task or asks a question. False for one that only moves the work along, such as
// "yes", "go on", "option 2" or "commit and push".
bool is_request(const Turn& turn);

}  // namespace om::search
