// Writes JSON that is always valid: bad UTF-8 becomes U+FFFD, and NaN and infinity become null.
//
//   Writer().begin_object().field("name", name).key("tags").list(tags).end_object().take()
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "common/base/json/value.h"

namespace om::json {

enum class Layout { kCompact, kIndented };

class Writer {
 public:
  explicit Writer(Layout layout = Layout::kCompact);
  ~Writer();

  Writer& begin_object();
  Writer& end_object();
  Writer& begin_array();
  Writer& end_array();
  Writer& key(std::string_view name);

  Writer& null();
  Writer& value(std::string_view text);
  Writer& value(const char* text) { return value(std::string_view(text)); }
  Writer& value(bool flag);
  Writer& value(double number);
  Writer& value(Value parsed);
  template <std::integral Integer>
  Writer& value(Integer number) {
    return raw(std::to_string(number));
  }
  // Writes one value that is already valid JSON.
  Writer& raw(std::string_view json);

  template <typename Range>
  Writer& list(const Range& values) {
    begin_array();
    for (const auto& each : values) value(each);
    return end_array();
  }

  template <typename T>
  Writer& field(std::string_view name, const T& content) {
    return key(name).value(content);
  }
  // Leaves the member out if `text` is empty.
  Writer& optional_field(std::string_view name, std::string_view text) {
    return text.empty() ? *this : field(name, text);
  }

  // Returns the text, without a final newline, and resets the writer for another value.
  std::string take();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace om::json
