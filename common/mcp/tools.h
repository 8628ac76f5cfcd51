// What an assistant can ask of the store. Adding a tool is one function and one row in tools.cc.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/ingest/door.h"
#include "common/mcp/arguments.h"
#include "common/project/project.h"
#include "common/recall/recall.h"

namespace om::mcp {

// One server's hold on the store. What it refers to must outlive it.
class Session {
 public:
  Session(const Store& store, const Config& config, std::string profile, Project here,
          Diagnostics& diagnostics)
      : config_(config),
        profile_(std::move(profile)),
        here_(std::move(here)),
        diagnostics_(diagnostics),
        recall_(store, config, diagnostics) {}

  const Store& store() const { return recall_.store(); }
  const Config& config() const { return config_; }
  const std::string& profile() const { return profile_; }
  const Project& here() const { return here_; }
  Recall& recall() { return recall_; }
  // Made on first use: compiling its patterns would delay the first reply.
  Door& door() {
    if (!door_) door_.emplace(store(), config_, profile_, diagnostics_);
    return *door_;
  }

 private:
  const Config& config_;
  std::string profile_;
  Project here_;
  Diagnostics& diagnostics_;
  Recall recall_;
  std::optional<Door> door_;
};

struct ToolDefinition {
  std::string_view name;
  std::string_view title;
  std::string_view description;
  bool read_only;
  std::vector<Parameter> parameters;
  // Returns the text of the answer. Throws Error for what the model should be told.
  std::string (*call)(Session& session, const Arguments& arguments);
};

const std::vector<ToolDefinition>& tool_definitions();

// When to call what, for the model.
std::string_view instructions();

}  // namespace om::mcp
