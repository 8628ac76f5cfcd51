// Reads one HTTP/1 message in steps. Beast stays behind this header.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "tools/om-capture/http/stream.h"

namespace om::capture {

class Http1Parser {
 public:
  enum class Step : std::uint8_t { kNeedMore, kHead, kData, kEnd, kMalformed };

  static std::unique_ptr<Http1Parser> for_request();
  // The answers to HEAD and CONNECT have no body, whatever their headers say.
  static std::unique_ptr<Http1Parser> for_response(std::string_view method);
  virtual ~Http1Parser() = default;

  // Takes what it can off the front of `input`. The rest must be offered again.
  virtual Step next(std::string_view& input) = 0;
  // Whether the close of the connection is what ends this message's body.
  virtual bool ends_at_close() const = 0;

  Head head;  // From kHead on, as are the next two.
  bool keeps_alive = false;
  bool knows_chunks = false;  // HTTP/1.1 and not 1.0.
  std::string_view data;      // At kData: a part of the input.
  Headers trailers;           // At kEnd.
};

std::string_view reason_phrase(int status);

}  // namespace om::capture
