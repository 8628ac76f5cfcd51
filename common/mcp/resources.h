// The MCP resources that a user can attach to a chat: memory://recent and memory://<profile>.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/mcp/session.h"

namespace om::mcp {

constexpr std::string_view kResourceType = "text/plain";

struct Resource {
  std::string uri;
  std::string_view name;
  std::string_view description;
};

std::vector<Resource> resources(const Session& session);
std::vector<Resource> resource_templates();

// Returns nothing for another URI scheme, or for another profile that is not served or does not exist.
std::optional<std::string> resource_text(Session& session, std::string_view uri);

}  // namespace om::mcp
