// The state that one MCP server keeps for its store.
#pragma once

#include <optional>
#include <string>

#include "common/ingest/ingester.h"
#include "common/memory/dream/dream_trigger.h"
#include "common/search/query/recall.h"
#include "common/store/project/profiles.h"

namespace om::mcp {

// The folder, project and profile that a call applies to.
struct Scope {
  Path folder;
  Project project;
  std::string profile;
};

// The constructor's reference arguments must outlive the Session. Its destructor stops any dream that it
// started.
class Session {
 public:
  // If `profile` is empty, uses the profile configured for `folder` or for its project `here`.
  Session(const Store& store, const Config& config, std::string profile, Project here,
          Diagnostics& diagnostics, Path folder = {});
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  const Store& store() const { return recall_.store(); }
  const Config& config() const { return config_; }
  Diagnostics& diagnostics() { return diagnostics_; }
  search::Recall& recall() { return recall_; }
  memory::DreamTrigger& dream_trigger() { return dream_trigger_; }
  ingest::Ingester& ingester();

  // Returns the server's own scope, overridden by the call's profile or absolute project path if given.
  Scope scope(const std::string& user_id = {}, const std::string& project = {}) const;
  // Like scope(), but throws Error if the profile is not served to assistants.
  Scope assistants_scope(const std::string& user_id, const std::string& project = {}) const;
  // True for the server's own profile and those in "mcp.profiles".
  bool serves(const std::string& profile) const;

  // The branch in the call's project if that is an absolute path, or in the server's folder if there is none.
  std::string branch_of(const std::string& project) const;
  Time started() const { return started_; }

  // Stores what agents that were cut off have left in their transcripts.
  void read_transcripts() const;

  // Waits until new turns are processed. Returns a note for the model if that times out, and "" otherwise.
  std::string_view refresh();

  // Throws Error if another writer holds the store for too long, because waiting blocks all other calls.
  void await_writers() const;

 private:
  const Config& config_;
  Diagnostics& diagnostics_;
  std::string chosen_profile_;
  Profiles profiles_;
  Scope own_;
  std::chrono::milliseconds wait_limit_;
  Time started_ = now();
  search::Recall recall_;
  memory::DreamTrigger dream_trigger_;
  // Created on first use, because compiling its patterns would delay the first reply.
  std::optional<ingest::Ingester> ingester_;
};

}  // namespace om::mcp
