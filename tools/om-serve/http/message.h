// HTTP requests and responses, as the handlers see them.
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
  // Returns the Content-Type in lower case, without its parameters.
  std::string media_type() const;
};

struct Response {
  unsigned status = 200;
  std::string body;
  std::string_view type = kJson;
  std::vector<Header> headers;
};

// Thrown for an invalid request, before any of it is carried out.
class Refusal : public Error {
 public:
  Refusal(unsigned status, std::string cause, std::string remedy = {}, std::vector<Header> headers = {})
      : Error(std::move(cause), std::move(remedy)), status_(status), headers_(std::move(headers)) {}

  // The body is {"error": cause, "hint": remedy}.
  Response response() const;

 private:
  unsigned status_;
  std::vector<Header> headers_;
};

}  // namespace om::serve
