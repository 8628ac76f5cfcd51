#include "common/rules/weights.h"

#include <algorithm>
#include <bit>

#include "common/base/hash.h"
#include "common/base/strings.h"

namespace om {
namespace {

std::string_view take_until(std::string_view& text, char end) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

}  // namespace

Weights::Weights(std::string_view table)
    : rows_(std::bit_ceil(2 * static_cast<std::size_t>(std::ranges::count(table, '\n') + 1))) {
  while (!table.empty()) {
    std::string_view line = take_until(table, '\n');
    if (line.starts_with('#')) continue;
    Row row{hash(take_until(line, '\t'))};
    for (std::int16_t& weight : row.weights)
      weight = parse_integer<std::int16_t>(take_until(line, '\t')).value_or(0);
    rows_[place_of(row.feature)] = row;
  }
}

std::size_t Weights::place_of(std::uint64_t feature) const {
  const std::size_t mask = rows_.size() - 1;
  std::size_t place = feature & mask;
  while (rows_[place].feature != 0 && rows_[place].feature != feature) place = (place + 1) & mask;
  return place;
}

Scores Weights::sum(std::string_view features) const {
  // The table is larger than the cache, so all its rows are sent for before any is read.
  std::vector<std::uint64_t> hashes;
  hashes.reserve(features.size() / 8);
  while (!features.empty()) {
    hashes.push_back(hash(take_until(features, '\n')));
    __builtin_prefetch(&rows_[hashes.back() & (rows_.size() - 1)]);
  }
  Scores scores{};
  for (const std::uint64_t feature : hashes) {
    const Row& row = rows_[place_of(feature)];
    for (std::size_t column = 0; column < scores.size(); ++column) scores[column] += row.weights[column];
  }
  return scores;
}

}  // namespace om
