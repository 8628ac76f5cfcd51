// The members of a zip file, streamed one at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "common/base/os/file.h"
#include "tools/om-parse/input.h"

struct zip;

namespace om::parse {

// Failures throw an Error that names no file; the caller adds that.
class Archive {
 public:
  struct Member {
    std::string name;
    std::uint64_t index = 0;
    std::uint64_t packed_size = 0;
    std::uint64_t size = 0;
  };

  explicit Archive(const File& file);
  // A zip file is read from its end, so input that cannot seek is first copied to an unnamed temporary file.
  explicit Archive(Input& input);

  // Returns the files, sorted by name. Folders are left out.
  std::vector<Member> members() const;
  // The stream must not outlive the archive.
  Stream open(const Member& member) const;

 private:
  void open_descriptor(int descriptor);

  std::shared_ptr<zip> zip_;
};

}  // namespace om::parse
