// One REST call, validated against its operation in openapi.json. Parameters, limits and defaults are defined
// only in that document, so it cannot get out of date.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/base/json/document.h"
#include "tools/om-serve/http/message.h"

namespace om::serve {

// The document and the request must outlive the call.
class Call {
 public:
  // Throws Refusal if there is no such operation or the request is invalid. Unknown parameters and fields are
  // refused too, so that a misspelt dry_run cannot delete anything.
  Call(json::Value openapi, const Request& request);

  std::string_view operation() const { return operation_["operationId"].str(); }
  const Request& request() const { return request_; }
  // The path's {id}.
  const std::string& id() const { return id_; }
  // Absent if the operation accepts more than one plain object. It then parses the body itself.
  json::Value body() const { return body_.root(); }

  // Return query parameters. A missing one gives its default, or else "", 0 or false.
  std::string text(std::string_view name) const;
  std::vector<std::string> texts(std::string_view name) const;
  std::size_t count(std::string_view name) const;
  bool flag(std::string_view name) const { return text(name) == "true"; }

 private:
  void find_operation();
  void check_query() const;
  void check_body();
  void check(json::Value value, json::Value schema, std::string_view name) const;
  json::Value schema_of(std::string_view parameter) const;
  json::Value resolved(json::Value reference) const;

  json::Value openapi_;
  const Request& request_;
  json::Value operation_;
  std::string id_;
  json::Document body_;
};

}  // namespace om::serve
