// A sandbox with a copy of the store that the first release wrote.
#pragma once

#include <set>

#include "common/base/util/diagnostics.h"
#include "common/setup/verify/verify.h"
#include "tests/support/user.h"

namespace om::test {

inline Path format_1() { return source_directory() / "tests/system/durable/format-1"; }

template <typename Box = User>
struct WithReleasedStore : Box {
  WithReleasedStore() { this->copy(format_1() / "store", ".onememory"); }

  // Returns the first file in the store whose name has that prefix and suffix.
  Path file_like(std::string_view start, std::string_view end = "") const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(this->store())) {
      const std::string name = entry.path().lexically_relative(this->store());
      if (entry.is_regular_file() && name.starts_with(start) && name.ends_with(end)) names.insert(name);
    }
    if (names.empty()) throw Error("the store has no " + std::string(start) + '*' + std::string(end));
    return this->store() / *names.begin();
  }
};

// Verifies the store and returns its problems and notes, one on each line, as "subject file:line: cause".
inline std::string problems_in(const Path& store) {
  const verify::Result verdict = verify::verify(Store(store));
  std::string lines;
  for (const auto* flaws : {&verdict.problems, &verdict.notes}) {
    for (const auto& [subject, problem] : *flaws)
      lines.append(subject).append(" " + describe(Problem{problem.file, problem.line, problem.cause}) + '\n');
  }
  return lines;
}

}  // namespace om::test
