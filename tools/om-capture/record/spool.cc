#include "tools/om-capture/record/spool.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "common/base/os/files.h"
#include "common/base/util/limits.h"
#include "common/base/util/time.h"
#include "common/store/files/append.h"
#include "common/store/files/damage.h"

namespace om::capture {
namespace {

constexpr std::chrono::minutes kSegmentLife{1};
constexpr std::chrono::minutes kRetention{10};
constexpr std::uint64_t kSegmentsAtLimit = 32;
constexpr std::size_t kMaxUnsavedBytes = 16 * kMiB;
constexpr std::size_t kPrintedAtOnce = 64 * kKiB;

// Excludes an incomplete last line left by a crash, which would run into the next line printed.
std::uint64_t size_of_whole_lines(const File& file) {
  for (std::uint64_t end = file.stamp().size; end > 0;) {
    const std::uint64_t start = end - std::min<std::uint64_t>(end, kPrintedAtOnce);
    const std::size_t newline = file.read_at(start, end - start).rfind('\n');
    if (newline != std::string::npos) return start + newline + 1;
    end = start;
  }
  return 0;
}

}  // namespace

Spool::Spool(Path folder, std::uint64_t limit, int descriptor, Diagnostics& diagnostics)
    : folder_(std::move(folder)), limit_(limit), outlet_(descriptor), diagnostics_(diagnostics) {
  adopt_leftovers();
  printer_ = std::thread([this] { print(); });
}

Spool::~Spool() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  outlet_.hurry();
  changed_.notify_one();
  printer_.join();
  const bool all_printed =
      std::ranges::all_of(segments_, [](const Segment& each) { return each.printed == each.size; });
  if (segments_.empty() || !all_printed || !outlet_.await_delivery()) return;
  while (!segments_.empty()) discard(segments_.begin());
}

void Spool::adopt_leftovers() {
  make_directories(folder_);
  for (const std::string& name : list_directory(folder_)) {
    if (!name.ends_with(".ndjson")) continue;
    std::optional<Lock> lock = Lock::try_acquire(folder_ / name);
    if (!lock) continue;
    File file = File::open_to_read(folder_ / name);
    if (has_newer_format(file.read_at(0, 16))) {
      diagnostics_.warning(newer_format_in(file.path()));
      continue;
    }
    try {
      file.sync();  // The previous process may have been killed before it synced.
    } catch (const SystemError& error) {
      diagnostics_.warning(error.problem());
    }
    segments_.push_back({.path = file.path(), .lock = std::move(lock), .size = size_of_whole_lines(file)});
  }
}

void Spool::add(std::string_view lines) {
  std::unique_lock lock(mutex_);
  const auto complain = [&](const Problem& problem) {
    if (Clock::now() < quiet_until_) return;
    quiet_until_ = Clock::now() + std::chrono::minutes(1);
    lock.unlock();
    diagnostics_.error(problem);
    lock.lock();
  };
  try {
    if (make_room(lines.size())) {
      save(lines);
    } else {
      complain(
          {.file = folder_,
           .cause = fmt::format("the spool is full at {} MiB and new turns are lost: nothing reads stdout",
                                limit_ / kMiB),
           .remedy = "restart `om-capture | om-score`, which stores what the spool holds"});
    }
  } catch (const Error& error) {
    // Report the error before printing, so that no one assumes that a printed turn is on disk.
    Problem problem = error.problem();
    problem.cause += "; turns are printed without being spooled";
    complain(problem);
    keep_in_memory(lines);
  }
  lock.unlock();
  changed_.notify_one();
}

// Deletes printed segments until `bytes` fit. Returns false if only unprinted ones are left.
bool Spool::make_room(std::uint64_t bytes) {
  std::uint64_t held = 0;
  for (const Segment& segment : segments_) held += segment.size;
  while (held > 0 && held + bytes > limit_) {
    if (segments_.front().printed < segments_.front().size) return false;
    held -= segments_.front().size;
    discard(segments_.begin());
  }
  return true;
}

void Spool::save(std::string_view lines) {
  const auto can_grow = [this](const Segment& last) {
    // While nothing is being read, starting a new file each minute would only use up descriptors.
    const bool is_waiting = last.printed < last.size && last.open_until != Clock::time_point();
    return !last.path.empty() && last.size < limit_ / kSegmentsAtLimit &&
           (Clock::now() < last.open_until || is_waiting);
  };
  if (segments_.empty() || !can_grow(segments_.back())) {
    const Path path = folder_ / fmt::format("{}-{}-{:06}.ndjson", now().time_since_epoch().count(),
                                            ::getpid(), ++files_made_);
    segments_.push_back(
        {.path = path, .lock = Lock::acquire(path), .open_until = Clock::now() + kSegmentLife});
  }
  Segment& last = segments_.back();
  append_lines(last.path, lines);
  last.size += lines.size();
  last.taken.reset();
}

void Spool::keep_in_memory(std::string_view lines) {
  std::size_t unsaved = 0;
  for (const Segment& segment : segments_) unsaved += segment.unsaved.size();
  if (unsaved < kMaxUnsavedBytes) segments_.push_back({.unsaved = std::string(lines), .size = lines.size()});
}

std::list<Spool::Segment>::iterator Spool::discard(std::list<Segment>::iterator segment) {
  // If the file cannot be removed, the next run prints it again, which is harmless.
  std::error_code ignored;
  std::filesystem::remove(segment->path, ignored);
  return segments_.erase(segment);
}

void Spool::print() {
  std::unique_lock lock(mutex_);
  try {
    while (true) {
      const auto next =
          std::ranges::find_if(segments_, [](const Segment& each) { return each.printed < each.size; });
      if (next != segments_.end()) {
        if (!print_some(*next, lock)) return;
      } else if (stopping_) {
        return;
      } else {
        expire();
        changed_.wait_for(lock, kSegmentLife);
      }
    }
  } catch (const Error& error) {
    if (lock) lock.unlock();
    diagnostics_.error(
        {.cause = error.what() + std::string("; chats are still relayed, and their turns wait in the spool"),
         .remedy = "restart `om-capture | om-score` to store them"});
  }
}

// Only fully printed segments are discarded, so `segment` stays valid while the lock is released.
bool Spool::print_some(Segment& segment, std::unique_lock<std::mutex>& lock) {
  const std::size_t wanted = std::min<std::uint64_t>(segment.size - segment.printed, kPrintedAtOnce);
  std::string bytes;
  if (segment.path.empty()) {
    bytes = segment.unsaved.substr(segment.printed, wanted);
  } else if (const auto file = File::open_if_exists(segment.path)) {
    bytes = file->read_at(segment.printed, wanted);
  }
  lock.unlock();
  const bool written = outlet_.write(bytes);
  lock.lock();
  if (written) segment.printed += wanted;
  return written;
}

void Spool::expire() {
  const bool delivered = outlet_.is_delivered();
  for (auto segment = segments_.begin(); segment != segments_.end();) {
    if (delivered && !segment->taken) segment->taken = Clock::now();
    const bool is_safe = delivered && Clock::now() - *segment->taken > kRetention;
    segment = is_safe || segment->path.empty() ? discard(segment) : std::next(segment);
  }
}

}  // namespace om::capture
