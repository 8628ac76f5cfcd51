#include "common/base/http/headers.h"

#include <algorithm>

#include "common/base/util/strings.h"

namespace om {

bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return to_lower(x) == to_lower(y); });
}

void Headers::add(std::string_view name, std::string_view value) {
  list_.push_back({std::string(name), std::string(value)});
}

void Headers::remove(std::string_view name) {
  std::erase_if(list_, [&](const Header& header) { return equals_ignoring_case(header.name, name); });
}

bool Headers::has(std::string_view name) const {
  return std::ranges::any_of(list_,
                             [&](const Header& header) { return equals_ignoring_case(header.name, name); });
}

std::string_view Headers::get(std::string_view name) const {
  for (const Header& header : list_) {
    if (equals_ignoring_case(header.name, name)) return header.value;
  }
  return "";
}

std::vector<std::string> Headers::tokens(std::string_view name) const {
  std::vector<std::string> found;
  for (const Header& header : list_) {
    if (!equals_ignoring_case(header.name, name)) continue;
    for (const std::string_view item : split(header.value, ',')) {
      if (!trim(item).empty()) found.push_back(to_lower(trim(item)));
    }
  }
  return found;
}

bool Headers::has_token(std::string_view name, std::string_view token) const {
  return std::ranges::count(tokens(name), token) != 0;
}

}  // namespace om
