// AdaGrad with dropout: each pass hides a share of the features, so that no verdict rests on one word.
#include "tests/classifier/regression.h"

#include <cmath>
#include <random>
#include <unordered_map>

#include "common/base/strings.h"

namespace om::training {
namespace {

constexpr int kPasses = 40;
constexpr double kRate = 0.07;
constexpr unsigned kShownPercent = 60;
constexpr double kShrinkage = 0.002;
constexpr int kFewestUses = 2;
constexpr int kSmallestWeight = 10;

struct Weight {
  int uses = 0;
  double value = 0;
  double squared_slopes = 0.1;
};

void learn_from(const std::vector<Weight*>& features, bool yes, std::mt19937& random) {
  std::vector<Weight*> shown;
  double sum = 0;
  for (Weight* weight : features) {
    if (weight->uses < kFewestUses || random() % 100 >= kShownPercent) continue;
    shown.push_back(weight);
    sum += weight->value;
  }
  const double error = 1 / (1 + std::exp(-sum * 100 / kShownPercent)) - (yes ? 1 : 0);
  for (Weight* weight : shown) {
    const double slope = error + kShrinkage * weight->value;
    weight->squared_slopes += slope * slope;
    weight->value -= kRate * slope / std::sqrt(weight->squared_slopes);
  }
}

}  // namespace

Column fit(const std::vector<Example>& examples) {
  std::unordered_map<std::string_view, Weight> weights;
  std::vector<std::vector<Weight*>> rows;
  for (const Example& example : examples) {
    std::vector<Weight*>& row = rows.emplace_back();
    for (const std::string_view feature : split(example.features, '\n')) {
      if (feature.empty()) continue;
      row.push_back(&weights[feature]);
      ++row.back()->uses;
    }
  }

  // The standard fixes this generator's numbers, but not those of std::shuffle or of a distribution.
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the weights must be reproducible.
  for (std::size_t step = 0; step < kPasses * rows.size(); ++step) {
    const std::size_t at = random() % rows.size();
    learn_from(rows[at], examples[at].yes, random);
  }

  Column column;
  for (const auto& [feature, weight] : weights) {
    const auto hundredths = static_cast<int>(std::lround(100 * weight.value));
    if (std::abs(hundredths) >= kSmallestWeight) column.emplace(feature, hundredths);
  }
  return column;
}

std::string as_table(const std::vector<Column>& columns) {
  std::map<std::string_view, std::vector<std::string>> rows;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    for (const auto& [feature, weight] : columns[at]) {
      rows[feature].resize(at, "0");
      rows[feature].push_back(std::to_string(weight));
    }
  }
  std::string table;
  for (const auto& [feature, weights] : rows) table.append(feature).append("\t" + join(weights, "\t") + "\n");
  return table;
}

}  // namespace om::training
