#include "common/store/config/nearest.h"

#include <algorithm>
#include <numeric>

#include "common/base/util/strings.h"

namespace om {
namespace {

std::string normalised_name(std::string_view word) {
  std::string letters = to_lower(word.substr(0, 100));
  std::erase_if(letters, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return letters;
}

// Counts insertions, deletions, substitutions and swaps of adjacent letters.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> above(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

// Whether `letters` spells the last whole words of `name`. True for "projects" in "exclude_projects", but not
// for "file" in "profile".
bool ends_in_words(std::string_view name, std::string_view letters) {
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (!is_alnum(name[at]) && normalised_name(name.substr(at + 1)) == letters) return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> nearest(std::string_view given, const std::vector<std::string_view>& candidates) {
  const std::string typed = normalised_name(given);
  std::optional<std::string> best;
  std::size_t fewest = std::string::npos;
  for (const std::string_view candidate : candidates) {
    const std::string meant = normalised_name(candidate);
    const std::size_t distance = edit_distance(typed, meant);
    const bool is_part =
        std::min(typed.size(), meant.size()) >= 3 &&
        (meant.starts_with(typed) || ends_in_words(candidate, typed) || typed.starts_with(meant));
    if (distance < fewest && (is_part || distance <= std::max(typed.size(), meant.size()) / 3)) {
      fewest = distance;
      best = candidate;
    }
  }
  return best;
}

bool is_typo_for(std::string_view given, std::string_view meant) {
  const auto digits = [](std::string name) {
    std::erase_if(name, [](char c) { return !is_digit(c); });
    return name;
  };
  const std::string a = normalised_name(given);
  const std::string b = normalised_name(meant);
  const std::size_t longer = std::max(a.size(), b.size());
  return longer >= 4 && digits(a) == digits(b) && edit_distance(a, b) <= (longer >= 12 ? 2U : 1U);
}

std::string suggestion(std::string_view given, const std::vector<std::string_view>& candidates) {
  const auto near = nearest(given, candidates);
  return near ? "did you mean \"" + *near + "\"?" : "use one of: " + join(candidates, ", ");
}

}  // namespace om
