// Reads the fields of a protocol buffer by number, without a schema.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace om::wire {

// A view of one message. Like json::Value, it returns empty values for missing fields. In a damaged message,
// the fields from the damage onwards are missing.
class Protobuf {
 public:
  explicit Protobuf(std::string_view message);

  // If several fields have the same number, the last one is returned.
  std::optional<std::string_view> bytes(std::uint64_t number) const;
  std::string_view text(std::uint64_t number) const { return bytes(number).value_or(""); }
  std::uint64_t integer(std::uint64_t number) const;
  Protobuf message(std::uint64_t number) const { return Protobuf(text(number)); }
  std::vector<Protobuf> messages(std::uint64_t number) const;

 private:
  struct Field {
    std::uint64_t number = 0;
    std::uint64_t integer = 0;
    std::optional<std::string_view> bytes;
  };

  std::vector<Field> fields_;
};

// Decodes a number of at most eight bytes, such as the length in a frame header.
constexpr std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

}  // namespace om::wire
