// Recognises a file's format by its content, or describes what the file seems to be.
#pragma once

#include <string_view>

#include "common/base/util/error.h"
#include "tools/om-parse/source.h"

namespace om::parse {

struct Recognition {
  const Source* source = nullptr;
  bool is_json = false;

  // These are set if no source was found.
  Problem problem;             // What it looks like, and what to do.
  bool is_empty = false;       // There is nothing in it yet.
  bool is_near_miss = false;   // It is almost a known format, so it is reported even if it was not named.
  bool is_identified = false;  // It is a kind of JSON file that is known to hold no chats.
  bool is_manifest = false;    // It only lists other files.
};

// Leaves `input` where it was. Only `expected` is considered, unless it is null. For a file that the user
// `named`, a weaker resemblance is enough.
Recognition recognise(Input& input, std::string_view path, const Source* expected, bool named);

// Returns null if no source knows its tables.
const Source* recognise(const Database& database, std::string_view path, const Source* expected);

// Whether a member of an archive was put there by a file manager or a package manager.
bool is_clutter(std::string_view path);

}  // namespace om::parse
