// Decides which of our entries go in which files of each assistant's settings.
#include <unistd.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "common/base/util/strings.h"
#include "common/setup/install/plugin.h"
#include "tools/om-init/plan.h"
#include "tools/om-init/settings_editor.h"

namespace om::init {
namespace {

// Returns true if the file needs no change. A file that cannot be edited is reported and skipped.
template <typename Change>
bool plan_file(Plan& plan, const Client& client, const Path& file, const Change& change) {
  try {
    SettingsEditor editor(plan, client, file);
    change(editor);
    return !editor.finish();
  } catch (const Error& error) {
    Problem problem = setup::in_file(error, file);
    problem.cause += "; the file is left as it is";
    if (problem.remedy.empty())
      problem.remedy = "fix it and run om-init again, or pass --skip " + client.name;
    plan.refusals.push_back(std::move(problem));
    return false;
  }
}

Path policy_file(const Plan& plan, const Client& client) {
  const setup::Installation& tools = plan.installation;
  return client.policies_folder /
         (tools.is_default_store() ? "onememory.toml" : "onememory-" + tools.tag() + ".toml");
}

// Returns true if the client needs no change. Files in `planned` are skipped: the two Copilots share one.
bool plan_client(Plan& plan, const Client& client, std::set<Path>& planned) {
  const bool with_hooks = !plan.skips("hooks");
  const Path hooks = with_hooks ? client.hooks.file : Path();
  const Path plugin = with_hooks && !client.plugin.folder.empty()
                          ? plugin_file(client, plan.installation, plan.receipt)
                          : Path();
  const Path policy = client.policies_folder.empty() ? Path() : policy_file(plan, client);
  std::optional<Server> server;
  bool is_in_place = true;
  // The server's file comes first, because the approvals use the name that the server has there.
  for (const Path& file : {client.servers.file, hooks, plugin, client.permissions_file, policy}) {
    if (file.empty() || !planned.insert(file).second) continue;
    is_in_place &= plan_file(plan, client, file, [&](SettingsEditor& editor) {
      if (file == client.servers.file) {
        editor.ensure_server();
        editor.complete_server();
        editor.warn_if_server_is_off();
        server = editor.connected_server();
        if (server) editor.remove_trust(*server);
      }
      if (file == hooks) {
        editor.ensure_hooks();
        editor.warn_if_hooks_are_off();
      }
      if (file == plugin) editor.ensure_plugin();
      if (server && file == client.permissions_file) editor.ensure_approvals(*server);
      if (server && file == policy) editor.ensure_policy(*server);
    });
  }
  return is_in_place;
}

// Returns the client for which `file` was edited, or null. The environment may have changed since, so a
// client whose settings have the same file name elsewhere is the next best match.
const Client* owner_of(const std::vector<Client>& clients, const std::string& name, const Path& file) {
  const auto likeness = [&](const Client& client) {
    return std::tuple(client.name == name, client.servers.file == file,
                      client.servers.file.filename() == file.filename());
  };
  const Client& best = *std::ranges::max_element(clients, {}, likeness);
  return best.name == name ? &best : nullptr;
}

}  // namespace

void plan_assistants(Plan& plan) {
  std::set<Path> planned;
  bool found_any = false;
  for (const Client& client : setup::all_clients()) {
    if (!client.is_installed()) continue;
    found_any = true;
    if (!plan.skips(client.name) && plan_client(plan, client, planned))
      plan.kept.push_back("In place: " + client.title);
  }
  if (!found_any) plan.kept.emplace_back("Found no assistant; om-init(1) lists those that it looks for");
}

void plan_passing_variables(Plan& plan) {
  for (const Client& client : setup::all_clients()) {
    if (plan.receipt.additions.contains(client.servers.file))
      plan_file(plan, client, client.servers.file, [](SettingsEditor& editor) { editor.complete_server(); });
  }
}

void plan_undoing_assistants(Plan& plan) {
  const std::vector<Client> clients = setup::all_clients();
  for (const auto& [file, addition] : plan.receipt.additions) {
    const Client* client = owner_of(clients, addition.client, file);
    if (client == nullptr || plan.skips(client->name)) continue;
    plan_file(plan, *client, file, [&](SettingsEditor& editor) { editor.remove_ours(plan.skips("hooks")); });
  }

  std::set<Path> unrecorded;
  for (const Client& client : clients) {
    if (plan.skips(client.name)) continue;
    unrecorded.insert({client.servers.file, client.hooks.file});
    if (!client.plugin.folder.empty())
      unrecorded.insert(plugin_file(client, plan.installation, plan.receipt));
  }
  for (const Path& file : unrecorded) {
    if (plan.receipt.additions.contains(file) || ::access(file.c_str(), R_OK) != 0) continue;
    const std::string text = UsersFile(file).text();
    if (contains(text, "om-mcp") || contains(text, "--hook"))
      plan.kept.push_back("Left, as om-init has no record of writing them: the entries in " +
                          setup::short_name(file));
  }
}

}  // namespace om::init
