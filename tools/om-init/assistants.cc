// om-mcp, the approval of its reading tools, and the hooks, in each assistant's settings.
//
// An entry that is on the receipt is ours to change and to take out. One that the user wrote stands in for
// ours and is left alone, unless it names a tool that is no longer there: then only that is mended.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <set>
#include <utility>

#include "common/base/strings.h"
#include "common/json/writer.h"
#include "common/setup/toml_servers.h"
#include "tools/om-init/allowances.h"
#include "tools/om-init/plan.h"
#include "tools/om-init/users_file.h"

namespace om::init {
namespace {

using setup::Client;
using setup::Dialect;
using setup::JsonText;
using setup::Pointer;
using setup::Server;
using setup::Words;

constexpr std::string_view kApproval = "approval of the tools that only read";

Pointer below(Pointer pointer, const std::string& name) {
  pointer.push_back(name);
  return pointer;
}

// The members that say what to run.
std::vector<std::pair<std::string, std::string>> command_members(Dialect dialect, const Words& command) {
  json::Writer out;
  if (dialect == Dialect::kOpenCode) return {{"command", out.list(command).take()}};
  return {{"command", out.value(command.front()).take()},
          {"args", out.list(Words(command.begin() + 1, command.end())).take()}};
}

std::string server_entry(Dialect dialect, const Words& command) {
  json::Writer out;
  out.begin_object();
  if (dialect == Dialect::kTyped) out.field("type", "stdio");
  if (dialect == Dialect::kOpenCode) out.field("type", "local");
  for (const auto& [name, json] : command_members(dialect, command)) out.key(name).raw(json);
  return out.end_object().take();
}

std::string hook_entry(const std::string& command, int timeout) {
  json::Writer out;
  out.begin_object().key("hooks").begin_array().begin_object();
  out.field("type", "command").field("command", command).field("timeout", timeout);
  return out.end_object().end_array().end_object().take();
}

// The changes to one file, made to a copy of its text and of its part of the receipt.
class Editing {
 public:
  Editing(Plan& plan, Client client, const Path& path)
      : plan_(plan), client_(std::move(client)), file_(path), text_(file_.text()) {
    if (const auto known = plan.receipt.additions.find(path); known != plan.receipt.additions.end())
      addition_ = known->second;
    if (!file_.exists()) addition_ = {.made_file = true};
    addition_.client = client_.name;
  }

  void put_server() {
    const Server wanted{plan_.tool.config().text("mcp.name").value_or("onememory"),
                        plan_.installation.command("om-mcp")};
    std::vector<Server> servers = servers_in(client_, text_);
    auto found =
        std::ranges::find_if(servers, [&](const Server& server) { return server == addition_.server; });
    if (found != servers.end()) {
      if (found->name == wanted.name) return set_server(*found, wanted);
      take_server();
    }
    servers = servers_in(client_, text_);
    found = std::ranges::find_if(
        servers, [&](const Server& server) { return plan_.installation.runs(server.command, "om-mcp"); });
    if (found != servers.end()) {
      Server mended = *found;
      if (setup::missing_tool(found->command) == found->command.front())
        mended.command.front() = wanted.command.front();
      return set_server(*found, mended);
    }
    if (std::ranges::count(servers, wanted.name, &Server::name) > 0) {
      throw Error(
          fmt::format("has an MCP server \"{}\" already, which runs something else or serves another store",
                      wanted.name),
          "remove that entry, or give ours another name with mcp.name");
    }
    add_server(wanted);
  }

  // What our entry needs besides its command. It may have been written before that was known.
  void complete_server() {
    const std::vector<Server> servers = servers_in(client_, text_);
    const auto ours = std::ranges::find_if(servers, [&](const Server& server) { return is_ours(server); });
    if (ours == servers.end()) return;
    const Config config(plan_.store().config());
    if (client_.dialect == Dialect::kToml) {
      const Words variables = needed_variables(config);
      if (std::exchange(text_, with_toml_variables(text_, *ours, variables)) != text_)
        details_.push_back("+ passed on to it: " + join(variables, ", "));
    } else if (client_.dialect == Dialect::kOpenCode) {
      put_member(*ours, {"codemode"}, "false", "all its tools are shown to the model");
    } else if (client_.dialect == Dialect::kGemini) {
      // It passes on all variables but those that look like keys.
      for (const std::string& name : key_variables(config))
        put_member(*ours, {"env", name}, "\"${" + name + ":-}\"", "passed on to it: " + name);
    }
  }

