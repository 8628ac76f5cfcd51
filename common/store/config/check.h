// Checks the settings for unknown keys and invalid values.
#pragma once

#include <string>
#include <vector>

#include "common/base/util/error.h"
#include "common/store/config/config.h"

namespace om {

struct UnknownKey : Problem {
  std::string meant;  // The dotted path of the most similar known key, if there is one.
  std::string path;   // This key's dotted path. It and `value` are empty for a variable.
  json::Value value;
};

// Returns the keys and ONEMEMORY_ variables that no tool reads. Keys that start with "_", "$" or "//" are
// comments, and are ignored.
std::vector<UnknownKey> unknown_keys(const Config& config);

// Returns a Problem for each invalid value in the file or in a variable. Values are never quoted, because
// they may be secret.
std::vector<Problem> wrong_values(const Config& config);

}  // namespace om
