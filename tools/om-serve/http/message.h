// Requests and responses, apart from the library that carries them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/base/http/headers.h"
#include "common/base/http/url.h"
#include "common/base/util/error.h"

namespace om::serve {

constexpr std::string_view kJson = "application/json";
constexpr std::string_view kNdjson = "application/x-ndjson";

struct Request {
  std::string method;
  std::string path;  // Percent-decoded.
  Form query;
  Headers headers;
  std::string body;

  std::optional<std::string_view> parameter(std::string_view name) const { return find_field(query, name); }
  // Of the body, in lower case and without its parameters.
  std::string media_type() const;
};

struct Response {
  unsigned status = 200;
  std::string body;
  std::string_view type = kJson;
  std::vector<Header> headers;
};

// A request that is at fault, and of which nothing was carried out.
class Refusal : public Error {
 public:
  Refusal(unsigned status, std::string cause, std::string remedy = {}, std::vector<Header> headers = {})
      : Error(std::move(cause), std::move(remedy)), status_(status), headers_(std::move(headers)) {}

  // {"error": cause, "hint": remedy}
  Response response() const;

 private:
  unsigned status_;
  std::vector<Header> headers_;
};

}  // namespace om::serve
