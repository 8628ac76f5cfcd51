// Puts a writer through a fault at each of its steps. To add a writer, add a test to crash_test.cc.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tests/support/sandbox.h"

namespace om::test {

struct Attempt {
  bool succeeded = false;             // It told its user that all is done.
  std::string complaints;             // What it said was wrong.
  std::vector<std::string> turn_ids;  // Those that it acknowledged one by one.
  int status = 0;
};

// Of a command that succeeds by its status, and prints nothing but records.
Attempt attempt_of(const Result& result);

struct Scenario {
  // It must not throw if the tool dies.
  std::function<Attempt()> write;
  // What the user does if that did not succeed, where it is not the same again.
  std::function<Attempt()> rerun;
  // What would happen next in any case, where it is not a dream.
  std::function<void()> follow;
  // It is in no file at the end.
  std::string forgotten;
  // It writes copies, which it need not sync if it finds them right.
  bool only_copies = false;
  // To show that the proof can fail: see Disk::ignore_syncs_of().
  std::string ignored_syncs;
};

// Each trial starts from what `box` holds now. The writer meets one fault: it is killed, with or without a
// power cut, or the disk is full. Then:
//
//   - every turn that it acknowledged must be there, and a full disk must have been named;
//   - unless it claimed success, it is run again, which must succeed, and the power is cut once more;
//   - after what follows, the home folder must have the essence of an undisturbed one, and the store must
//   verify.
//
// Returns the first few trials that failed, in words; or nothing.
std::string failures_of(Sandbox& box, const Scenario& scenario);

}  // namespace om::test
