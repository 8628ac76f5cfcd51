#include "common/base/util/strings.h"

#include <cmath>
#include <cstdlib>

namespace om {

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = to_lower(c);
  return lower;
}

std::string squeeze(std::string_view text) {
  std::string result(trim(text));
  char* end = result.data();
  bool after_space = false;
  // Branch-free, because the positions of spaces are unpredictable.
  for (const char c : result) {
    const bool space = is_space(c);
    *end = space ? ' ' : c;
    end += static_cast<int>(!space) | static_cast<int>(!after_space);
    after_space = space;
  }
  result.resize(static_cast<std::size_t>(end - result.data()));
  return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  std::string text = std::to_string(count) + ' ';
  if (count != 1 && !many.empty()) return text.append(many);
  return text.append(one).append(count == 1 ? "" : "s");
}

// Apple's library has no from_chars for doubles. No tool sets a locale, so strtod expects a decimal point.
std::optional<double> parse_double(std::string_view text) {
  const std::string copy(text);
  char* end = nullptr;
  const double value = std::strtod(copy.c_str(), &end);
  if (copy.empty() || end != copy.c_str() + copy.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace om
