// Keeps out programs that were not given the token, and other web pages, by Host, Origin and a content
// security policy.
//
// A browser cannot send a token when it fetches a script, so the page's own files, which hold no data, also
// open to a cookie. The cookie opens nothing else: browsers send it to every port of a host, whoever listens.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/store/files/store.h"
#include "tools/om-serve/http/message.h"

namespace om::serve {

// From local/serve-token, which is made if it is missing.
std::string load_token(const Store& store);

// For every response.
std::vector<Header> protective_headers();

class Guard {
 public:
  enum class Needs { kNothing, kCookie, kToken };

  Guard(std::string token, std::uint16_t port);

  // Throws Refusal.
  void check(const Request& request, Needs needs) const;
  // Hands out the cookie.
  Header welcome() const;

 private:
  bool has_token(const Request& request) const;
  bool has_cookie(const Request& request) const;

  std::string token_;
  std::string cookie_;  // "name=value"
};

}  // namespace om::serve
