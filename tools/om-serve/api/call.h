// One call of the REST interface, checked against its operation in openapi.json. The document is the only
// place where parameters, their limits and their defaults are written down, so it cannot be out of date.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/base/json/document.h"
#include "tools/om-serve/http/message.h"

namespace om::serve {

// The document and the request must outlive it.
class Call {
 public:
  // Throws Refusal if the document has no such operation, or the request does not fit it. An unknown
  // parameter or field is refused too: a misspelt dry_run must not forget anything.
  Call(json::Value openapi, const Request& request);

  std::string_view operation() const { return operation_["operationId"].str(); }
  const Request& request() const { return request_; }
  // The path's {id}.
  const std::string& id() const { return id_; }
  // Absent where the operation takes more than one plain object, and so reads the body itself.
  json::Value body() const { return body_.root(); }

  // Of the query. One that is not given has its default, or else is empty, 0 or false.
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
