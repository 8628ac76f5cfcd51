// The text of a memory. What the user said is reworded only where the result is certain to be right; anything
// else is quoted.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/base/util/time.h"
#include "common/extract/rules/rulebook.h"

namespace om::extract {

// What fits into a memory after the name of any project.
constexpr std::size_t kLongestStatement = 260;

enum class Voice {
  kPerson,   // "I take my coffee black": "takes their coffee black".
  kProject,  // "our CI is Buildkite": "the CI is Buildkite".
  kOrder,    // "we never push to main": "never push to main".
};

// `plain` is in the form that plain_form() gives. Dates such as "last week" are resolved against `said`.
// Gives nothing unless the subject comes first, has one verb that we know, and is the only "I" or "we".
std::optional<std::string> restate(std::string_view plain, Voice voice, Time said, const Rulebook& rules);

// `typed` in quotation marks, followed by the date if it has words such as "last week".
std::string quotation(std::string_view typed, Time said);

// `lead`, then `statement` with a capital where one belongs and a full stop, within 300 characters. A
// quotation stays as it is.
std::string finish_sentence(std::string_view lead, std::string_view statement, const Rulebook& rules);

}  // namespace om::extract
