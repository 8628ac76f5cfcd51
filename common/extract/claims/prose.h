// The shape of chat text, apart from its meaning: blocks, quotations and sentences.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace om::extract {

// Stands where a block or a quotation was taken out.
constexpr std::string_view kOmitted = "⟦…⟧";

// Without what a client has marked as pasted. A mark that is never closed goes to the end.
std::string without_marked_pastes(std::string_view text);

// Without fenced code and without <tag>elements</tag>. An open fence goes to the end.
std::string without_blocks(std::string_view text);

// Without quotations long enough to be someone's speech. A quoted name or term stays.
std::string without_quotations(std::string_view text);

// Trimmed, with their closing punctuation. A line break ends a sentence.
std::vector<std::string_view> sentences_of(std::string_view text);

// The sentences of an assistant's reply, without code blocks, headings and Markdown's marks. Of a long one,
// the first.
std::vector<std::string> sentences_of_reply(std::string_view reply);

std::string_view without_final_stop(std::string_view sentence);

// At most `characters` long, cut at a clause or a word.
std::string shorten(std::string_view text, std::size_t characters);

}  // namespace om::extract
