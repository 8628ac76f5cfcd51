// The protocol between the shim, which is preloaded into the tools, and the Disk in the test.
//
// For each call that would change a file, the shim connects, sends a Call, receives a Reply, acts on it and
// closes the connection. The Disk serves one connection at a time, which puts the calls of all threads and
// processes in a single order.
#pragma once

#include <array>

namespace om::test::shim {

constexpr const char* kSocketVariable = "OM_DISK_SOCKET";  // A name in the abstract namespace.
constexpr const char* kBootVariable = "OM_DISK_BOOT";

enum class Action { kCreate, kWrite, kTruncate, kRename, kRemove, kSync, kSyncAll };

struct Call {
  Action action;
  int boot;  // Lets the Disk kill processes that started before the last crash.
  int process;
  int descriptor;  // -1 for a call that takes a path.
  std::array<char, 1024> path;
};

enum class Reply : char {
  kProceed,
  kPretend,    // Do nothing, and report success.
  kRefuse,     // Fail with ENOSPC.
  kWriteHalf,  // Write half, and return that count.
  kWriteHalfAndDie,
  kDie,
};

}  // namespace om::test::shim