  // An earlier om-init wrote that, and its receipt may be gone.
  void take_trust(const Server& server) {
    if (!is_trusted(client_, text_, server.name)) return;
    const Pointer entry{client_.servers_key(), server.name};
    const bool is_as_written = server.command.front().starts_with('/') &&
                               setup::settings_in(text_).at(entry).size() == 3 &&
                               setup::settings_in(text_).at(below(entry, "args")).is_array();
    if (!is_ours(server) && !is_as_written) return;
    edit([&](JsonText& settings) { settings.remove(below(entry, "trust")); });
    details_.emplace_back(R"(- "trust": true, which lets the tools that write run unasked)");
  }

  std::optional<Server> wired_server() const {
    for (Server& server : servers_in(client_, text_)) {
      if (plan_.installation.runs(server.command, "om-mcp")) return std::move(server);
    }
    return std::nullopt;
  }

  void put_approvals(const Server& server) {
    const Words wanted = claude_approvals(server.name);
    if (!std::ranges::all_of(addition_.approvals,
                             [&](const auto& rule) { return std::ranges::count(wanted, rule) > 0; }))
      take_approvals();
    const std::string before = text_;
    for (const std::string& rule : wanted) {
      if (find_approval(rule)) continue;
      edit([&](JsonText& settings) {
        provide(settings, {}, "permissions", "{}");
        provide(settings, {"permissions"}, "allow", "[]");
        settings.add({"permissions", "allow"}, "", json::Writer().value(rule).take());
      });
      if (std::ranges::count(addition_.approvals, rule) == 0) addition_.approvals.push_back(rule);
    }
    if (text_ != before) details_.push_back(fmt::format("+ {}", kApproval));
  }

  void put_policy(const Server& server) {
    if (file_.exists() && !is_our_policy(text_)) return;
    text_ = gemini_policy(server.name);
    details_.push_back(fmt::format("+ {}", kApproval));
  }

  void take_approvals() {
    const std::string before = text_;
    if (is_our_policy(text_)) text_.clear();
    for (const std::string& rule : std::exchange(addition_.approvals, {})) {
      if (const auto place = find_approval(rule)) edit([&](JsonText& settings) { settings.remove(*place); });
    }
    if (text_ != before) details_.push_back(fmt::format("- {}", kApproval));
  }

  void put_hooks() {
    // To an assistant, a hook's status 2 means that it must not go on.
    const setup::Installation& tools = plan_.installation;
    for (const std::string& event : client_.recall_events)
      put_hook(event, "om-grep", tools.script("om-grep", {"--hook"}));
    for (const std::string& event : client_.store_events) {
      put_hook(
          event, "om-parse",
          tools.script("om-parse", {"--hook"}) + " | " + tools.script("om-score", {"--quiet"}) + " || true");
    }
  }

  void warn_if_server_is_off() const {
    if (client_.dialect != Dialect::kToml) return;
    for (const Server& server : servers_in(client_, text_)) {
      if (plan_.installation.runs(server.command, "om-mcp") && setup::is_toml_server_off(text_, server.name))
        warn_of_switch("enabled = false", "om-mcp");
    }
  }

  void warn_if_hooks_are_off() const {
    if (setup::settings_in(text_).at({"disableAllHooks"}).is_true())
      warn_of_switch("disableAllHooks", "the hooks");
  }

  void take_server() {
    const bool is_there =
        addition_.server && std::ranges::any_of(servers_in(client_, text_),
                                                [&](const Server& server) { return is_ours(server); });
    const std::optional<Server> ours = std::exchange(addition_.server, std::nullopt);
    if (!is_there) return;
    if (client_.dialect == Dialect::kToml) {
      text_ = setup::without_toml_server(text_, ours->name);
    } else {
      edit([&](JsonText& settings) { settings.remove(entry_of(client_, settings, ours->name)); });
    }
    details_.push_back(fmt::format("- MCP server \"{}\"", ours->name));
  }

