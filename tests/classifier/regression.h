// Logistic regression over named features.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace om::training {

struct Example {
  std::string features;  // Their names, a line each.
  bool yes = false;
};

// Weights in hundredths, without those too small to matter. The same examples give the same weights.
using Column = std::map<std::string, int, std::less<>>;
Column fit(const std::vector<Example>& examples);

// In the form that Weights reads.
std::string as_table(const std::vector<Column>& columns);

}  // namespace om::training
