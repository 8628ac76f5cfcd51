// Helpers for the sources that import memories rather than chats.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/store/records/memory.h"

namespace om::parse {

// Returns the statements in plain text or Markdown: each list item and each line of prose. A long line is
// split between sentences. Headings, front matter, comments, code blocks and struck-out items are left out.
std::vector<std::string> statements_in(std::string_view text);

// Adds a copy of `common` for each statement.
void add_statements(std::vector<Memory>& memories, std::string_view text, const Memory& common);

// Returns the category that best matches another tool's labels.
Category category_like(std::string_view labels);

// Translates another tool's word for a memory's state. Returns nothing for a deleted memory.
std::optional<Status> status_like(std::string_view state);

// Does nothing unless `confidence` is from 0 to 1.
void set_confidence(Memory& memory, std::optional<double> confidence);

// Takes the times and the confidence from the members that most tools use for them.
Memory memory_from(std::string_view text, json::Value record);

}  // namespace om::parse
