// One server's hold on the store.
#pragma once

#include <optional>
#include <string>

#include "common/ingest/ingester.h"
#include "common/memory/dream/dream_trigger.h"
#include "common/search/query/recall.h"
#include "common/store/project/profiles.h"

namespace om::mcp {

// Where a call is made from, and for whom.
struct Scope {
  Path folder;
  Project project;
  std::string profile;
};

// What it refers to must outlive it. No dream that it starts outlives it.
class Session {
 public:
  // Without a `profile`, that of the folder counts: of `folder`, or of `here`, in which it lies.
  Session(const Store& store, const Config& config, std::string profile, Project here,
          Diagnostics& diagnostics, Path folder = {});
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  const Store& store() const { return recall_.store(); }
  const Config& config() const { return config_; }
  Diagnostics& diagnostics() { return diagnostics_; }
  search::Recall& recall() { return recall_; }
  memory::Dreamer& dreamer() { return dreamer_; }
  ingest::Ingester& door();

  // The server's own, but for what a call names: a profile, or a project by its absolute path.
  Scope scope(const std::string& user_id = {}, const std::string& project = {}) const;
  // The same for an assistant. Throws Error if that is a profile which it is not served.
  Scope assistants_scope(const std::string& user_id, const std::string& project = {}) const;
  // The server's own profile, and those of "mcp.profiles".
  bool serves(const std::string& profile) const;

  // Waits for the dream of any new turns. Returns what the model should be told if that takes too long, or
  // "".
  std::string_view refresh();

  // Throws Error if another writer keeps the store for long, since no other call is answered meanwhile.
  void await_writers() const;

 private:
  const Config& config_;
  Diagnostics& diagnostics_;
  Profiles profiles_;
  Scope own_;
  memory::Patience patience_;
  search::Recall recall_;
  memory::Dreamer dreamer_;
  std::optional<ingest::Ingester>
      ingester_;  // Made on first use: compiling its patterns would delay the first reply.
};

}  // namespace om::mcp
