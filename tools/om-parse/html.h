// Converts a fragment of HTML to plain text.
#pragma once

#include <string>
#include <string_view>

namespace om::parse {

// Paragraphs, lists, tables and code blocks are laid out as in Markdown, and all other markup is dropped.
// Character references such as "&eacute;" are decoded.
std::string text_of_html(std::string_view html);

}  // namespace om::parse
