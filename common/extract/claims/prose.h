// Splits and trims chat text by its syntax: code blocks, quotations and sentences.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace om::extract {

// Marks the place where a block or a quotation was removed.
constexpr std::string_view kOmitted = "⟦…⟧";

// Removes text that the client marked as pasted. An unclosed mark extends to the end.
std::string without_marked_pastes(std::string_view text);

// Removes fenced code and <tag>elements</tag>. An unclosed fence extends to the end.
std::string without_blocks(std::string_view text);

// Removes quotations that look like someone's speech. Keeps quoted names and terms.
std::string without_quotations(std::string_view text);

// Returns trimmed sentences with their closing punctuation. A line break also ends a sentence.
std::vector<std::string_view> sentences_of(std::string_view text);

// Returns the first sentences of an assistant's reply, without code blocks, headings and Markdown syntax.
std::vector<std::string> sentences_of_reply(std::string_view reply);

std::string_view without_final_stop(std::string_view sentence);

// Shortens `text` to at most `characters`, if possible at the end of a clause or a word.
std::string shorten(std::string_view text, std::size_t characters);

}  // namespace om::extract
