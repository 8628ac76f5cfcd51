// What om-init allows in each assistant, and where it finds their settings.
#include <cmath>

#include "common/setup/install/entries.h"
#include "tests/support/machine.h"
#include "tests/support/scripted_server.h"
#include "tests/support/test.h"
#include "tests/tools/om-init/json_at.h"

namespace om::test {
namespace {

bool allows_writing(std::string_view rules) {
  return std::ranges::any_of(split("remember add_memory update_memory delete_memory *", ' '),
                             [&](std::string_view tool) { return contains(rules, tool); });
}

void add_to(const Machine& machine, const Path& file, const setup::Pointer& pointer, std::string_view name,
            std::string_view json) {
  setup::JsonText settings(machine.read(file));
  settings.add(pointer, name, json);
  machine.write(file, settings.text());
}

}  // namespace

TEST_CASE("the tools that read are approved under the server's name and no other") {
  const Machine machine;
  machine.stand_in("gemini");
  machine.write(".claude/settings.json", R"({"permissions":{"allow":["mcp__my_notes__get_context"]}})");
  const Machine::Files before = machine.files();
  machine.init();
  machine.write(".onememory/config.json", R"({"mcp":{"name":"my.notes"}})");
  machine.init();

  const std::string allowed = json_at(machine, ".claude/settings.json", {"permissions", "allow"});
  CHECK(json::Document(allowed).root().size() == 10);
  CHECK_THAT(allowed, has("mcp__my_notes__search_memory") && !has("onememory"));
  CHECK_THAT(machine.read(".gemini/policies/onememory.toml"),
             has(R"(mcpName = "my.notes")") && has("search_memory"));
  CHECK_FALSE(allows_writing(allowed + machine.read(".gemini/policies/onememory.toml")));
  CHECK_THAT(machine.read(".gemini/settings.json"), !has("trust"));
  machine.init({"--undo"});
  CHECK(machine.read(".claude/settings.json") == before.at(".claude/settings.json"));
  CHECK_FALSE(stamp_of(machine.home() / ".gemini/policies/onememory.toml"));
}

TEST_CASE("nothing is approved for another's server or written over the user's policy") {
  const Machine machine;
  machine.write(".claude.json", R"({"mcpServers":{"onememory":{"command":"python3"}}})");
  machine.write(".gemini/policies/onememory.toml", "# mine\n");
  CHECK(machine.run({"om-init", "--yes", "--skip", "import"}).status == 2);
  CHECK_THAT(machine.read(".claude/settings.json"), !has("mcp__"));
  CHECK(machine.read(".gemini/policies/onememory.toml") == "# mine\n");
}

TEST_CASE("the trust that an earlier om-init gave to Gemini is taken out") {
  const Machine machine;
  machine.stand_in("gemini");
  machine.init();
  const std::string safe = machine.read(".gemini/settings.json");
  add_to(machine, ".gemini/settings.json", {"mcpServers", "onememory"}, "trust", "true");
  CHECK_THAT(machine.problems(), has("may change your memory without asking"));
  if (GENERATE(false, true)) remove_file(machine.store() / "local/init.json");
  machine.init();
  CHECK(machine.read(".gemini/settings.json") == safe);
}

TEST_CASE("the trust that the user gave to an entry of their own stays") {
  const Machine machine;
  machine.write(".gemini/settings.json", R"({"mcpServers":{"notes":{"command":"om-mcp","trust":true}}})");
  machine.init();
  CHECK(json_at(machine, ".gemini/settings.json", {"mcpServers", "notes", "trust"}) == "true");
}

TEST_CASE("Codex and Gemini pass on the variables that om-mcp needs by name") {
  Machine machine;
  machine.stand_in("gemini");
  machine.write(".codex/config.toml", "model = \"m\"\n");
  machine.environment.insert({{"ONEMEMORY_CONTEXT_BUDGET", "500"}, {"ONEMEMORY_KEY_127_0_0_1", "hush"}});
  machine.init();
  CHECK_THAT(machine.read(".codex/config.toml"),
             has("env_vars = [") && has("ONEMEMORY_PROFILE") && has("ONEMEMORY_CONTEXT_BUDGET"));

  const ScriptedServer server([](const ScriptedServer::Request& request) {
    json::Writer out;
    out.begin_object().key("data").begin_array();
    const json::Document body(request.body);
    for (std::size_t at = 0; at < body.root()["input"].size(); ++at) {
      const auto length = static_cast<double>(body.root()["input"][at].str().size());
      out.begin_object()
          .field("index", at)
          .key("embedding")
          .list(std::vector{std::sin(length), std::cos(length), 1.0})
          .end_object();
    }
    return ScriptedServer::Reply{.body = out.end_array().end_object().take()};
  });
  machine.init({"--embeddings", "m", "--url", server.url() + "/v1"});
  for (const char* file : {".codex/config.toml", ".gemini/settings.json"})
    CHECK_THAT(machine.read(file), has("ONEMEMORY_KEY_127_0_0_1") && !has("hush"));
  CHECK_THAT(machine.init(), has("There is nothing to change"));
  machine.init({"--undo"});
  CHECK(machine.read(".codex/config.toml") == "model = \"m\"\n");
}

TEST_CASE("the server goes into the file that the assistant reads") {
  Machine machine;
  machine.write(".claude.json", "{}");
  machine.write(".config/opencode/opencode.json", "{}");
  machine.init();
  machine.write(".claude/.config.json", "{}");
  machine.write("elsewhere/opencode.json", "{}");
  machine.environment["OPENCODE_CONFIG_DIR"] = machine.home() / "elsewhere";
  const auto is_wired = [&](const char* name) {
    return machine.status().root()["assistants"][name]["mcp"].is_true();
  };
  CHECK_FALSE((is_wired("claude_code") || is_wired("opencode")));
  machine.init();
  CHECK_THAT(machine.read(".claude/.config.json"), has("om-mcp"));
  CHECK(json_at(machine, "elsewhere/opencode.json", {"mcp", "onememory", "codemode"}) == "false");
}

TEST_CASE("a folder that Gemini does not trust is named") {
  const Machine machine;
  machine.stand_in("gemini");
  CHECK_THAT(machine.init(), has("trust the folder"));
  const auto is_named = [&](const std::string& rules) {
    machine.write(".gemini/trustedFolders.json", rules);
    return contains(machine.status().root().dump(), "Gemini CLI has no memory in");
  };
  const std::string home = '"' + machine.home().string();
  CHECK(is_named("{}"));
  CHECK_FALSE(is_named("{" + home + R"(":"TRUST_FOLDER"})"));
  CHECK_FALSE(is_named("{" + home + R"(/shop":"TRUST_PARENT"})"));
  CHECK(is_named(R"({"/":"TRUST_FOLDER",)" + home + R"(":"DO_NOT_TRUST"})"));
}

}  // namespace om::test
