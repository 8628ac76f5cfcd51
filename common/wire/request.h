// An HTTP request as the decoders see it.
#pragma once

#include <string>
#include <string_view>

#include "common/base/http/headers.h"
#include "common/base/http/url.h"
#include "common/base/util/time.h"

namespace om::wire {

struct Request {
  std::string method;
  Url url;
  Headers headers;
  Time time;
  // The user configured this server as a model API, so the path alone selects the decoder.
  bool compatible = false;
};

// Returns a field of an application/x-www-form-urlencoded body, or "".
inline std::string form_field(std::string_view body, std::string_view name) {
  return std::string(find_field(parse_form(body), name).value_or(""));
}

}  // namespace om::wire
