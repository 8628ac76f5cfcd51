// A queue on disk for the turns that are printed to stdout.
//
// A pipe does not acknowledge anything: its reader may die while turns are still in the pipe, or read but not
// yet stored. So each turn is written to disk first, printed from there, and deleted only when the reader is
// still alive some minutes later. After an unclean exit the next run prints the remaining turns again. That
// is harmless, because a turn that is sent twice is stored once. If the reader stalls, turns accumulate on
// disk up to a limit, and not in memory.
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

// Several proxies may share a folder. Each locks its own files, and takes over only unlocked ones.
class Spool {
 public:
  // Starts the printing thread. `descriptor` must stay open.
  Spool(Path folder, std::uint64_t limit, int descriptor, Diagnostics& diagnostics);
  // Prints the remaining turns if the reader accepts them. If it has read them all and is still alive, the
  // files are deleted.
  ~Spool();

  // Adds complete lines, which are on disk on return. Never waits for the reader. Errors are reported, not
  // thrown.
  void add(std::string_view lines);

 private:
  using Clock = std::chrono::steady_clock;

  struct Segment {
    Path path;  // Empty if the disk write failed. The turns are then in `unsaved`.
    std::optional<Lock> lock;
    std::string unsaved;
    std::uint64_t size = 0;
    std::uint64_t printed = 0;
    Clock::time_point open_until;            // After this time, new turns go into a new segment.
    std::optional<Clock::time_point> taken;  // When the reader was first seen to have read all of it.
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
