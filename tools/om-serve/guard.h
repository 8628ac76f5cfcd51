// Blocks programs that do not have the token, and blocks other web pages by checking Host and Origin and by a
// content security policy.
//
// A browser cannot send a token when it fetches a script, so a cookie is enough for the page's own files,
// which contain no data. The cookie grants nothing else, because browsers send it to every port of a host.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/store/files/store.h"
#include "tools/om-serve/http/message.h"

namespace om::serve {

// Reads local/serve-token, creating it if it is missing.
std::string load_token(const Store& store);

// The security headers that every response gets.
std::vector<Header> protective_headers();

class Guard {
 public:
  enum class Needs { kNothing, kCookie, kToken };

  Guard(std::string token, std::uint16_t port);

  // Throws Refusal if the request is not allowed.
  void check(const Request& request, Needs needs) const;
  // Returns the Set-Cookie header.
  Header cookie_header() const;

 private:
  bool has_token(const Request& request) const;
  bool has_cookie(const Request& request) const;

  std::string token_;
  std::string cookie_;  // "name=value"
};

}  // namespace om::serve