  void take_hooks() {
    const auto hooks = std::exchange(addition_.hooks, {});
    for (const auto& [event, command] : hooks) {
      const auto hook =
          find_hook(event, [&, ours = command](const std::string& each) { return each == ours; });
      if (!hook) {
        if (find_hook(event, [](const std::string& each) {
              return contains(each, "om-") && contains(each, " --hook");
            })) {
          plan_.kept.push_back(fmt::format("Left, as you have changed it: the hook {} in {}", event,
                                           setup::short_name(file_.path())));
        }
        continue;
      }
      const Pointer group(hook->pointer.begin(), hook->pointer.end() - 2);
      edit([&](JsonText& settings) {
        settings.remove(settings.at(below(group, "hooks")).size() == 1 ? group : hook->pointer);
      });
      details_.push_back("- hook " + event);
    }
  }

  // What was made to hold our entries, if nothing else has moved in.
  void take_containers() {
    for (auto made = addition_.made.rbegin(); made != addition_.made.rend(); ++made) {
      if (!setup::settings_in(text_).is_hollow(*made)) continue;
      if (!made->empty()) edit([&](JsonText& settings) { settings.remove(*made); });
      if (made->empty() && trim(text_) == "{}") text_.clear();
    }
  }

  // Adds the step that saves the changes, if there are any.
  bool finish() {
    const bool is_undone = plan_.options.undo && !addition_.server && addition_.hooks.empty();
    if (text_ == file_.text() && !is_undone) return false;
    if (text_ != file_.text()) file_.check_writable();
    const bool removes = is_undone && addition_.made_file && trim(text_).empty();
    const char* fate = !file_.exists() ? (is_undone ? " (gone)" : " (new)")
                       : removes       ? " (removed)"
                                       : " (backed up beside it)";
    if (details_.empty()) details_.emplace_back("holds nothing of ours any more");
    if (changes_hooks_ || addition_.time == Time()) addition_.time = now();
    plan_.steps.push_back({.title = client_.title + ": " + setup::short_name(file_.path()) + fate,
                           .details = details_,
                           .run = [*this, is_undone, removes] { is_undone ? save_undone(removes) : save(); },
                           .advice = changes_hooks_ && !client_.approval.empty()
                                         ? client_.approval + "."
                                         : "Restart the assistants that are running."});
    return true;
  }

 private:
  bool is_ours(const Server& server) const {
    const std::optional<Server>& ours = addition_.server;
    return ours && (server == *ours ||
                    (server.name == ours->name && plan_.installation.runs(server.command, "om-mcp")));
  }

  // Unless the entry has a value there.
  void put_member(const Server& server, const Pointer& path, const std::string& json,
                  const std::string& detail) {
    edit([&](JsonText& settings) {
      Pointer parent = entry_of(client_, settings, server.name);
      for (const std::string& name : path) {
        const bool is_last = &name == &path.back();
        if (!settings.at(below(parent, name)).exists()) {
          settings.add(parent, name, is_last ? json : "{}");
          if (is_last) details_.push_back("+ " + detail);
        } else if (!settings.at(below(parent, name)).is_object()) {
          return;
        }
        parent.push_back(name);
      }
    });
  }

  std::optional<Pointer> find_approval(const std::string& rule) const {
    const JsonText settings = setup::settings_in(text_);
    const Pointer list{"permissions", "allow"};
    for (std::size_t at = 0; const json::Value each : settings.at(list).items()) {
      if (each.str() == rule) return below(list, std::to_string(at));
      ++at;
    }
    return std::nullopt;
  }

  void warn_of_switch(std::string_view setting, std::string_view what) const {
    plan_.warnings.push_back(
        {.file = file_.path(),
         .cause = fmt::format("{} keeps {} from running {}", setting, client_.title, what),
         .remedy = "take that out, unless you mean it"});
  }

