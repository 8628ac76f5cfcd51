#include "common/mcp/session.h"

#include <algorithm>

#include "common/base/os/files.h"
#include "common/memory/dream/transcript_trigger.h"

namespace om::mcp {

using std::chrono::seconds;

Session::Session(const Store& store, const Config& config, std::string profile, Project here,
                 Diagnostics& diagnostics, Path folder)
    : config_(config),
      diagnostics_(diagnostics),
      chosen_profile_(std::move(profile)),
      profiles_(config, chosen_profile_),
      own_{std::move(folder), std::move(here)},
      wait_limit_(memory::configured_wait_limit(config, "mcp.wait", seconds(3))),
      recall_(store, config, diagnostics),
      dream_trigger_(store, config) {
  own_.profile = profiles_.of(own_.folder.native(), own_.project);
}

Session::~Session() { dream_trigger_.stop(std::chrono::milliseconds(500)); }

ingest::Ingester& Session::ingester() {
  if (!ingester_) ingester_.emplace(store(), config_, own_.profile, diagnostics_);
  return *ingester_;
}

Scope Session::scope(const std::string& user_id, const std::string& project) const {
  Scope scope = own_;
  if (const Path folder = expand_home(project); folder.is_absolute()) {
    scope.folder = folder;
    scope.project = project_at(folder);
    if (std::string owner = profiles_.assigned_to(folder.native(), scope.project); !owner.empty())
      scope.profile = std::move(owner);
  }
  if (!user_id.empty()) scope.profile = user_id;
  return scope;
}

Scope Session::assistants_scope(const std::string& user_id, const std::string& project) const {
  Scope named = scope(user_id, project);
  if (serves(named.profile)) return named;
  throw Error(user_id.empty() ? "that project is in another profile, which this server does not serve"
                              : R"(this server does not serve that profile; leave "user_id" out)",
              "the user can allow a profile with mcp.profiles in config.json");
}

bool Session::serves(const std::string& profile) const {
  return profile == own_.profile ||
         std::ranges::count(config_.texts("mcp.profiles").value_or(std::vector<std::string>()), profile) > 0;
}

std::string Session::branch_of(const std::string& project) const {
  return branch_at(project.empty() ? own_.folder : Path(expand_home(project)));
}

void Session::read_transcripts() const {
  memory::store_recent_transcripts(store(), config_, chosen_profile_, wait_limit_);
}

std::string_view Session::refresh() {
  return dream_trigger_.catch_up(wait_limit_)
             ? ""
             : "\nThe latest chats are still being read; search_memory finds them already.";
}

void Session::await_writers() const {
  try {
    if (!stamp_of(store().root()) || memory::await_lock(store(), "write", seconds(20))) return;
  } catch (const SystemError&) {
    return;  // The write that follows reports the problem and its remedy.
  }
  throw Error("the store is busy, and nothing was changed", "try again in a minute");
}

}  // namespace om::mcp
