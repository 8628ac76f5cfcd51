#include "common/wire/protobuf.h"

#include <protozero/pbf_reader.hpp>

namespace om::wire {

Protobuf::Protobuf(std::string_view message) {
  protozero::pbf_reader reader(message.data(), message.size());
  try {
    while (reader.next()) {
      const std::uint64_t number = reader.tag();
      if (reader.wire_type() == protozero::pbf_wire_type::varint) {
        fields_.push_back({.number = number, .integer = reader.get_uint64()});
      } else if (reader.wire_type() == protozero::pbf_wire_type::length_delimited) {
        const protozero::data_view bytes = reader.get_view();
        fields_.push_back({.number = number, .bytes = std::string_view(bytes.data(), bytes.size())});
      } else {
        reader.skip();
      }
    }
  } catch (const protozero::exception&) {
    return;  // The fields before the damage are kept.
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
