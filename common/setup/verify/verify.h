// Reads a whole store, and tells what in it cannot be read. om-status(1) describes the JSON.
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

struct Verdict {
  std::uint64_t files = 0;
  std::uint64_t records = 0;   // The sound ones of hippocampus/, journal/ and cortex/.
  std::vector<Flaw> problems;  // Something is lost or unused until someone acts.
  std::vector<Flaw> notes;     // It mends itself, or costs nothing.
};

// Writes nothing and takes no lock, so others may go on writing. Of one file's flaws only the first few are
// listed. Throws SystemError only if the store's own folder cannot be listed.
Verdict verify(const Store& store);

void write_json(json::Writer& out, const Verdict& verdict);

}  // namespace om::verify
