// Logistic regression over named features.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/rules/weights.h"

namespace om::training {

struct Example {
  Features features;
  bool yes = false;
};

// Weights in hundredths, without those too small to matter. The same examples give the same weights.
using Column = std::map<std::string, int, std::less<>>;
Column fit(const std::vector<Example>& examples);

// In the form that Weights reads.
std::string as_table(const std::vector<Column>& columns);

}  // namespace om::training
