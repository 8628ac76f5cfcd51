// Tells a file's format by its content, or says what else it looks like.
#pragma once

#include <string_view>

#include "common/base/util/error.h"
#include "tools/om-parse/source.h"

namespace om::parse {

struct Verdict {
  const Source* source = nullptr;
  bool is_json = false;

  // Without a source:
  Problem problem;           // What it looks like, and what to do.
  bool is_empty = false;     // There is nothing in it yet.
  bool is_telling = false;   // It is a near miss, worth a word even if nobody named it.
  bool is_identified = false;  // It is a kind of JSON file that is known to hold no chats.
  bool is_manifest = false;  // It only lists other files.
};

// Leaves `input` where it was. Only `expected` is considered, unless it is null. A file that the user `named`
// gets the benefit of the doubt.
Verdict recognise(Input& input, std::string_view path, const Source* expected, bool named);

// Null if no source knows its tables.
const Source* recognise(const Database& database, const Source* expected);

// For members of an archive: what file managers and package managers put there.
bool is_clutter(std::string_view path);

}  // namespace om::parse
