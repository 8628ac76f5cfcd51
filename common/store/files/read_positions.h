// Tracks how far each NDJSON file in a folder has been read, and detects when a file was rewritten.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "common/base/json/value.h"
#include "common/base/json/writer.h"
#include "common/base/os/line_reader.h"

namespace om {

// Repairing UTF-8 and redacting can make a stored record longer than the limit on input.
constexpr std::size_t kLongestStoredLine = 16 * kMaxRecordBytes;

class ReadPositions {
 public:
  enum class Change {
    kUnknown,   // Check the part already read against its fingerprint.
    kAppended,  // Skip that check: the caller has held the lock since reading, and only appended.
  };

  ReadPositions() = default;
  explicit ReadPositions(json::Value saved);
  void write(json::Writer& out) const;

  // Calls `visit` for each new, non-blank record in the file. Line numbers and offsets count from the start
  // of the file. An unterminated last line is visited once it is complete JSON. Costs one stat() if nothing
  // has changed.
  //
  // Returns false, and visits nothing, if the file was rewritten. The caller must then discard everything it
  // derived from the file.
  [[nodiscard]] bool read_new(const Path& folder, const std::string& name, Change change,
                              const std::function<void(const Line&)>& visit);

  // Makes the next read_new() read the file from its start.
  void start_over(const std::string& name) { positions_.erase(name); }

  // Whether `names` includes every file that was read before and whose name starts with `prefix`.
  bool has_no_missing_files(std::vector<std::string> names, const std::string& prefix = "") const;

 private:
  struct Position {
    std::uint64_t stamp = 0;
    std::uint64_t offset = 0;
    std::uint64_t lines = 0;        // Newlines before `offset`.
    std::uint64_t fingerprint = 0;  // A running hash of the lines before `offset`.
  };

  static bool is_unchanged(File& file, const Position& position);

  std::map<std::string, Position> positions_;
};

// Hashes a Stamp into one number that changes when the file does.
std::uint64_t digest(const Stamp& stamp);

}  // namespace om
