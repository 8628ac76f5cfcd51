// Finds what is misspelt, misplaced or of the wrong value in the settings.
#pragma once

#include <string>
#include <vector>

#include "common/base/util/error.h"
#include "common/store/config/config.h"

namespace om {

struct UnknownKey : Problem {
  std::string meant;  // The dotted path of the key that it is nearest to, if it is near one.
  std::string path;   // Its own, and what it holds. A variable has neither.
  json::Value value;
};

// Keys and ONEMEMORY_ variables that no tool reads, each with the nearest that one does. A key that starts
// with "_", "$" or "//" is a comment.
std::vector<UnknownKey> unknown_keys(const Config& config);

// Values that their key does not take, in the file or in a variable. None is quoted: it may be a secret.
std::vector<Problem> wrong_values(const Config& config);

}  // namespace om
