// A file mapped into memory for reading.
#pragma once

#include <string_view>

#include "common/base/os/file.h"

namespace om {

// Map only files that are replaced by rename: reading a page past the end of a truncated file raises SIGBUS.
class Mapping {
 public:
  Mapping() = default;
  explicit Mapping(const File& file);
  Mapping(Mapping&& other) noexcept;
  Mapping& operator=(Mapping&& other) noexcept;
  ~Mapping();

  // Valid for the lifetime of the mapping, even after the file is closed or deleted.
  std::string_view bytes() const { return {static_cast<const char*>(address_), size_}; }
  // Drops the pages read so far from this process's resident memory. The bytes stay readable.
  void release_pages() const;

 private:
  void* address_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace om
