#include "common/base/util/hash.h"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace om {

std::uint64_t hash(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.empty() ? "" : bytes.data(), bytes.size(), seed);
}

std::uint64_t hash_fields(std::initializer_list<std::string_view> fields) {
  std::uint64_t value = 0;
  for (const std::string_view field : fields) value = hash(field, value);
  return value;
}

std::string to_hex(std::uint64_t value) { return fmt::format("{:016x}", value); }

}  // namespace om
