// The table of all settings. A test checks that it agrees with onememory-config(5) and with the code that
// reads the settings.
#pragma once

#include <limits>
#include <span>
#include <string_view>
#include <vector>

namespace om {

struct Key {
  enum class Type { kText, kTexts, kFlag, kNumber, kCount };

  // A dotted path. One part may be "*", which stands for one of `names`, or for any name if `names` is empty.
  std::string_view path;
  Type type = Type::kText;
  bool is_private = false;  // Whether it is a privacy setting. See privacy.h.
  double least = 0;         // The range of a number.
  double most = std::numeric_limits<double>::infinity();
  std::string_view choices;  // The allowed values, separated by spaces. Empty allows any.
  std::string_view names;    // The names that "*" stands for, separated by spaces.
};

std::span<const Key> known_keys();

// Splits Key::choices or Key::names into words.
std::vector<std::string_view> words_in(std::string_view list);

}  // namespace om
