// Small things that most sources need of text and JSON.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/strings.h"
#include "common/base/time.h"
#include "common/json/value.h"
#include "common/os/platform.h"
#include "common/wire/twins.h"

namespace om::parse {

using Names = std::initializer_list<std::string_view>;

inline bool is_one_of(std::string_view text, Names names) {
  return std::ranges::find(names, text) != names.end();
}

inline bool starts_with_any(std::string_view text, Names prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

// The last part of a path.
inline std::string_view name_in(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// Appends `part`, trimmed, after a blank line. A blank part adds nothing.
void add_paragraph(std::string& text, std::string_view part);

// If `text` starts with a whole element of one of these names, takes it and the white space after it off, and
// returns what was inside. A name that is never closed is something that a person typed.
std::optional<std::string_view> take_element(std::string_view& text, Names names);
bool starts_with_element(std::string_view text, Names names);

// What is between the first `open` and the next `close`.
std::optional<std::string_view> between(std::string_view text, std::string_view open, std::string_view close);

// Without each `open`, the `close` after it, and what lies between them.
std::string without_spans(std::string_view text, std::string_view open, std::string_view close);

// "/help me", but not "/etc/hosts is wrong".
bool is_slash_command(std::string_view text);

// A small file that lies beside a transcript and tells more about it; empty if it cannot be read.
std::string read_sidecar(const Path& path);

using wire::digest_of;
using wire::is_unique_id;

// At most `bytes` and an ellipsis. It redacts before it cuts: half a secret would not be recognised later.
std::string cut_safely(std::string_view text, std::size_t bytes);

// An id for a turn that has none, or none that is unique, made from what does tell it apart.
std::string make_id(Names parts);

// The first of these members that is there and not null.
json::Value first_of(json::Value object, Names names);

// From RFC 3339 or Unix time.
std::optional<Time> time_of(json::Value value);

// A message's content is a string, or a list of blocks of which those of type "text" are words.
std::vector<std::string_view> texts_of(json::Value content);
std::string text_of(json::Value content);  // As paragraphs.
bool has_block(json::Value content, std::string_view type);

}  // namespace om::parse
