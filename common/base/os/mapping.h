// A file mapped into memory for reading.
#pragma once

#include <string_view>

#include "common/base/os/file.h"

namespace om {

// Map only files that are replaced by rename: touching a page that a truncation took away is SIGBUS.
class Mapping {
 public:
  Mapping() = default;
  explicit Mapping(const File& file);
  Mapping(Mapping&& other) noexcept;
  Mapping& operator=(Mapping&& other) noexcept;
  ~Mapping();

  // Valid for as long as the mapping is, also after the file is closed or removed.
  std::string_view bytes() const { return {static_cast<const char*>(address_), size_}; }
  // What was read no longer counts as this process's memory. The bytes stay readable.
  void release_pages() const;

 private:
  void* address_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace om