  template <typename Change>
  void edit(const Change& change) {
    if (trim(text_).empty() && std::ranges::count(addition_.made, Pointer()) == 0)
      addition_.made.emplace_back();
    JsonText settings = setup::settings_in(text_);
    change(settings);
    text_ = settings.text();
  }

  // Makes the member `name` as `empty` unless it is there.
  void provide(JsonText& settings, const Pointer& parent, const std::string& name, std::string_view empty) {
    const Pointer pointer = below(parent, name);
    const json::Value value = settings.at(pointer);
    const json::Type wanted = json::Document(empty).root().type();
    if (value.type() == wanted) return;
    if (value)
      throw Error(fmt::format("\"{}\" is {}, where {} belongs", join(pointer, "."), describe(value.type()),
                              describe(wanted)));
    if (value.exists()) return settings.replace(pointer, empty);
    settings.add(parent, name, empty);
    if (std::ranges::count(addition_.made, pointer) == 0) addition_.made.push_back(pointer);
  }

  void add_server(const Server& server) {
    if (client_.dialect == Dialect::kToml) {
      text_ = with_toml_server(text_, server);
    } else {
      edit([&](JsonText& settings) {
        provide(settings, {}, client_.servers_key(), "{}");
        settings.add({client_.servers_key()}, server.name, server_entry(client_.dialect, server.command));
      });
    }
    addition_.server = server;
    details_.push_back(
        fmt::format("+ MCP server \"{}\": {}", server.name, setup::shell_line(server.command)));
  }

  // Whatever else the user has put in the entry stays.
  void set_server(const Server& before, const Server& after) {
    if (before == after) return;
    if (client_.dialect == Dialect::kToml) {
      text_ = with_toml_server(text_, after);
    } else {
      edit([&](JsonText& settings) {
        const Pointer entry = entry_of(client_, settings, after.name);
        for (const auto& [name, json] : command_members(client_.dialect, after.command)) {
          const json::Value value = settings.at(below(entry, name));
          if (!value.exists())
            settings.add(entry, name, json);
          else if (value.dump() != json)
            settings.replace(below(entry, name), json);
        }
      });
    }
    if (addition_.server == before) addition_.server = after;
    details_.push_back(fmt::format("~ MCP server \"{}\": {}", after.name, setup::shell_line(after.command)));
  }

  template <typename Test>
  std::optional<setup::Hook> find_hook(const std::string& event, const Test& test) const {
    for (setup::Hook& hook : hooks_in(setup::settings_in(text_))) {
      if (hook.event == event && test(hook.command)) return std::move(hook);
    }
    return std::nullopt;
  }

  void put_hook(const std::string& event, std::string_view tool, const std::string& command) {
    const auto recorded = addition_.hooks.find(event);
    const auto ours = find_hook(event, [&](const std::string& each) {
      return recorded != addition_.hooks.end() && each == recorded->second;
    });
    const auto hook = ours ? ours : find_hook(event, [&](const std::string& each) {
      return plan_.installation.runs(setup::shell_words(each), tool);
    });
    if (hook &&
        (hook->command == command || (!ours && !setup::missing_tool(setup::shell_words(hook->command)))))
      return;
    edit([&](JsonText& settings) {
      if (hook)
        return settings.replace(below(hook->pointer, "command"), json::Writer().value(command).take());
      provide(settings, {}, "hooks", "{}");
      provide(settings, {"hooks"}, event, "[]");
      settings.add({"hooks", event}, "", hook_entry(command, client_.hook_timeout));
    });
    if (ours || !hook) addition_.hooks[event] = command;
    details_.push_back(fmt::format("{} hook {}: {}", hook ? '~' : '+', event, command));
    changes_hooks_ = true;
  }

  // The receipt goes first, so that no entry is ever in the file without being on it.
  void save() const {
    const auto before = plan_.receipt.additions;
    plan_.receipt.additions[file_.path()] = addition_;
    plan_.save_receipt();
    try {
      file_.write(plan_, text_);
    } catch (const Error&) {
      if (UsersFile(file_.path()).text() == text_) throw;  // Only the sync of its folder has failed.
      plan_.receipt.additions = before;
      plan_.save_receipt();
      throw;
    }
  }

