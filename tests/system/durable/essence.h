// What must be the same in a home folder, however often the work on it was interrupted.
#pragma once

#include <set>
#include <string>

#include "common/base/util/time.h"
#include "tests/support/sandbox.h"

namespace om::test {

// Each entry is "name mode: contents", of a file or of one of its records.
using Essence = std::multiset<std::string>;

// Of all the files, and of what om-grep lists. Left out are caches, logs and the lines that were set aside as
// torn. The device's id is masked, as is any time from the day of `began` on. The journal and the dreamlog
// count as sets; a turn that is there twice shows twice.
Essence essence_of(const Sandbox& box, Time began);

// A line for each entry that only one of them has.
std::string differences(const Essence& expected, const Essence& found);

}  // namespace om::test
