// Memories as Markdown.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "common/store/records/memory.h"

namespace om::memory {

// One line that renders as `text` reads, whatever markup that holds, and that no agent takes for an @import.
std::string markdown_text(std::string_view text);

// "preferences.md".
std::string markdown_file(Category category);

// A heading, and a list for each project in the order of `memories`. Empty if none is of that category.
std::string markdown_list(Category category, std::span<const Memory> memories);

}  // namespace om::memory
