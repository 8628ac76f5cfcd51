// Memories as Markdown.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "common/store/records/memory.h"

namespace om::memory {

// Escapes `text` as one line of Markdown that renders literally, and that no agent reads as an @import.
std::string markdown_text(std::string_view text);

// For example "preferences.md".
std::string markdown_file(Category category);

// Returns a heading, and one list for each project in the order of `memories`. Returns "" if no memory has
// that category.
std::string markdown_list(Category category, std::span<const Memory> memories);

}  // namespace om::memory
