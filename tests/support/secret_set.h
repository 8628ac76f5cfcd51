// Test cases for redaction, with made-up secrets that are generated at run time. See
// tests/store/secret-sets/README.md.
#pragma once

#include <string>
#include <vector>

#include "common/store/redact/redact.h"

namespace om::test {

struct SecretCase {
  std::string kind;
  std::string form;  // The line of the set that it was generated from.
  std::string text;
  std::vector<std::string> secrets;
  std::string surroundings;  // The text without the secrets.

  // True if redaction leaves no five consecutive bytes of any secret, or if there is no secret and the text
  // is unchanged.
  bool passes_with(const Redactor& redactor) const;
};

// Returns ten variants of each line of the set. They are the same in every run.
std::vector<SecretCase> secret_cases(const std::string& set);

}  // namespace om::test
