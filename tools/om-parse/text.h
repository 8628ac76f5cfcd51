// Text and JSON helpers that most sources use.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/json/value.h"
#include "common/base/os/platform.h"
#include "common/base/util/strings.h"
#include "common/base/util/time.h"
#include "common/wire/aliases.h"
#include "common/wire/markup.h"
#include "common/wire/reply.h"

namespace om::parse {

using wire::add_paragraph, wire::has_block;
using wire::between, wire::starts_with_element, wire::take_element, wire::without_spans;
using wire::digest_of, wire::is_unique_id;
using wire::is_one_of, wire::Names, wire::starts_with_any;
using wire::text_after, wire::text_before;

inline bool contains_any(std::string_view text, Names parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

// Returns the last part of a path.
inline std::string_view name_in(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// True for "/help me", but not for "/etc/hosts is wrong".
bool is_slash_command(std::string_view text);

// Returns a command's arguments, trimmed, if they are several words. Returns "" for a single value such as a
// version or a model's name, which says nothing without its command.
std::string_view if_prose(std::string_view arguments);
// The same for the arguments in "/review look at the error paths".
std::string_view command_arguments(std::string_view command);

// Reads a small file of metadata that belongs to a transcript. Returns "" if it cannot be read.
std::string read_sidecar(const Path& path);

// Shortens `text` to `bytes` and an ellipsis. It redacts first, because half a secret is not recognisable.
std::string cut_safely(std::string_view text, std::size_t bytes);

// Makes an id for a turn that has no unique one, by hashing the values that identify it.
std::string make_id(Names parts);

// Returns the first of these members that is present and not null.
json::Value first_of(json::Value object, Names names);

// Accepts RFC 3339 or Unix time.
std::optional<Time> time_of(json::Value value);

// Returns the texts in a message's content, which is a string or a list of blocks. Only blocks of type "text"
// count.
std::vector<std::string_view> texts_of(json::Value content);
std::string text_of(json::Value content);  // The same, joined by blank lines.

}  // namespace om::parse