  void save_undone(bool removes) const {
    if (removes) file_.remove(plan_);
    if (!removes && text_ != file_.text()) file_.write(plan_, text_);
    plan_.receipt.additions.erase(file_.path());
    plan_.save_receipt();
  }

  Plan& plan_;
  Client client_;
  UsersFile file_;
  std::string text_;
  setup::Addition addition_;
  std::vector<std::string> details_;
  bool changes_hooks_ = false;
};

// A file that cannot be edited is refused, and the others go on. Returns whether it is as it should be
// already.
template <typename Change>
bool plan_file(Plan& plan, const Client& client, const Path& file, const Change& change) {
  try {
    Editing editing(plan, client, file);
    change(editing);
    return !editing.finish();
  } catch (const Error& error) {
    Problem problem = setup::in_file(error, file);
    problem.cause += "; the file is left as it is";
    if (problem.remedy.empty())
      problem.remedy = "mend it and run om-init again, or pass --skip " + client.name;
    plan.refusals.push_back(std::move(problem));
    return false;
  }
}

Path policy_file(const Plan& plan, const Client& client) {
  const setup::Installation& tools = plan.installation;
  return client.policies_folder /
         (tools.is_usual_store() ? "onememory.toml" : "onememory-" + tools.tag() + ".toml");
}

// Returns whether all is as it should be already.
bool plan_client(Plan& plan, const Client& client) {
  const Path hooks = plan.skips("hooks") ? Path() : client.hooks_file;
  const Path policy = client.policies_folder.empty() ? Path() : policy_file(plan, client);
  // The server's file comes first: the approvals are for the name that it has there.
  std::vector<Path> files;
  for (const Path& file : {client.servers_file, hooks, client.permissions_file, policy}) {
    if (!file.empty() && std::ranges::count(files, file) == 0) files.push_back(file);
  }
  std::optional<Server> server;
  bool is_in_place = true;
  for (const Path& file : files) {
    is_in_place &= plan_file(plan, client, file, [&](Editing& editing) {
      if (file == client.servers_file) {
        editing.put_server();
        editing.complete_server();
        editing.warn_if_server_is_off();
        server = editing.wired_server();
        if (server) editing.take_trust(*server);
      }
      if (file == hooks) {
        editing.put_hooks();
        editing.warn_if_hooks_are_off();
      }
      if (server && file == client.permissions_file) editing.put_approvals(*server);
      if (server && file == policy) editing.put_policy(*server);
    });
  }
  return is_in_place;
}

}  // namespace

void plan_assistants(Plan& plan) {
  Words missing;
  for (const Client& client : setup::all_clients()) {
    if (!client.is_installed()) missing.push_back(client.title);
    if (client.is_installed() && !plan.skips(client.name) && plan_client(plan, client))
      plan.kept.push_back("In place: " + client.title);
  }
  if (!missing.empty()) plan.kept.push_back("Not found: " + join(missing, ", "));
}

void plan_passing_variables(Plan& plan) {
  for (const Client& client : setup::all_clients()) {
    if (plan.receipt.additions.contains(client.servers_file))
      plan_file(plan, client, client.servers_file, [](Editing& editing) { editing.complete_server(); });
  }
}

void plan_undoing_assistants(Plan& plan) {
  for (const Client& client : setup::all_clients()) {
    if (plan.skips(client.name)) continue;
    for (const auto& [file, addition] : plan.receipt.additions) {
      if (addition.client != client.name) continue;
      plan_file(plan, client, file, [&](Editing& editing) {
        if (!plan.skips("hooks")) editing.take_hooks();
        editing.take_server();
        editing.take_approvals();
        editing.take_containers();
      });
    }
    for (const Path& file : std::set{client.servers_file, client.hooks_file}) {
      if (file.empty() || plan.receipt.additions.contains(file) || ::access(file.c_str(), R_OK) != 0)
        continue;
      const std::string text = UsersFile(file).text();
      if (contains(text, "om-mcp") || contains(text, " --hook")) {
        plan.kept.push_back("Left, as om-init has no record of writing them: the entries in " +
                            setup::short_name(file));
      }
    }
  }
}

}  // namespace om::init
