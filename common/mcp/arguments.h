// A tool's parameters. One description gives both the schema that a client sees and the checking of what it
// sends.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/json/document.h"
#include "common/base/json/writer.h"

namespace om::mcp {

struct Parameter {
  enum class Type {
    kString,
    kInteger,
    kObject,    // Offered as a string of JSON: Gemini refuses a schema whose object has no fixed properties.
    kMessages,  // Of a chat, each with a role and a content.
  };

  std::string_view name;
  std::string_view description;
  Type type = Type::kString;
  bool required = false;
  std::span<const std::string_view> choices;
  std::int64_t least = 0;
  std::int64_t most = 0;
};

// A flat object with one type for each property, which every client accepts.
void write_schema(json::Writer& out, const std::vector<Parameter>& parameters);

struct Message {
  std::string role;
  std::string content;
};

class Arguments {
 public:
  // Throws Error, in words that a model can act on, if `given` does not fit. Names that no parameter has are
  // ignored.
  Arguments(json::Value given, const std::vector<Parameter>& parameters);

  // Empty if it was not given.
  std::string text(std::string_view name) const;
  std::size_t count(std::string_view name, std::size_t otherwise) const;
  // Not ok() if it was not given.
  json::Document object(std::string_view name) const;
  // Plain text is one message from the user.
  std::vector<Message> messages(std::string_view name) const;

 private:
  json::Value given_;
};

}  // namespace om::mcp
