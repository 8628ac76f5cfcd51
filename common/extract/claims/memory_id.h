// Computes the id of a memory, and splits its text into the project prefix and the statement. It uses only
// the text, so it works the same for extracted, imported and hand-written memories.
#pragma once

#include <string>
#include <string_view>

#include "common/store/records/memory.h"

namespace om::extract {

constexpr std::size_t kMemoryIdDigits = 12;

// A hash of the profile, the project and the normalised text, so "I use pnpm, not npm" and "Uses pnpm, never
// npm." have the same id. Edits in the journal refer to ids, so the result must never change: it depends on
// no rule file and on no library version.
std::string memory_id(const Memory& memory);

// Returns the prefix of a project memory's text, such as "In shop: ". Returns "" for a global memory.
std::string project_prefix(const Memory& memory);
// Returns the memory's text without that prefix.
std::string_view statement_of(const Memory& memory);

// If a statement cannot be reworded safely, the memory quotes the user's sentence between these marks.
constexpr std::string_view kOpenQuote = "“";
constexpr std::string_view kCloseQuote = "”";
inline bool is_quotation(const Memory& memory) { return statement_of(memory).starts_with(kOpenQuote); }

// Returns the statement without a leading subject such as "The user", and without quotation marks.
std::string_view unquoted_text(const Memory& memory);

}  // namespace om::extract
