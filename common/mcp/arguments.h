// Describes a tool's parameters. The same description produces the schema for clients and validates their
// arguments.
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
    kObject,    // Declared as a JSON string, because Gemini rejects objects without fixed properties.
    kMessages,  // Chat messages, each with a role and content.
  };

  std::string_view name;
  std::string_view description;
  Type type = Type::kString;
  bool required = false;
  std::span<const std::string_view> choices;
  std::int64_t least = 0;
  std::int64_t most = 0;
};

// Writes a flat object with one type for each property, which every client accepts.
void write_schema(json::Writer& out, const std::vector<Parameter>& parameters);

struct Message {
  std::string role;
  std::string content;
};

class Arguments {
 public:
  // Throws Error, with a message that a model can act on, if `given` is invalid. Ignores unknown names.
  Arguments(json::Value given, const std::vector<Parameter>& parameters, json::Value meta = {});

  // What the client, not the model, says about the call.
  json::Value meta() const { return meta_; }

  // Returns "" if the argument is missing.
  std::string text(std::string_view name) const;
  std::size_t count(std::string_view name, std::size_t otherwise) const;
  // The result is not ok() if the argument is missing.
  json::Document object(std::string_view name) const;
  // Plain text is treated as one message from the user.
  std::vector<Message> messages(std::string_view name) const;

 private:
  json::Value given_;
  json::Value meta_;
};

}  // namespace om::mcp
