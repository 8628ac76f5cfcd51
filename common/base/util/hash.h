// Fast, non-cryptographic hashing (XXH3). Stored ids are made from it, so its results must never change.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace om {

std::uint64_t hash(std::string_view bytes, std::uint64_t seed = 0);

// Hashes a sequence of fields; {"ab", "c"} and {"a", "bc"} differ.
std::uint64_t hash_fields(std::initializer_list<std::string_view> fields);

// Returns sixteen lower-case hexadecimal digits.
std::string to_hex(std::uint64_t value);

}  // namespace om
