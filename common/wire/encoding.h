// Undoes a body's Content-Encoding.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/compression/decompressor.h"
#include "common/wire/request.h"

namespace om::wire {

// Throws Error for an unknown encoding, damaged data, or a body beyond kMaxRecordBytes.
class BodyDecoder {
 public:
  using Sink = std::function<void(std::string_view)>;

  explicit BodyDecoder(const Headers& headers);

  void feed(std::string_view bytes, const Sink& sink) { pass(0, bytes, sink); }

 private:
  struct Layer {
    std::string encoding;
    std::optional<Decompressor> decompressor;  // Made at the first byte, which tells the kind of deflate.
  };

  void pass(std::size_t index, std::string_view bytes, const Sink& sink);

  std::vector<Layer> layers_;  // Outermost first.
  std::size_t size_ = 0;
};

// A whole body. Pages also compress what they send without saying so, which the first bytes give away.
std::string decode_body(const Headers& headers, std::string body);

// Throws the Error that names the limit, if `size` is beyond it.
void check_body_size(std::size_t size);

}  // namespace om::wire
