#include "common/wire/protobuf.h"

namespace om::wire {
namespace {

enum WireType : std::uint8_t { kVarint = 0, kFixed64 = 1, kSized = 2, kFixed32 = 5 };

std::optional<std::uint64_t> take_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    value |= static_cast<std::uint64_t>(byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
  return std::nullopt;
}

}  // namespace

Protobuf::Protobuf(std::string_view message) {
  while (const auto tag = take_varint(message)) {
    const std::uint64_t type = *tag & 7;
    if (type == kFixed64 || type == kFixed32) {
      const std::size_t size = type == kFixed64 ? 8 : 4;
      if (size > message.size()) return;
      message.remove_prefix(size);
      continue;
    }
    const auto value = take_varint(message);
    if (value && type == kVarint) {
      fields_.push_back({.number = *tag >> 3, .integer = *value});
    } else if (value && type == kSized && *value <= message.size()) {
      fields_.push_back({.number = *tag >> 3, .bytes = message.substr(0, *value)});
      message.remove_prefix(*value);
    } else {
      return;
    }
  }
}

std::optional<std::string_view> Protobuf::bytes(std::uint64_t number) const {
  std::optional<std::string_view> last;
  for (const Field& field : fields_) {
    if (field.number == number) last = field.bytes;
  }
  return last;
}

std::uint64_t Protobuf::integer(std::uint64_t number) const {
  std::uint64_t last = 0;
  for (const Field& field : fields_) {
    if (field.number == number) last = field.integer;
  }
  return last;
}

std::vector<Protobuf> Protobuf::messages(std::uint64_t number) const {
  std::vector<Protobuf> all;
  for (const Field& field : fields_) {
    if (field.number == number && field.bytes) all.emplace_back(*field.bytes);
  }
  return all;
}

}  // namespace om::wire
