// Parses one HTTP/1 message incrementally. Wraps Boost.Beast, so that callers need not include it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "common/base/http/headers.h"
#include "common/base/util/limits.h"

namespace om {

// The limit on the headers of one message. Cookies can make them large.
constexpr std::size_t kMaxHeadBytes = 256 * kKiB;

// The start line and headers of a request or a response.
struct Head {
  std::string method;
  std::string target;
  std::string authority;  // From Host or :authority.
  int status = 0;
  std::string reason;
  Headers headers;
  bool has_body = false;
  // Requests or grants the upgrade, after which data flows both ways until the connection closes.
  bool is_websocket = false;

  bool is_interim() const { return status / 100 == 1 && status != 101; }
};

class Http1Parser {
 public:
  enum class Step : std::uint8_t { kNeedMore, kHead, kData, kEnd, kMalformed };

  static std::unique_ptr<Http1Parser> for_request();
  // Responses to HEAD and CONNECT have no body, whatever their headers say.
  static std::unique_ptr<Http1Parser> for_response(std::string_view method);
  virtual ~Http1Parser() = default;

  // Removes what it can parse from the front of `input`. The caller must pass the rest again.
  virtual Step next(std::string_view& input) = 0;
  // Whether the body of this message ends when the connection closes.
  virtual bool ends_at_close() const = 0;

  Head head;  // Valid from kHead on, like the next two fields.
  bool keeps_alive = false;
  bool knows_chunks = false;  // The request is HTTP/1.1 and not 1.0.
  std::string_view data;      // Valid at kData. Points into the input.
  Headers trailers;           // Valid at kEnd.
};

std::string_view reason_phrase(int status);

}  // namespace om
