// Protocol buffers, and the claude.ai timeline that uses them. The input is the body of a response.
#include "common/wire/protobuf.h"

#include "common/base/util/strings.h"
#include "tests/fuzz/script.h"

namespace om::fuzz {
namespace {

void walk_fields(std::string_view bytes, int depth) {
  const wire::Protobuf message(bytes);
  for (std::uint64_t number = 0; number < 12 && depth > 0; ++number) {
    const std::optional<std::string_view> field = message.bytes(number);
    if (!field) continue;
    require(field->data() > bytes.data() && field->data() + field->size() <= bytes.data() + bytes.size(),
            "a field lies within its message");
    require(message.integer(number) == 0 && !message.messages(number).empty(), "a field has one type");
    walk_fields(*field, depth - 1);
  }
}

void run_protobuf(std::string_view input) {
  static const std::string request =
      join(Texts{"POST " + test::wire_case("claude-ai-timeline").url, "", ""}, kPart);
  // Simulate a stream that is cut off and then replayed from the start.
  play(join(Texts{request + std::string(input.substr(0, input.size() / 2)), request + std::string(input)},
            kNext));
  walk_fields(input.substr(std::min<std::size_t>(input.size(), 5)), 6);
}

Texts protobuf_seeds() { return {test::wire_case("claude-ai-timeline").response_body}; }

}  // namespace

extern constexpr Target kProtobuf{"protobuf", run_protobuf, protobuf_seeds};

}  // namespace om::fuzz
