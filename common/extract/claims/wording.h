// Produces the text of a memory. The user's words are reworded only if the result is certain to be correct;
// otherwise they are quoted.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/base/util/time.h"
#include "common/extract/rules/rulebook.h"

namespace om::extract {

// The longest statement that fits in a memory together with a project prefix.
constexpr std::size_t kLongestStatement = 260;

enum class Voice {
  kPerson,       // "I take my coffee black": "takes their coffee black".
  kProject,      // "our CI is Buildkite": "the CI is Buildkite".
  kInstruction,  // "we never push to main": "never push to main".
};

// Rewords `plain`, a result of plain_form(), in the given voice. Relative dates such as "last week" are
// resolved against `said`. Returns nothing unless the subject comes first, has one known verb, and is the
// only "I" or "we".
std::optional<std::string> restate(std::string_view plain, Voice voice, Time said, const Rulebook& rules);

// Returns `typed` in quotation marks, followed by the date `said` if it has a relative date such as "last
// week".
std::string quotation(std::string_view typed, Time said);

// Joins `prefix` and `statement`, fixes the initial capital, adds a full stop, and shortens the result to 300
// characters. A quotation is only shortened.
std::string finish_sentence(std::string_view prefix, std::string_view statement, const Rulebook& rules);

}  // namespace om::extract
