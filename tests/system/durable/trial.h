// Runs a writer with a fault injected at each of its steps. To cover a new writer, add a test to
// crash_test.cc.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tests/support/sandbox.h"

namespace om::test {

struct Attempt {
  bool succeeded = false;             // The writer reported success.
  std::string errors;                 // Its error messages.
  std::vector<std::string> turn_ids;  // The turns that it acknowledged individually.
  int status = 0;
};

// For a command that reports success by its exit status and prints only records.
Attempt attempt_of(const Result& result);

struct Scenario {
  // Runs the writer. Must not throw if the tool dies.
  std::function<Attempt()> write;
  // What the user runs after a failure. Defaults to `write`.
  std::function<Attempt()> rerun;
  // What runs next in any case. Defaults to om-dream.
  std::function<void()> follow;
  // Lower-case text that no file may contain at the end.
  std::string forgotten;
  // The writer only writes copies, which it need not sync again if they are already correct.
  bool only_copies = false;
  // For showing that these tests can fail; see Disk::ignore_syncs_of().
  std::string ignored_syncs;
};

// Each trial starts from the current contents of `box` and injects one fault: a kill, with or without a power
// cut, or a full disk. It then checks that:
//
//   - every acknowledged turn is stored, and a full disk was reported as such;
//   - if the writer did not report success, a rerun succeeds, after which the power is cut again;
//   - after `follow`, the Snapshot equals that of an undisturbed run, and the store verifies.
//
// Returns a description of the first few failed trials, or "" if all passed.
std::string failures_of(Sandbox& box, const Scenario& scenario);

}  // namespace om::test
