// A user with om-serve running on their store, and an HTTP client that can say anything.
#pragma once

#include <optional>
#include <string>

#include "common/base/json/document.h"
#include "tests/support/user.h"

namespace om::test {

struct Answer {
  int status = 0;  // 0 if the connection ended without one.
  std::string head;
  std::string body;
  json::Document document;

  json::Value operator[](std::string_view name) const { return document.root()[name]; }
  // That field of each item of a list.
  Texts each(std::string_view list, std::string_view field) const;
};

class Served : public User {
 public:
  // On a port that the system picks.
  void serve();
  Result stop();

  // With the token, and with a body as JSON, unless `headers` say otherwise. Each header ends in CRLF.
  Answer ask(const std::string& line, const std::string& body = "", const std::string& headers = "") const;
  // With these headers and no others.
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
