// What the shim, which is preloaded into the tools, and the Disk in the test say to each other.
//
// For each call that would change a file, the shim connects, sends a Call and gets an Order. It closes the
// connection when it has obeyed. The Disk serves one at a time, so all threads and processes are in one
// order.
#pragma once

#include <array>

namespace om::test::shim {

constexpr const char* kSocketVariable = "OM_DISK_SOCKET";  // A name in the abstract namespace.
constexpr const char* kBootVariable = "OM_DISK_BOOT";

enum class Action { kCreate, kWrite, kTruncate, kRename, kRemove, kSync, kSyncAll };

struct Call {
  Action action;
  int boot;  // A process from before the last crash must not live on.
  int process;
  int descriptor;  // -1 for a call by name.
  std::array<char, 1024> path;
};

enum class Order : char {
  kProceed,
  kPretend,    // Do nothing, and report success.
  kRefuse,     // With ENOSPC.
  kWriteHalf,  // And report that much.
  kWriteHalfAndDie,
  kDie,
};

}  // namespace om::test::shim
