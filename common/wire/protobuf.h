// Protocol buffers without their schema: fields by number.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace om::wire {

// A view of one message. Like json::Value it gives empty answers for what is not there; damage ends the
// message where it starts.
class Protobuf {
 public:
  explicit Protobuf(std::string_view message);

  // Of several fields with one number the last counts.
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

// At most eight bytes, as lengths are written in frames.
constexpr std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

}  // namespace om::wire
