// Removes a body's Content-Encoding.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/compression/decompressor.h"
#include "common/wire/request.h"

namespace om::wire {

// Throws Error for an unknown encoding, damaged data, or a body larger than kMaxRecordBytes.
class BodyDecoder {
 public:
  using Sink = std::function<void(std::string_view)>;

  explicit BodyDecoder(const Headers& headers);

  void feed(std::string_view bytes, const Sink& sink) { pass(0, bytes, sink); }

 private:
  struct Layer {
    std::string encoding;
    // Created at the first byte, which shows the variant of deflate.
    std::optional<Decompressor> decompressor;
  };

  void pass(std::size_t index, std::string_view bytes, const Sink& sink);

  std::vector<Layer> layers_;  // Outermost first.
  std::size_t size_ = 0;
};

// Decodes a whole body. Some pages compress a request without a Content-Encoding header, so gzip and zstd are
// also recognised by their magic numbers.
std::string decode_body(const Headers& headers, std::string body);

// Throws Error if `size` is larger than kMaxRecordBytes.
void check_body_size(std::size_t size);

}  // namespace om::wire
