// Binary encodings for the index. The index never leaves its machine, so numbers use the native byte order.
#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace om::index {

// Thrown if the index is missing, damaged, of another version, or out of date with the record files. The
// index is only a cache, so the caller that catches this updates or rebuilds it (see refresh_mode.h).
struct Unusable : std::runtime_error {
  Unusable() : std::runtime_error("the store's files keep changing while they are read; try again") {}
};

// Not inlined, so that its callers stay small enough to be inlined themselves.
[[noreturn, gnu::noinline]] inline void throw_unusable() { throw Unusable(); }

template <typename T>
concept Plain = std::has_unique_object_representations_v<T>;

template <Plain T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

inline void put_varint(std::string& out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) out += static_cast<char>(value | 0x80);
  out += static_cast<char>(value);
}

// The first eight bytes of `text` as a number. These numbers sort in the same order as the texts, but
// different texts may give the same number.
inline std::uint64_t leading_bytes(std::string_view text) {
  std::uint64_t bytes = 0;
  for (std::size_t at = 0; at < sizeof bytes; ++at)
    bytes = bytes << 8 | (at < text.size() ? static_cast<unsigned char>(text[at]) : 0U);
  return bytes;
}

inline void put_string(std::string& out, std::string_view text) {
  put_varint(out, text.size());
  out += text;
}

// Each take_ function reads and removes a value from the front of `in`. It throws Unusable if `in` is too
// short.

inline std::string_view take_bytes(std::string_view& in, std::uint64_t size) {
  if (size > in.size()) throw_unusable();
  const std::string_view bytes(in.data(), size);
  in.remove_prefix(size);
  return bytes;
}

template <Plain T>
T take(std::string_view& in) {
  T value;
  std::memcpy(&value, take_bytes(in, sizeof value).data(), sizeof value);
  return value;
}

// Always inlined, because this is the inner loop of every search.
[[gnu::always_inline]] inline std::uint64_t take_varint(std::string_view& in) {
  std::uint64_t value = 0;
  for (unsigned shift = 0; shift < 64 && !in.empty(); shift += 7) {
    const auto byte = static_cast<std::uint8_t>(in.front());
    in.remove_prefix(1);
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value;
  }
  throw_unusable();
}

inline std::string_view take_string(std::string_view& in) { return take_bytes(in, take_varint(in)); }

}  // namespace om::index
