// The limits on input that onememory-records(5) documents.
#pragma once

#include <cstddef>

namespace om {

constexpr std::size_t kKiB = 1024;
constexpr std::size_t kMiB = 1024 * kKiB;

constexpr std::size_t kMaxRecordBytes = 64 * kMiB;  // One record, or one decoded body.
constexpr std::size_t kMaxNesting = 512;

}  // namespace om
