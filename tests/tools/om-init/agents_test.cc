// What om-init writes for each kind of agent, what om-status says about it, and how it is undone.
#include "common/base/os/platform.h"
#include "common/setup/install/entries.h"
#include "tests/support/machine.h"
#include "tests/support/test.h"
#include "tests/tools/om-init/json_at.h"

namespace om::test {
namespace {

Path in_editor(const std::string& editor, const Path& path) {
  return Path(kIsMacOs ? "Library/Application Support" : ".config") / editor / "User" / path;
}

Path in_extension(const std::string& editor, const std::string& id, const std::string& file) {
  return in_editor(editor, Path("globalStorage") / id / file);
}

void give_more_agents(const Machine& machine) {
  for (const char* program : {"cursor", "opencode", "copilot", "qwen", "pi", "cline", "kilo", "droid"})
    machine.stand_in(program);
  machine.write(in_editor("Code", "mcp.json"), "{\n\t\"servers\": {},\n\t\"inputs\": []\n}");
  machine.write(in_extension("Code", "saoudrizwan.claude-dev", "settings/cline_mcp_settings.json"),
                R"({"mcpServers": {}})");
  machine.write(in_extension("Code", "kilocode.kilo-code", "tasks/1/ui_messages.json"), "[]");
  machine.write(in_extension("VSCodium", "rooveterinaryinc.roo-cline", "tasks/1/ui_messages.json"), "[]");
  machine.write(".continue/config.yaml", "name: Mine\nversion: 1.0.0\nmodels: []\n");
  machine.write(".config/zed/settings.json", "// Zed settings\n{\n  \"vim_mode\": true,\n}\n");
  machine.write(".config/goose/config.yaml",
                "extensions:\n  developer:\n    type: builtin\nGOOSE_MODEL: m\n");
  machine.write(".config/amp/settings.json", R"({"amp.notifications.enabled": false})");
}

}  // namespace

TEST_CASE("each agent gets an entry in its own format") {
  const Machine machine;
  give_more_agents(machine);
  machine.init();
  const std::string server = '"' + (bin_directory() / "om-mcp").string() + '"';
  const std::string command = R"("command":)" + server + R"(,"args":[])";
  const auto entry = [&](const Path& file, const char* key = "mcpServers") {
    return json_at(machine, file, {key, "onememory"});
  };
  CHECK(entry(in_editor("Code", "mcp.json"), "servers") == R"({"type":"stdio",)" + command + "}");
  CHECK(entry(".copilot/mcp-config.json") == R"({"type":"local","tools":["*"],)" + command + "}");
  CHECK(entry(".pi/agent/mcp.json") == "{" + command + R"(,"exposure":"direct"})");
  CHECK(entry(".config/kilo/kilo.json", "mcp") == R"({"type":"local","command":[)" + server + "]}");
  CHECK(entry(".config/zed/settings.json", "context_servers") == "{" + command + "}");
  CHECK(entry(".config/amp/settings.json", "amp.mcpServers") == "{" + command + "}");
  CHECK_THAT(entry(in_extension("VSCodium", "rooveterinaryinc.roo-cline", "settings/mcp_settings.json")),
             has(command) && has("alwaysAllow") && has("search_memory") && !has("remember"));
  CHECK_THAT(machine.read(".config/goose/config.yaml"),
             has("    type: \"stdio\"\n") && has("    cmd: " + server));
  CHECK_THAT(machine.read(".continue/config.yaml"), has("  - name: \"onememory\"\n    command: " + server));

  CHECK(json_at(machine, ".cursor/hooks.json", {"version"}) == "1");
  CHECK_THAT(json_at(machine, ".cursor/hooks.json", {"hooks", "beforeSubmitPrompt", "0", "command"}),
             has("om-grep"));
  CHECK_THAT(json_at(machine, ".copilot/hooks/onememory.json", {"hooks", "Stop", "0", "command"}),
             has("om-parse"));
  CHECK_THAT(json_at(machine, ".qwen/settings.json", {"hooks", "SessionStart", "0", "hooks", "0"}),
             has("om-grep"));
  CHECK_THAT(machine.read(".config/kilo/plugins/onememory.js"),
             has(R"({"agent":"kilo","grep":[")" + bin_directory().string()) && has("chat.message") &&
                 !has("memory.js"));

  const json::Document status = machine.status();
  std::string connected;
  for (const auto [name, agent] : status.root()["assistants"].members()) {
    if (agent["mcp"].is_true()) connected += std::string(name) + (agent["hooks"].size() > 0 ? "+ " : " ");
  }
  CHECK(connected ==
        "cursor+ opencode+ copilot_cli+ qwen_code+ pi+ cline+ kilo+ droid continue zed goose amp "
        "copilot_vscode+ roo ");
  CHECK(machine.problems().empty());
}

TEST_CASE(
    "undoing removes every entry and every file and folder that was made even after the tools have moved") {
  const Machine machine;
  give_more_agents(machine);
  const Machine::Files before = machine.files();
  REQUIRE(machine.run({machine.install_in("system/old"), "--yes", "--skip", "import"}).status == 0);
  std::filesystem::remove_all(machine.home() / "system/old");
  CHECK_THAT(machine.problems(),
             has("assistant.goose: Goose runs tools in") && has("assistant.pi: pi runs tools in"));
  machine.init();
  CHECK(machine.problems().empty());
  CHECK_THAT(machine.init(), has("There is nothing to change"));
  machine.init({"--undo"});
  CHECK(machine.files() == before);
  CHECK_FALSE(stamp_of(machine.store() / "local/init.json"));
}

TEST_CASE("settings that are blank or null are connected and come back as they were") {
  for (const char* text :
       {"\n", "\xEF\xBB\xBF", "// Zed settings", "/* none */\r\n", R"({"context_servers": null})"}) {
    const Machine machine;
    machine.write(".config/zed/settings.json", text);
    machine.init();
    CHECK(machine.status().root()["assistants"]["zed"]["mcp"].is_true());
    machine.init({"--undo"});
    CHECK(machine.read(".config/zed/settings.json") == text);
  }
}

TEST_CASE("nothing is written for agents that are not installed") {
  const Machine machine;
  for (const char* unrelated : {"goose", "zed"}) machine.stand_in(unrelated);
  const Machine::Files before = machine.files();
  machine.init();
  CHECK(machine.files() == before);

  machine.write(in_editor("Code", "settings.json"), "{}");
  machine.init();
  CHECK_THAT(machine.read(".copilot/hooks/onememory.json"), has("om-grep"));
  CHECK_THAT(machine.init(), has("There is nothing to change"));
  CHECK(machine.status().root()["assistants"].size() == 1);
}

TEST_CASE("Continue gets a file of its own if it has no config.yaml") {
  const Machine machine;
  machine.write(".continue/config.json", "{}");
  machine.init();
  CHECK_THAT(machine.read(".continue/mcpServers/onememory.json"), has("om-mcp"));
  CHECK_FALSE(stamp_of(machine.home() / ".continue/config.yaml"));
  machine.write(".continue/config.yaml", "name: Mine\n");
  CHECK_THAT(machine.init(), has("There is nothing to change"));
}

TEST_CASE("variables that move folders are followed and scheduled and not needed for undoing") {
  Machine machine;
  machine.write("moved/CONTINUE_GLOBAL_DIR/config.yaml", "name: Mine\n");
  const std::vector<std::string> variables{"COPILOT_HOME", "CLINE_DIR", "QWEN_HOME", "PI_CODING_AGENT_DIR",
                                           "CONTINUE_GLOBAL_DIR"};
  for (const std::string& name : variables) {
    machine.environment[name] = machine.write(Path("moved") / name / "file", "").parent_path();
  }
  const Machine::Files before = machine.files();
  machine.init();
  CHECK(machine.status().root()["assistants"].size() == variables.size());
  for (const std::string& name : variables) {
    CHECK_THAT(machine.crontab(), has(name + "=" + machine.environment[name]));
    machine.environment.erase(name);
  }
  machine.init({"--undo"});
  CHECK(machine.files() == before);
}

TEST_CASE("the version in Cursor's hooks stays only for hooks that the user has added") {
  const Machine machine;
  machine.write(".cursor/hooks.json", R"({"hooks": {"stop": [{"command": "mine"}]}})");
  const Machine::Files before = machine.files();
  machine.init();
  machine.init({"--undo"});
  CHECK(machine.files() == before);

  remove_file(machine.home() / ".cursor/hooks.json");
  machine.init();
  setup::JsonText hooks(machine.read(".cursor/hooks.json"));
  hooks.add({"hooks", "stop"}, "", R"({"command":"mine"})");
  machine.write(".cursor/hooks.json", hooks.text());
  machine.init({"--undo"});
  CHECK(json_at(machine, ".cursor/hooks.json", {}) ==
        R"({"version":1,"hooks":{"stop":[{"command":"mine"}]}})");
}

TEST_CASE("a plugin follows --skip hooks and is reported when lost and is left once the user owns it") {
  const Machine machine;
  const Path plugin = machine.home() / ".pi/agent/extensions/onememory.js";
  machine.stand_in("pi");
  machine.init({"--skip", "import", "--skip", "hooks"});
  CHECK_FALSE(stamp_of(plugin));
  machine.init();
  CHECK_THAT(machine.run({"om-status"}).out, has("pi: MCP, plugin"));
  machine.init({"--undo", "--skip", "hooks"});
  REQUIRE(stamp_of(plugin));

  remove_file(plugin);
  CHECK_THAT(machine.problems(), has("pi has lost our plugin"));
  machine.init();
  const std::string own = read_file(plugin).substr(read_file(plugin).find('\n'));
  machine.write(plugin, own);
  CHECK_THAT(machine.init(), has("There is nothing to change"));
  CHECK_THAT(machine.init({"--undo"}), has("Left, as you have changed it: the plugin"));
  CHECK(read_file(plugin) == own);
}

TEST_CASE("each store has one plugin even after it has moved") {
  const Machine machine;
  machine.stand_in("pi");
  machine.init();
  const std::string work = machine.write("work/config.json", R"({"mcp":{"name":"work"}})").parent_path();
  machine.init({"--skip", "import", "--store", work});
  std::filesystem::rename(work, machine.home() / "moved");
  machine.init({"--skip", "import", "--store", machine.home() / "moved"});

  const Path folder = machine.home() / ".pi/agent/extensions";
  std::string plugins;
  for (const std::string& name : list_directory(folder)) plugins += read_file(folder / name);
  CHECK(list_directory(folder).size() == 2);
  CHECK_THAT(plugins, has((machine.home() / "moved").string()) && !has(work));
}

TEST_CASE("what an earlier version added is undone together with what this one adds") {
  const Machine machine;
  machine.stand_in("cursor");
  const Machine::Files before = machine.files();
  const Path file = machine.write(".cursor/mcp.json",
                                  "{\n  \"mcpServers\": {\n    \"onememory\": {\"type\": \"stdio\", "
                                  "\"command\": \"/old/om-mcp\", \"args\": []}\n  }\n}\n");
  machine.write(
      ".onememory/local/init.json",
      R"({"v":1,"files":{")" + file.string() +
          R"(":{"client":"cursor","time":"2026-12-01T09:00:00Z","made_file":true,"made":[[],["mcpServers"]],)"
          R"("server":{"name":"onememory","command":["/old/om-mcp"]},"hooks":{}}},"made_folders":[")" +
          file.parent_path().string() + R"("],"made_config":false,"earlier_routes":[]})");
  CHECK_THAT(machine.init(), has("~ MCP server") && has("+ hook sessionStart"));
  machine.init({"--undo"});
  CHECK(machine.files() == before);
}

TEST_CASE("undoing succeeds after the user has deleted an agent's folder") {
  const Machine machine;
  machine.stand_in("cline");
  machine.init();
  std::filesystem::remove_all(machine.home() / ".cline");
  CHECK_THAT(machine.init({"--undo"}), has("(gone)"));
  CHECK_FALSE(stamp_of(machine.store() / "local/init.json"));
}

}  // namespace om::test
