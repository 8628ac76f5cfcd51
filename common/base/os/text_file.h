// Decodes the text files that users write. A file that starts with a UTF-16 byte order mark is converted to
// UTF-8, and any other is taken to be UTF-8 already. The mark is removed.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/os/file.h"

namespace om {

constexpr bool has_utf16_mark(std::string_view start) {
  return start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
}

// Decodes a file that arrives in pieces. Invalid UTF-16 becomes U+FFFD; UTF-8 is not validated.
class TextDecoder {
 public:
  // Returns the text that `bytes` complete, which is valid until the next call and may be `bytes` itself.
  std::string_view decode(std::string_view bytes, bool is_last);

 private:
  void convert_pending(bool is_last);

  bool has_begun_ = false;
  std::shared_ptr<void> converter_;  // An iconv_t, or null for UTF-8.
  std::string pending_;              // Bytes that are not yet a whole mark or character.
  std::string text_;
};

// Read and decode a whole file. They throw SystemError.
std::string read_text(File file);
std::optional<std::string> read_text_if_exists(const Path& path);

}  // namespace om
