// Reads a whole store and lists its damaged files and lines. om-status(1) describes the JSON.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "common/base/json/writer.h"
#include "common/base/util/error.h"
#include "common/store/files/store.h"

namespace om::verify {

struct Flaw {
  std::string_view subject;  // "damaged", "newer", "unreadable" or "torn".
  Problem problem;
};

struct Result {
  std::uint64_t files = 0;
  std::uint64_t records = 0;   // The valid records in hippocampus/, journal/ and cortex/.
  std::vector<Flaw> problems;  // Something is lost or unused until someone acts.
  std::vector<Flaw> notes;     // Repaired automatically, or harmless.
};

// Writes nothing and takes no lock, so other tools can keep writing. Only the first few flaws of each file
// are listed. Throws SystemError only if the store's own folder cannot be listed.
Result verify(const Store& store);

void write_json(json::Writer& out, const Result& result);

}  // namespace om::verify
