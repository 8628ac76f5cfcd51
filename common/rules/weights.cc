#include "common/rules/weights.h"

#include <algorithm>
#include <bit>

#include "common/base/strings.h"
#include "common/rules/features.h"

namespace om {
namespace {

std::string_view take_until(std::string_view& text, char end) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

}  // namespace

Weights::Weights(std::string_view table)
    : slots_(std::bit_ceil(2 * static_cast<std::size_t>(std::ranges::count(table, '\n') + 1))) {
  rows_.reserve(slots_.size() / 2);
  while (!table.empty()) {
    std::string_view line = take_until(table, '\n');
    if (line.starts_with('#')) continue;
    const std::uint64_t feature = Features::hash_of(take_until(line, '\t'));
    slots_[place_of(feature)] = {static_cast<std::uint32_t>(feature >> 32),
                                 static_cast<std::uint32_t>(rows_.size())};
    for (std::int16_t& weight : rows_.emplace_back())
      weight = parse_integer<std::int16_t>(take_until(line, '\t')).value_or(0);
  }
}

std::size_t Weights::place_of(std::uint64_t feature) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t place = feature & mask;
  while (slots_[place].row != 0 && slots_[place].check != feature >> 32) place = (place + 1) & mask;
  return place;
}

Scores Weights::sum(std::span<const std::uint64_t> features) const {
  for (const std::uint64_t feature : features) __builtin_prefetch(&slots_[feature & (slots_.size() - 1)]);
  Scores scores{};
  for (const std::uint64_t feature : features) {
    const Row& row = rows_[slots_[place_of(feature)].row];
#pragma GCC unroll 16  // So the sums stay in registers.
    for (std::size_t column = 0; column < scores.size(); ++column) scores[column] += row[column];
  }
  return scores;
}

}  // namespace om
