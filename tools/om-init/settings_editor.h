// Adds our entries to one file of an assistant's settings, or removes them. Each kind of entry is implemented
// in its own edit_*.cc.
//
// An entry that is on the receipt is ours, and may be updated or removed. An entry that the user wrote is
// used instead of ours and left alone, except that the path of a tool that has moved is corrected.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "common/base/util/strings.h"
#include "tools/om-init/plan.h"
#include "tools/om-init/users_file.h"

namespace om::init {

using setup::Client;
using setup::Dialect;
using setup::JsonText;
using setup::Pointer;
using setup::Server;
using setup::Words;

inline Pointer below(Pointer pointer, const std::string& name) {
  pointer.push_back(name);
  return pointer;
}

// Works on a copy of the file's text and of its part of the receipt. Nothing is written until the step that
// finish() adds to the plan is run. The functions throw Error if the file cannot be parsed or edited.
class SettingsEditor {
 public:
  SettingsEditor(Plan& plan, Client client, const Path& path);

  void ensure_server();
  // Adds what our entry needs besides its command. An entry from an earlier run may lack some of it.
  void complete_server();
  // Removes the "trust": true that earlier versions wrote for Gemini CLI, even if their receipt is gone.
  void remove_trust(const Server& server);
  // Returns the entry that runs om-mcp on this store, whoever wrote it.
  std::optional<Server> connected_server() const;
  void warn_if_server_is_off() const;

  void ensure_approvals(const Server& server);
  void ensure_policy(const Server& server);

  void ensure_hooks();
  void warn_if_hooks_are_off() const;
  void ensure_plugin();

  // Removes what the receipt lists, except for hooks and plugins if `keep_hooks`.
  void remove_ours(bool keep_hooks);

  // Adds the step that saves the changes. Returns false if there are none.
  bool finish();

 private:
  template <typename Change>
  void edit(const Change& change) {
    if (setup::is_blank_json(text_) && std::ranges::count(addition_.made, Pointer()) == 0)
      addition_.made.emplace_back();
    JsonText settings = setup::settings_in(text_);
    change(settings);
    text_ = settings.text();
  }

  // Adds the member `name` with the value `empty`, unless it exists.
  void ensure_container(JsonText& settings, const Pointer& parent, const std::string& name,
                        std::string_view empty);
  // Removes the containers that were added to hold our entries, unless they now hold something else.
  void remove_containers();
  void warn_about_setting(std::string_view setting, std::string_view what) const;

  bool is_ours(const Server& server) const;
  void add_server(const Server& server);
  // Changes the entry's command, and keeps anything else that the user has put in it.
  void set_server(const Server& before, const Server& after);
  // Sets the member at `path` in the server's entry, unless it has a value.
  void ensure_member(const Server& server, const Pointer& path, const std::string& json,
                     const std::string& detail);
  void remove_server();

  std::optional<Pointer> find_approval(const std::string& rule) const;
  void remove_approvals();

  template <typename Test>
  std::optional<setup::Hook> find_hook(const std::string& event, const Test& test) const {
    for (setup::Hook& hook : hooks_in(setup::settings_in(text_))) {
      if (hook.event == event && test(hook.command)) return std::move(hook);
    }
    return std::nullopt;
  }
  void ensure_hook(const std::string& event, std::string_view tool, const std::string& command);
  void remove_hooks();
  void remove_plugin();

  // Whether the file on disk holds anything that om-init did not write.
  bool needs_backup() const;
  // Saves the receipt first, so that a crash cannot leave an entry in the file that the receipt lacks.
  void save(Backup backup) const;
  void save_undone(bool deletes_file, Backup backup) const;

  Plan& plan_;
  Client client_;
  UsersFile file_;
  std::string text_;
  setup::Addition addition_;
  Words details_;  // Describe the changes.
  Words left_;     // Describe entries that were not removed.
  bool changes_hooks_ = false;
};

}  // namespace om::init
