// The text that a fragment of HTML shows.
#pragma once

#include <string>
#include <string_view>

namespace om::parse {

// Paragraphs, lists, tables and code keep their shape, as in Markdown; all other markup is dropped.
std::string text_of_html(std::string_view html);

}  // namespace om::parse
