// How far each of a folder's files of lines has been read, with a fingerprint of what was read.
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

// Mending and redacting can lengthen a record that was within the limit when it came.
constexpr std::size_t kLongestStoredLine = 16 * kMaxRecordBytes;

class Progress {
 public:
  enum class Change {
    kUnknown,   // What was read before is checked against its fingerprint.
    kAppended,  // The caller, holding the lock since it last read the file, has only appended.
  };

  Progress() = default;
  explicit Progress(json::Value saved);
  void write(json::Writer& out) const;

  // Visits the records_on() the new lines that are not blank; numbers and offsets count from the start of the
  // file. A last line without a newline is new once it is whole JSON. Costs one stat() if nothing has
  // changed. Returns false, having visited nothing, if the file was rewritten: then all that was learnt from
  // it is in doubt.
  [[nodiscard]] bool read_new(const Path& folder, const std::string& name, Change change,
                              const std::function<void(const Line&)>& visit);

  // The next read_new() takes the file from its start.
  void start_over(const std::string& name) { marks_.erase(name); }

  // Whether no file that was read from, and whose name starts with `prefix`, is missing from `names`.
  bool is_within(std::vector<std::string> names, const std::string& prefix = "") const;

 private:
  struct Mark {
    std::uint64_t stamp = 0;
    std::uint64_t offset = 0;
    std::uint64_t lines = 0;        // Newlines before `offset`.
    std::uint64_t fingerprint = 0;  // Chained over the lines, so that it grows with them.
  };

  static bool still_holds(File& file, const Mark& mark);

  std::map<std::string, Mark> marks_;
};

// One number that changes when the file does.
std::uint64_t digest(const Stamp& stamp);

}  // namespace om
