// What an assistant can ask of the store. Adding a tool is one function, and one row in tools.cc.
#pragma once

#include <string>
#include <vector>

#include "common/mcp/arguments.h"
#include "common/mcp/session.h"

namespace om::mcp {

enum class Effect {
  kReads,
  kAdds,
  kChanges,  // What is there. It can be undone, but the protocol calls all that is not additive destructive.
};

struct ToolDefinition {
  std::string_view name;
  std::string_view title;
  std::string_view description;
  Effect effect;
  std::vector<Parameter> parameters;
  // Returns the text of the answer. Throws Error for what the model should be told.
  std::string (*call)(Session& session, const Arguments& arguments);
};

const std::vector<ToolDefinition>& tool_definitions();

// By its name, or by one that it answers to without being listed under it. Null if there is none.
const ToolDefinition* find_tool(std::string_view name);

// When to call what, for the model.
std::string_view instructions();

}  // namespace om::mcp
