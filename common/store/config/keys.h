// The table of settings, and the check of a config against it. onememory-config(5) lists the same keys, and a
// test keeps the table, the manual and the code that reads them in step.
#pragma once

#include <limits>
#include <span>
#include <string_view>
#include <vector>

namespace om {

struct Key {
  enum class Type { kText, kTexts, kFlag, kNumber, kCount };

  // Dotted. One part may be "*": any of `names`, or any name at all if there are none.
  std::string_view path;
  Type type = Type::kText;
  bool is_private = false;  // It keeps something out of the store, or apart in it. See privacy.h.
  double least = 0;         // Of a number.
  double most = std::numeric_limits<double>::infinity();
  std::string_view choices;  // The texts that it may be, parted by blanks. Empty for any.
  std::string_view names;    // Likewise.
};

std::span<const Key> known_keys();

// The words of Key::choices or Key::names.
std::vector<std::string_view> words_in(std::string_view list);

}  // namespace om
