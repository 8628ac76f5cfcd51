// Cases for redaction, with made-up secrets that exist only at run time. See sets/README.md.
#pragma once

#include <string>
#include <vector>

#include "common/store/redact/redact.h"

namespace om::test {

struct SecretCase {
  std::string kind;
  std::string form;  // Its line in the set.
  std::string text;
  std::vector<std::string> secrets;
  std::string surroundings;  // The text without them.

  // No five bytes in a row are left of any secret; or there was none, and nothing has changed.
  bool is_met_by(const Redactor& redactor) const;
};

// The same for every run.
std::vector<SecretCase> secret_cases(const std::string& set);

}  // namespace om::test
