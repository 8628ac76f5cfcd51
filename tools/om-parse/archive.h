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

// Failures throw Error, with no place.
class Archive {
 public:
  struct Member {
    std::string name;
    std::uint64_t index = 0;
    std::uint64_t packed_size = 0;
    std::uint64_t size = 0;
  };

  explicit Archive(const File& file);
  // A zip is read from its end, so what cannot seek is first copied to a temporary file that has no name.
  explicit Archive(Input& input);

  // By name, without folders.
  std::vector<Member> members() const;
  // Must not outlive the archive.
  Stream open(const Member& member) const;

 private:
  void open_descriptor(int descriptor);

  std::shared_ptr<zip> zip_;
};

}  // namespace om::parse
