// A disk that fails on demand, under the real executables.
//
// The tools work on real files in a sandbox. Through the shim the Disk sees each step that they take, and
// keeps beside the files what a power cut would leave: of a file the bytes that it had when it was last
// synced, and of a folder the names that it had when it was last synced. Syncing a file does not save its
// name.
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
  kKill,      // Before the step. Any other process dies at its next.
  kTear,      // The same, halfway through a write.
  kFull,      // From this step on, nothing that needs room succeeds.
  kFullOnce,  // Room is found again at once.
};

// Of what was not synced.
enum class Loss {
  kAll,
  kData,  // Names are kept, so a renamed file may be empty.
  kSome,  // By chance for each file and folder. New bytes are also cut short, or end in zeros.
};

// While it lives, it is under every tool that `box` starts.
class Disk {
 public:
  explicit Disk(Sandbox& box);
  ~Disk();

  // Makes the sandbox hold `tree`, all of it safe.
  void start_from(const Tree& tree);
  // Ends any fault and any process that is left, and counts steps from 0 again. What is not synced stays so.
  void reboot();
  void cut_power(Loss loss, unsigned seed = 0);

  void fail(Fault fault, std::size_t step);
  // Since the last reboot.
  std::vector<Step> steps() const;

  // From now on, syncs of a path that ends so do nothing: as if the call were missing from the tool.
  void ignore_syncs_of(std::string ending);

 private:
  struct Inode {
    File pin;  // Keeps the number from being used again, and the file readable when its name is gone.
    std::string bytes;
    std::map<std::string, ino_t> names;
  };

  void serve();
  shim::Order answer(const shim::Call& call);
  shim::Order strike(const Step& step, bool is_first);
  ino_t pin(const Path& path);
  std::map<std::string, ino_t> names_in(const Path& folder);
  void sync(const Path& path, bool all_below);
  void add_remains(ino_t folder, const std::string& prefix, Loss loss, Tree& tree);
  std::string remains_of(const std::string& synced, const std::string& written);

  Sandbox& box_;
  File listener_;
  mutable std::mutex mutex_;
  int boot_ = 0;
  std::map<ino_t, Inode> inodes_;
  std::vector<Step> steps_;
  std::optional<Fault> fault_;
  std::size_t failing_step_ = 0;
  std::optional<std::string> ignored_;
  std::minstd_rand chance_;
  std::thread server_;
};

}  // namespace om::test
