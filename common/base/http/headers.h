// The header fields of an HTTP message.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace om {

bool equals_ignoring_case(std::string_view a, std::string_view b);

struct Header {
  std::string name;
  std::string value;
};

// Keeps the order and spelling in which the headers were added. Names are compared ignoring case.
class Headers {
 public:
  void add(std::string_view name, std::string_view value);
  void remove(std::string_view name);

  bool has(std::string_view name) const;
  // Returns the first value, or "".
  std::string_view get(std::string_view name) const;
  // Returns the comma-separated items, as in "Connection: keep-alive, Upgrade", in lower case.
  std::vector<std::string> tokens(std::string_view name) const;
  bool has_token(std::string_view name, std::string_view token) const;

  auto begin() const { return list_.begin(); }
  auto end() const { return list_.end(); }
  bool empty() const { return list_.empty(); }

 private:
  std::vector<Header> list_;
};

}  // namespace om
