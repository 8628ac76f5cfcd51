// Turns on their way to stdout.
//
// A pipe gives no receipt: its reader may die with turns still in the pipe, or read but not stored. So every
// turn goes to disk first, is printed from there, and stays until the reader has outlived it by some minutes.
// What an unclean end leaves behind, the next run prints again, which costs nothing, as a turn that is sent
// twice is stored once. A reader that stalls costs disk, up to a bound, and never memory.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "common/base/os/lock.h"
#include "common/base/util/diagnostics.h"
#include "tools/om-capture/record/outlet.h"

namespace om::capture {

// Several proxies may share a folder: each locks its own files, and adopts only those that no one has locked.
class Spool {
 public:
  // Starts the thread that prints. `descriptor` must stay open.
  Spool(Path folder, std::uint64_t limit, int descriptor, Diagnostics& diagnostics);
  // Prints what is left if the reader takes it. If the reader has then taken all and is still there, the end
  // is clean and the files go.
  ~Spool();

  // Whole lines, on disk on return. Never waits for the reader. Faults are reported, not thrown.
  void add(std::string_view lines);

 private:
  using Clock = std::chrono::steady_clock;

  struct Segment {
    Path path;  // Empty for turns that the disk refused, which wait in `unsaved`.
    std::optional<Lock> lock;
    std::string unsaved;
    std::uint64_t size = 0;
    std::uint64_t printed = 0;
    Clock::time_point open_until;            // When it stops growing.
    std::optional<Clock::time_point> taken;  // When the reader was first seen to have all of it.
  };

  void adopt_leftovers();
  bool make_room(std::uint64_t bytes);
  void save(std::string_view lines);
  void keep_in_memory(std::string_view lines);
  std::list<Segment>::iterator discard(std::list<Segment>::iterator segment);
  void print();
  bool print_some(Segment& segment, std::unique_lock<std::mutex>& lock);
  void expire();

  Path folder_;
  std::uint64_t limit_;
  Outlet outlet_;
  Diagnostics& diagnostics_;
  std::uint64_t files_made_ = 0;
  Clock::time_point quiet_until_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Segment> segments_;  // Oldest first.
  bool stopping_ = false;
  std::thread printer_;
};

}  // namespace om::capture
