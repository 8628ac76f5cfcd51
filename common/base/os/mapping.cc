#include "common/base/os/mapping.h"

#include <sys/mman.h>

#include <utility>

namespace om {

Mapping::Mapping(const File& file) : size_(file.stamp().size) {
  if (size_ == 0) return;
  address_ = ::mmap(nullptr, size_, PROT_READ, MAP_SHARED, file.descriptor(), 0);
  if (address_ == MAP_FAILED) throw SystemError(file.path(), "map");
}

Mapping::Mapping(Mapping&& other) noexcept
    : address_(std::exchange(other.address_, nullptr)), size_(std::exchange(other.size_, 0)) {}

Mapping& Mapping::operator=(Mapping&& other) noexcept {
  std::swap(address_, other.address_);
  std::swap(size_, other.size_);
  return *this;
}

void Mapping::release_pages() const {
  if (address_ != nullptr) ::madvise(address_, size_, MADV_DONTNEED);
}

Mapping::~Mapping() {
  if (address_ != nullptr) ::munmap(address_, size_);
}

}  // namespace om
