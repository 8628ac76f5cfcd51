// The MCP tools. To add one, write a function and add a row to the table in tools.cc.
#pragma once

#include <string>
#include <vector>

#include "common/mcp/arguments.h"
#include "common/mcp/session.h"

namespace om::mcp {

enum class Effect {
  kReads,
  kAdds,
  kChanges,  // Changes existing data. It can be undone, but MCP calls any non-additive change destructive.
};

struct ToolDefinition {
  std::string_view name;
  std::string_view title;
  std::string_view description;
  Effect effect;
  std::vector<Parameter> parameters;
  // Returns the answer's text. An Error that it throws is reported to the model.
  std::string (*call)(Session& session, const Arguments& arguments);
};

const std::vector<ToolDefinition>& tool_definitions();

// Also accepts unlisted alternative names. Returns null if there is no such tool.
const ToolDefinition* find_tool(std::string_view name);

// Returns the text that tells a model when to call each tool.
std::string_view instructions();

}  // namespace om::mcp
