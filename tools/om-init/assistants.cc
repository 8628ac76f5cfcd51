// Which files of each assistant's settings get which of our entries.
#include <unistd.h>

#include <algorithm>
#include <set>
#include <utility>

#include "common/base/util/strings.h"
#include "tools/om-init/editing.h"
#include "tools/om-init/plan.h"

namespace om::init {
namespace {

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
