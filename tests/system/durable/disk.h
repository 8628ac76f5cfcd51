// A simulated disk that fails on demand, for testing the real executables.
//
// The tools work on real files in a sandbox, and the shim reports each change to the Disk. The Disk tracks
// what would survive a power cut: each file's bytes and each folder's names as of its last sync. Syncing a
// file does not save its name.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "tests/support/sandbox.h"
#include "tests/system/durable/shim.h"
#include "tests/system/durable/tree.h"

namespace om::test {

struct Step {
  shim::Action action;
  std::string path;

  bool is_sync() const { return action == shim::Action::kSync || action == shim::Action::kSyncAll; }
  bool needs_room() const { return action != shim::Action::kRemove && action != shim::Action::kTruncate; }
};

enum class Fault {
  kKill,      // Kill the process before the step, and any other process at its next step.
  kTear,      // The same, but halfway through a write.
  kFull,      // From this step on, every step that needs space fails.
  kFullOnce,  // Only this step fails for lack of space.
};

// How much of the unsynced state a power cut loses.
enum class Loss {
  kAll,
  kData,  // Names are kept, so a renamed file may be empty.
  kSome,  // Random for each file and folder. New bytes may also be truncated or end in zeros.
};

// While a Disk exists, it intercepts every tool that `box` starts.
class Disk {
 public:
  explicit Disk(Sandbox& box);
  ~Disk();

  // Replaces the sandbox's contents with `tree`, and treats all of it as synced.
  void start_from(const Tree& tree);
  // Clears any fault, makes leftover processes die at their next step, and restarts the step count. Unsynced
  // data stays unsynced.
  void reboot();
  void cut_power(Loss loss, unsigned seed = 0);

  void fail(Fault fault, std::size_t step);
  // Returns the steps since the last reboot.
  std::vector<Step> steps() const;

  // Ignores syncs of paths that end in `ending`, as if the tool had omitted the call.
  void ignore_syncs_of(std::string ending);

 private:
  struct Inode {
    File pin;  // Prevents reuse of the inode number, and keeps a deleted file readable.
    std::string bytes;
    std::map<std::string, ino_t> names;
  };

  void serve();
  shim::Reply answer(const shim::Call& call);
  shim::Reply inject_fault(const Step& step, bool is_first);
  ino_t pin(const Path& path);
  std::map<std::string, ino_t> names_in(const Path& folder);
  void sync(const Path& path, bool all_below);
  void add_surviving_files(ino_t folder, const std::string& prefix, Loss loss, Tree& tree);
  std::string surviving_bytes(const std::string& synced, const std::string& written);

  Sandbox& box_;
  File listener_;
  mutable std::mutex mutex_;
  int boot_ = 0;
  std::map<ino_t, Inode> inodes_;
  std::vector<Step> steps_;
  std::optional<Fault> fault_;
  std::size_t failing_step_ = 0;
  std::optional<std::string> ignored_;
  std::minstd_rand random_;
  std::thread server_;
};

}  // namespace om::test
