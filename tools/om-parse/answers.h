// Finds the words that a person typed into an agent's dialogs, which transcripts log as tool results.
#pragma once

#include <string>
#include <string_view>

#include "common/base/json/value.h"

namespace om::parse {

// Returns the reason that the person gave for refusing a tool call or a plan, or "" if `error`, the tool's
// error text, is not such a refusal.
std::string_view refusal_reason(std::string_view error);

// Returns the part of `answer` that is not the label of one of the question's options, which the model wrote.
// `answer` is a string, in which several choices are separated by commas, or a list of strings.
std::string typed_answer(json::Value answer, json::Value question);

}  // namespace om::parse
