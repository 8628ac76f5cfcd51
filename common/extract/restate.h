// Turns what the user said into a sentence that reads well alone, on any later day.
#pragma once

#include <string>
#include <string_view>

#include "common/base/time.h"
#include "common/rules/rulebook.h"

namespace om {

enum class Voice {
  kPerson,   // "I take my coffee black": "takes their coffee black".
  kProject,  // "our CI is Buildkite": "the CI is Buildkite".
  kOrder,    // "we never push to main": "never push to main".
};

// `plain` is in the form that plain_form() gives. Dates such as "last week" are resolved against `said`.
std::string restate(std::string_view plain, Voice voice, Time said, const Rulebook& rules);

// `lead`, then `statement` with a capital where one belongs and a full stop, within 300 characters.
std::string finish_sentence(std::string_view lead, std::string_view statement, const Rulebook& rules);

// What is left of those 300 for a statement after `lead`.
std::size_t room_after(std::string_view lead);

}  // namespace om
