// Puts our entries into one file of an assistant's settings, and takes them out. Each kind of entry has a
// source file of its own.
//
// An entry that is on the receipt is ours to change and to take out. One that the user wrote stands in for
// ours and is left alone, unless it names a tool that is no longer there: then only that is mended.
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

// The changes to one file, made to a copy of its text and of its part of the receipt.
class Editing {
 public:
  Editing(Plan& plan, Client client, const Path& path);
  void put_server();
  // What our entry needs besides its command. It may have been written before that was known.
  void complete_server();
  // An earlier om-init wrote that, and its receipt may be gone.
  void take_trust(const Server& server);
  std::optional<Server> wired_server() const;
  void put_approvals(const Server& server);
  void put_policy(const Server& server);
  void take_approvals();
  void put_hooks();
  void warn_if_server_is_off() const;
  void warn_if_hooks_are_off() const;
  void take_server();
  void take_hooks();
  // What was made to hold our entries, if nothing else has moved in.
  void take_containers();
  // Adds the step that saves the changes, if there are any.
  bool finish();

 private:
  bool is_ours(const Server& server) const;
  // Unless the entry has a value there.
  void put_member(const Server& server, const Pointer& path, const std::string& json,
                  const std::string& detail);
  std::optional<Pointer> find_approval(const std::string& rule) const;
  void warn_of_switch(std::string_view setting, std::string_view what) const;

  template <typename Change>
  void edit(const Change& change) {
    if (trim(text_).empty() && std::ranges::count(addition_.made, Pointer()) == 0)
      addition_.made.emplace_back();
    JsonText settings = setup::settings_in(text_);
    change(settings);
    text_ = settings.text();
  }

  // Makes the member `name` as `empty` unless it is there.
  void provide(JsonText& settings, const Pointer& parent, const std::string& name, std::string_view empty);
  void add_server(const Server& server);
  // Whatever else the user has put in the entry stays.
  void set_server(const Server& before, const Server& after);

  template <typename Test>
  std::optional<setup::Hook> find_hook(const std::string& event, const Test& test) const {
    for (setup::Hook& hook : hooks_in(setup::settings_in(text_))) {
      if (hook.event == event && test(hook.command)) return std::move(hook);
    }
    return std::nullopt;
  }

  void put_hook(const std::string& event, std::string_view tool, const std::string& command);
  // The receipt goes first, so that no entry is ever in the file without being on it.
  void save() const;
  void save_undone(bool removes) const;

  Plan& plan_;
  Client client_;
  UsersFile file_;
  std::string text_;
  setup::Addition addition_;
  std::vector<std::string> details_;
  bool changes_hooks_ = false;
};

}  // namespace om::init
