#include "common/wire/client_blocks.h"

#include <cstdint>

#include "common/base/util/strings.h"
#include "common/wire/markup.h"

namespace om::wire {
namespace {

// Words that occur in the names of elements. Each has a space on both sides.

// Messages that a schedule or another agent sends.
constexpr std::string_view kAutomaticWords =
    " automation cron delegation heartbeat observed scheduled teammate wakeup ";
// What a program adds to a prompt.
constexpr std::string_view kAdditionWords =
    " ambient harness hook ide injected injection mem memories memory notification orchestrator preamble"
    " prelude recall recalled reminder reminders retrieved ";
// The machinery of an agent or its host. Configuration files use these too, as in <session-config>.
constexpr std::string_view kMachineryWords =
    " bootstrap editor env environment host internal metadata notice notifications plugin runtime sandbox"
    " session startup supervisor system workspace ";
// Programs use these too, but so do people who structure a prompt with XML.
constexpr std::string_view kAmbiguousWords =
    " agent attached available client context datetime info platform profile skills state status ";
// Orders are what a person most wants kept, so it takes another word to show that a program gave them.
constexpr std::string_view kOrderWords =
    " directive directives guidance hint hints instruction instructions policy rules ";
// People stress their own blocks like this. These outweigh the ambiguous words.
constexpr std::string_view kStressWords = " critical crucial essential important key mandatory must strict ";
// What people label their own material with. One of these outweighs all other words.
constexpr std::string_view kPersonalWords =
    " architecture background business code coding config description design docs dump email error errors"
    " example examples layout leak log logs my our output project prompt requirements script spec stats style"
    " trace ";

enum class Author : std::uint8_t { kPerson, kAmbiguous, kProgram, kAutomatic };

// "relevant-memories", "system_instruction" and "workspaceInfo" each have two words.
std::vector<std::string> words_of_name(std::string_view name) {
  std::vector<std::string> words(1);
  char previous = '\0';
  for (const char c : name) {
    if (!is_alnum(c) || (is_upper(c) && is_lower(previous))) words.emplace_back();
    if (is_alnum(c)) words.back() += to_lower(c);
    previous = c;
  }
  return words;
}

// Web components and the elements of XML documents also have names of several words.
bool is_from_document(const Element& element) {
  if (element.name.find_first_of(":.") != std::string_view::npos || contains(element.attributes, "xmlns"))
    return true;
  std::string_view content = trim(element.content);
  const std::string_view child = consume(content, "<") ? content.substr(0, content.find_first_of(" />")) : "";
  return contains(element.attributes, "class") || contains(element.attributes, "style=") ||
         element.attributes.find_first_of("{[(@*") != std::string_view::npos ||
         is_one_of(child,
                   {"a", "button", "div", "form", "h1", "h2", "h3", "img", "input", "p", "span", "ul"});
}

// People do not see a program's blocks, so they write "these rules" or "the above" only of their own.
bool refers_to_block(std::string_view rest, const std::string& noun) {
  const std::string request = to_lower(rest.starts_with('<') ? "" : text_before(rest, "\n"));
  return contains(request, "the above") || contains(request, noun + " above") ||
         contains(request, "these " + noun) || contains(request, "this " + noun);
}

// `rest` is the text after the element.
Author author_of(const Element& element, std::string_view rest) {
  const std::vector<std::string> words = words_of_name(element.name);
  const auto has_word_of = [&](std::string_view list) {
    return std::ranges::any_of(words,
                               [&](const std::string& word) { return contains(list, ' ' + word + ' '); });
  };
  if (words.size() == 1 && !is_one_of(words.front(), {"automation", "heartbeat", "memories"}))
    return Author::kPerson;
  if (has_word_of(kPersonalWords) || is_from_document(element)) return Author::kPerson;
  const bool is_addition = has_word_of(kAdditionWords);
  const bool is_machinery = has_word_of(kMachineryWords);
  const bool is_ambiguous = has_word_of(kAmbiguousWords) && !has_word_of(kStressWords);
  const bool is_certain = is_addition || (is_machinery && (is_ambiguous || has_word_of(kOrderWords)));
  // Nested elements with a request after them are pasted data, unless the name leaves no doubt.
  const bool is_data = trim(element.content).starts_with('<') && !rest.empty() && !rest.starts_with('<');
  if (is_data && !is_certain) return Author::kPerson;
  if (has_word_of(kAutomaticWords)) return Author::kAutomatic;
  if (is_addition || is_machinery) return Author::kProgram;
  return is_ambiguous && !refers_to_block(rest, words.back()) ? Author::kAmbiguous : Author::kPerson;
}

// An element that shares a single line with the text after it is part of a sentence.
bool is_block(const Element& element, std::string_view rest) {
  const std::string_view up_to_rest(element.content.data(), rest.data());
  return rest.empty() || rest.starts_with('<') || contains(up_to_rest, "\n");
}

}  // namespace

TypedText without_client_blocks(std::string_view message) {
  constexpr int kMostBlocks = 100;
  std::string_view rest = trim(message);
  std::string_view after_certain = rest;  // What follows the last block that is certainly a program's.
  bool is_automatic = false;
  for (int blocks = 0; blocks < kMostBlocks; ++blocks) {
    std::string_view after = rest;
    const std::optional<Element> element = take_any_element(after);
    const Author author = element && is_block(*element, after) ? author_of(*element, after) : Author::kPerson;
    // A program may repeat an element, so only the text after all of them can mention it.
    if (author == Author::kPerson || (!after.starts_with('<') && contains(after, element->name) &&
                                      words_of_name(element->name).size() > 1)) {
      break;
    }
    rest = after;
    if (author != Author::kAmbiguous) after_certain = rest;
    is_automatic = is_automatic || author == Author::kAutomatic;
  }
  // Ambiguous blocks are the person's if no plain text follows them, as in a prompt that is all XML.
  const bool has_certain = after_certain.size() < trim(message).size();
  if (rest.starts_with('<') || (rest.empty() && !has_certain)) rest = after_certain;
  return {std::string(rest), is_automatic && rest.empty()};
}

}  // namespace om::wire
