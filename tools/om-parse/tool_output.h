// Reads what an agent's log says came of a tool call.
#pragma once

#include <string>
#include <string_view>

#include "common/store/redact/redact.h"

namespace om::parse {

// Whether a tool's output says that the call was rejected, or that its command ended with a status other than
// 0.
bool reports_failure(std::string_view output);

// Returns the branch that git says it has switched to, or "".
std::string_view branch_after(std::string_view command, std::string_view output);

// Returns the line of a failed command's output that states its error, or "". What the client wrote around
// the output, and a person's reason for refusing the command, are never taken for it. A long line is redacted
// before it is cut.
std::string error_in(std::string_view output, const Redactor& redactor);

}  // namespace om::parse
