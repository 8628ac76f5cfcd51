#include "common/base/os/text_file.h"

#include <iconv.h>

#include <cstdint>
#include <utility>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om {

std::string_view TextDecoder::decode(std::string_view bytes, bool is_last) {
  if (has_begun_ && !converter_) return bytes;
  pending_ += bytes;
  if (!has_begun_) {
    // A pipe may deliver the mark a byte at a time.
    if (!is_last && pending_.size() < kByteOrderMark.size() && !pending_.ends_with('\n')) return {};
    has_begun_ = true;
    if (!has_utf16_mark(pending_)) {
      bytes = pending_;
      consume(bytes, kByteOrderMark);
      return bytes;
    }
    iconv_t converter = ::iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<std::intptr_t>(converter) == -1) throw SystemError("iconv", "convert UTF-16");
    converter_.reset(converter, [](void* open) { ::iconv_close(static_cast<iconv_t>(open)); });
  }
  convert_pending(is_last);
  return text_;
}

void TextDecoder::convert_pending(bool is_last) {
  constexpr std::string_view kReplacement = "\uFFFD";
  text_.resize(2 * pending_.size() + kReplacement.size());
  char* in = pending_.data();
  char* out = text_.data();
  std::size_t in_left = pending_.size();
  while (in_left >= 2) {
    std::size_t out_left = text_.size() - static_cast<std::size_t>(out - text_.data());
    ::iconv(static_cast<iconv_t>(converter_.get()), &in, &in_left, &out, &out_left);
    if (in_left < 2 || (errno == EINVAL && !is_last)) break;
    out += kReplacement.copy(out, kReplacement.size());  // For half of a surrogate pair.
    in += 2;
    in_left -= 2;
  }
  text_.resize(static_cast<std::size_t>(out - text_.data()));
  pending_.erase(0, pending_.size() - in_left);
}

std::string read_text(File file) { return std::string(TextDecoder().decode(file.read_rest(), true)); }

std::optional<std::string> read_text_if_exists(const Path& path) {
  std::optional<File> file = File::open_if_exists(path);
  return file ? std::optional(read_text(std::move(*file))) : std::nullopt;
}

}  // namespace om
