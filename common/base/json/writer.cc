#include "common/base/json/writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "common/base/json/rapidjson.h"
#include "common/base/util/utf8.h"

namespace om::json {

// A distinct type, because RapidJSON's SSE2 specialisation for StringBuffer fails to escape some control
// characters.
struct Buffer : rapidjson::StringBuffer {};

}  // namespace om::json

// RapidJSON calls this before each character of a string. It copies the run that needs no escapes in one go.
template <>
// NOLINTNEXTLINE(readability-identifier-naming): the name is RapidJSON's.
inline bool rapidjson::Writer<om::json::Buffer>::ScanWriteUnescapedString(StringStream& is,
                                                                          std::size_t length) {
  static constexpr auto kNeedsEscape = [] {
    std::array<bool, 256> table{};
    for (std::size_t c = 0; c < table.size(); ++c) table.at(c) = c < ' ' || c == '"' || c == '\\';
    return table;
  }();
  const char* const end = is.head_ + length;
  const char* const run = is.src_;
  is.src_ = std::find_if(run, end, [](unsigned char c) { return kNeedsEscape[c]; });
  std::copy(run, is.src_, os_->Push(static_cast<std::size_t>(is.src_ - run)));
  return is.src_ != end;
}

namespace om::json {

struct Writer::State {
  explicit State(Layout chosen) : layout(chosen) { indented.SetIndent(' ', 2); }

  template <typename Action>
  void with_writer(Action action) {
    if (layout == Layout::kIndented) {
      action(indented);
    } else {
      action(compact);
    }
  }

  Layout layout;
  Buffer stream;
  rapidjson::Writer<Buffer> compact{stream};
  rapidjson::PrettyWriter<Buffer> indented{stream};
};

Writer::Writer(Layout layout) : state_(std::make_unique<State>(layout)) {}
Writer::~Writer() = default;

Writer& Writer::begin_object() {
  state_->with_writer([](auto& writer) { writer.StartObject(); });
  return *this;
}

Writer& Writer::end_object() {
  state_->with_writer([](auto& writer) { writer.EndObject(); });
  return *this;
}

Writer& Writer::begin_array() {
  state_->with_writer([](auto& writer) { writer.StartArray(); });
  return *this;
}

Writer& Writer::end_array() {
  state_->with_writer([](auto& writer) { writer.EndArray(); });
  return *this;
}

Writer& Writer::key(std::string_view name) { return value(name); }

Writer& Writer::null() { return raw("null"); }

Writer& Writer::value(std::string_view text) {
  if (!is_valid_utf8(text)) return value(repair_utf8(text));
  const char* data = text.empty() ? "" : text.data();
  state_->with_writer([&](auto& writer) { writer.String(data, static_cast<unsigned>(text.size())); });
  return *this;
}

Writer& Writer::value(bool flag) { return raw(flag ? "true" : "false"); }

Writer& Writer::value(double number) {
  return std::isfinite(number) ? raw(fmt::format("{}", number)) : null();
}

Writer& Writer::value(Value parsed) {
  switch (parsed.type()) {
    case Type::kAbsent:
    case Type::kNull: return null();
    case Type::kFalse:
    case Type::kTrue: return value(parsed.is_true());
    case Type::kNumber: return raw(parsed.numeral());
    case Type::kString: return value(parsed.str());
    case Type::kArray: return list(parsed.items());
    case Type::kObject: break;
  }
  begin_object();
  for (const Member member : parsed.members()) field(member.name, member.value);
  return end_object();
}

Writer& Writer::raw(std::string_view json) {
  state_->with_writer([&](auto& writer) { writer.RawValue(json.data(), json.size(), rapidjson::kNullType); });
  return *this;
}

std::string Writer::take() {
  state_->with_writer([&](auto& writer) { writer.Reset(state_->stream); });
  std::string text(state_->stream.GetString(), state_->stream.GetSize());
  state_->stream.Clear();
  return text;
}

}  // namespace om::json
