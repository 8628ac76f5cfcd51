// A user with om-serve running on their store, and an HTTP client that can send arbitrary requests.
#pragma once

#include <optional>
#include <string>

#include "common/base/json/document.h"
#include "tests/support/user.h"

namespace om::test {

struct Answer {
  int status = 0;  // 0 if the connection closed without a response.
  std::string head;
  std::string body;
  json::Document document;

  json::Value operator[](std::string_view name) const { return document.root()[name]; }
  // Returns that field of each item of a list.
  Texts each(std::string_view list, std::string_view field) const;
};

class Served : public User {
 public:
  // Starts om-serve on a free port.
  void serve();
  Result stop();

  // Sends the token and a JSON content type, unless `headers` override them. Each header ends in CRLF.
  Answer ask(const std::string& line, const std::string& body = "", const std::string& headers = "") const;
  // Sends only these headers.
  Answer ask_bare(const std::string& line, const std::string& headers) const;

  File connect() const;
  // Reads until the server closes the connection.
  static Answer read_answer(File& connection);

  std::string address;  // "127.0.0.1:PORT"
  std::string token;

 private:
  std::optional<Process> server_;
};

}  // namespace om::test
