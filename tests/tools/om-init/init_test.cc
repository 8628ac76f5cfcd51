// om-init and the assistants.
#include "common/setup/install/entries.h"
#include "tests/support/machine.h"
#include "tests/support/test.h"

namespace om::test {
namespace {

namespace fs = std::filesystem;

void give_every_assistant(const Machine& machine) {
  machine.write(".claude.json", "{\n  \"numStartups\": 3,\n  \"token\": \"kept-out-of-the-store\"\n}");
  machine.write(".claude/settings.json",
                R"({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}})");
  machine.write(".codex/config.toml",
                "# my model\nmodel = \"gpt-5\"\n\n[mcp_servers.notes]\ncommand = \"notes\"\n");
  machine.write(".gemini/settings.json", "{\r\n\t// my theme\r\n\t\"theme\": \"dark\"\r\n}\r\n");
  machine.write(".config/opencode/opencode.jsonc", "{\n  \"mcp\": {}, /* none yet */\n}\n");
  machine.write(
      Path(kIsMacOs ? "Library/Application Support" : ".config") / "Claude/claude_desktop_config.json", "");
  machine.stand_in("cursor");
}

std::string value_in(const Machine& machine, const Path& file, const setup::Pointer& pointer) {
  const setup::JsonText settings(machine.read(file));
  return settings.at(pointer).is_string() ? std::string(settings.at(pointer).str())
                                          : settings.at(pointer).dump();
}

std::string hook_in(const Machine& machine, const Path& file, const std::string& event,
                    const char* group = "0") {
  return value_in(machine, file, {"hooks", event, group, "hooks", "0", "command"});
}

}  // namespace

TEST_CASE("every assistant that is installed is connected by absolute path") {
  const Machine machine;
  give_every_assistant(machine);
  CHECK_THAT(machine.init(), has("Codex skips hooks until they are approved"));

  const std::string bin = bin_directory().string();
  CHECK(value_in(machine, ".claude.json", {"mcpServers", "onememory"}) ==
        R"({"type":"stdio","command":")" + bin + R"(/om-mcp","args":[]})");
  CHECK(value_in(machine, ".cursor/mcp.json", {"mcpServers", "onememory", "command"}) == bin + "/om-mcp");
  CHECK(value_in(machine, ".config/opencode/opencode.jsonc", {"mcp", "onememory"}) ==
        R"({"type":"local","command":[")" + bin + R"(/om-mcp"],"codemode":false})");
  CHECK_THAT(machine.read(".codex/config.toml"),
             has("# my model") && has("[mcp_servers.onememory]\ncommand = \"" + bin + "/om-mcp\""));
  CHECK(hook_in(machine, ".claude/settings.json", "Stop") == "say done");
  CHECK_THAT(hook_in(machine, ".claude/settings.json", "Stop", "1"), has("om-score --quiet || true"));
  CHECK_THAT(hook_in(machine, ".codex/hooks.json", "UserPromptSubmit"), has(bin + "/om-grep"));
  CHECK(machine.status().root()["assistants"]["claude_desktop"]["mcp"].is_true());
  CHECK(machine.problems().empty());
  CHECK_THAT(machine.read(".onememory/local/init.json"), !has("kept-out-of-the-store"));
}

TEST_CASE("Gemini is given no hook at the start of a session") {
  const Machine machine;
  machine.stand_in("gemini");
  machine.init();
  CHECK_THAT(machine.read(".gemini/settings.json"),
             has("BeforeAgent") && has("AfterAgent") && !has("SessionStart"));
  CHECK(value_in(machine, ".gemini/settings.json", {"hooks", "BeforeAgent", "0", "hooks", "0", "timeout"}) ==
        "10000");
}

TEST_CASE("an older set-up gains the hook for failed commands, which runs only for the shell") {
  const Machine machine;
  machine.stand_in("claude");
  const std::string before =
      R"({"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":")" + bin_directory().string() +
      R"(/om-grep --hook || true"}]}],)" +
      R"("PostToolUseFailure":[{"hooks":[{"type":"command","command":"say oops"}]}]}})";
  machine.write(".claude/settings.json", before);
  machine.init();
  CHECK(value_in(machine, ".claude/settings.json", {"hooks", "PostToolUseFailure", "1", "matcher"}) ==
        "Bash");
  CHECK_THAT(hook_in(machine, ".claude/settings.json", "PostToolUseFailure", "1"), has("om-grep --hook"));
  CHECK_THAT(machine.status().root().dump(), has("PostToolUseFailure"));
  REQUIRE(machine.run({"om-init", "--undo", "--yes"}).status == 0);
  CHECK(machine.read(".claude/settings.json") == before);
}

TEST_CASE("only the assistants that are installed are named") {
  const Machine machine;
  CHECK_THAT(machine.init(), has("Found no assistant"));
  machine.stand_in("gemini");
  CHECK_THAT(machine.init(), has("Gemini CLI") && !has("Found no assistant") && !has("Codex"));
}

TEST_CASE("no hook fails when the tools are gone") {
  const Machine machine;
  machine.stand_in("gemini");
  REQUIRE(machine.run({machine.install_in("system/old"), "--yes", "--skip", "import"}).status == 0);
  fs::remove_all(machine.home() / "system/old");
  for (const char* event : {"BeforeAgent", "AfterAgent"})
    CHECK(machine.run({"/bin/sh", "-c", hook_in(machine, ".gemini/settings.json", event)}).status == 0);
}

TEST_CASE("nothing changes without consent") {
  const Machine machine;
  give_every_assistant(machine);
  const Machine::Files before = machine.files();
  CHECK_THAT(machine.run({"om-init", "--dry-run", "--yes"}).out,
             has("~/.claude.json") && has("+ hook Stop") && has("*/5"));
  CHECK(machine.run({"om-init"}, "n\n").status == 1);
  CHECK(machine.run({"om-init"}).status == 1);
  CHECK((machine.files() == before && machine.backups().empty() && machine.crontab().empty() &&
         !stamp_of(machine.store())));
  CHECK(machine.run({"om-init", "--skip", "import"}, "y\n").status == 0);
  CHECK(machine.files() != before);
}

TEST_CASE("a second run changes nothing and undoing gives back every byte") {
  const Machine machine;
  give_every_assistant(machine);
  machine.write("system/crontab", "# mine\n0 9 * * 1 water-plants\n");
  const Machine::Files before = machine.files();
  machine.init();
  const Machine::Files wired = machine.files();
  const std::vector<std::string> backups = machine.backups();
  CHECK(backups.size() == 7);
  CHECK(std::ranges::count(backups, before.at(".gemini/settings.json")) == 1);

  CHECK_THAT(machine.init(), has("There is nothing to change"));
  CHECK((machine.files() == wired && machine.backups().size() == backups.size()));

  machine.init({"--undo"});
  CHECK(machine.files() == before);
  CHECK(machine.crontab() == "# mine\n0 9 * * 1 water-plants\n");
  CHECK_FALSE((stamp_of(machine.store() / "config.json") || stamp_of(machine.store() / "local/init.json")));
  CHECK_THAT(machine.init({"--undo"}), has("There is nothing to take out"));
}

TEST_CASE("undoing leaves what the user has added since") {
  const Machine machine;
  machine.stand_in("claude");
  machine.init();
  setup::JsonText settings(machine.read(".claude/settings.json"));
  settings.add({"hooks", "Stop", "0", "hooks"}, "", R"({"command":"mine"})");
  machine.write(".claude/settings.json", settings.text());
  machine.write(".onememory/config.json", R"({"profile":"work"})");

  machine.init({"--undo"});
  CHECK(value_in(machine, ".claude/settings.json", {}) ==
        R"({"hooks":{"Stop":[{"hooks":[{"command":"mine"}]}]}})");
  CHECK((!stamp_of(machine.home() / ".claude.json") && stamp_of(machine.store() / "config.json")));
}

TEST_CASE("entries that the user wrote are neither doubled nor taken out") {
  const Machine machine;
  machine.write(".cursor/mcp.json",
                R"({"mcpServers":{"memory":{"command":"om-mcp","args":["--profile","work"]}}})");
  machine.write(".config/opencode/opencode.json", R"({"mcp":{"servers":{"om":{"command":["om-mcp"]}}}})");
  machine.write("system/crontab", "*/9 * * * * om-parse | om-score --quiet; om-dream\n");
  const Machine::Files before = machine.files();
  CHECK_THAT(machine.init(), !has("MCP server") && has("your own cron job for om-parse"));
  for (const char* file : {".cursor/mcp.json", ".config/opencode/opencode.json"})
    CHECK(machine.read(file) == before.at(file));
  CHECK_THAT(machine.crontab(), !has("*/5"));
  machine.init({"--undo"});
  CHECK(machine.files() == before);
  CHECK(machine.crontab() == "*/9 * * * * om-parse | om-score --quiet; om-dream\n");
}

TEST_CASE("a file that cannot be edited is refused and the others go on") {
  const Machine machine;
  machine.write(".claude.json", "{\n  \"key\": \"sk-secret\" oops\n}");
  machine.write(".claude/settings.json", R"({"hooks": []})");
  machine.write(".codex/config.toml", "a = 1\nkey = sk-secret\n");
  machine.write(".cursor/mcp.json", R"({"mcpServers":{"onememory":{"command":"python3"}}})");
  fs::permissions(machine.write(".config/opencode/opencode.json", "{}"), fs::perms::owner_read);
  Machine::Files before = machine.files();

  const Result result = machine.run({"om-init", "--yes", "--skip", "import"});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, has(".claude.json:2: ") && has("\"hooks\" is an array") &&
                             has("config.toml:2: invalid TOML") && has("runs something else") &&
                             has("opencode.json: is read-only") && !has("sk-secret"));
  for (const char* made :
       {".codex/hooks.json", ".cursor/hooks.json", ".config/opencode/plugins/onememory.js"})
    before[made] = machine.read(made);
  before[".config/opencode/plugins/"] = "";
  CHECK(machine.files() == before);
}

TEST_CASE("a link to the settings and their mode are kept") {
  const Machine machine;
  const Path real = machine.write("dotfiles/mcp.json", "{}\n");
  fs::permissions(real, fs::perms(0664));
  fs::create_directory(machine.home() / ".cursor");
  fs::create_symlink("../dotfiles/mcp.json", machine.home() / ".cursor/mcp.json");
  machine.init();
  CHECK((fs::is_symlink(machine.home() / ".cursor/mcp.json") &&
         fs::status(real).permissions() == fs::perms(0664)));
  CHECK_THAT(read_file(real), has("om-mcp"));
  CHECK(list_directory(real.parent_path()).size() == 1);
}

TEST_CASE("settings that are saved while the question waits are not lost") {
  const Machine machine;
  machine.write(".cursor/mcp.json", "{}");
  Process init = machine.start({"om-init", "--skip", "import"});
  init.read_line();
  machine.write(".cursor/mcp.json", R"({"saved": "meanwhile"})");
  init.write("yes\n");
  CHECK(init.finish().status == 0);
  CHECK_THAT(machine.read(".cursor/mcp.json"), has("meanwhile") && has("om-mcp"));
}

TEST_CASE("tools that have moved are noticed and followed") {
  const Machine machine;
  machine.write(".cursor/mcp.json", "{}");
  give_every_assistant(machine);
  const Machine::Files before = machine.files();
  REQUIRE(machine.run({machine.install_in("system/old"), "--yes", "--skip", "import"}).status == 0);
  fs::remove_all(machine.home() / "system/old");
  CHECK_THAT(machine.problems(),
             has("assistant.codex: Codex runs tools in") && has("schedule: the schedule runs tools in"));

  machine.init();
  CHECK(machine.problems().empty());
  CHECK_THAT(machine.crontab() + machine.read(".claude/settings.json") + machine.read(".codex/config.toml"),
             !has("system/old"));
  machine.init({"--undo"});
  CHECK(machine.files() == before);
}

TEST_CASE("the first import prints what was learnt") {
  const Machine machine;
  machine.chat("one", "I live in Lisbon.");
  const Result result = machine.run({"om-init", "--yes"});
  CHECK(result.status == 0);
  CHECK_THAT(result.err, has("reading your history"));
  CHECK_THAT(result.out, has("Learnt 1 memory from 1 turn (claude_code 1)"));
  CHECK(result.out.ends_with("Lisbon.\n"));
}

TEST_CASE("the hooks and the schedule run from paths that a shell would misread") {
  Machine machine;
  const std::string store = machine.home() / "it's 100% $mine; really";
  machine.environment["CODEX_HOME"] = machine.home() / "moved codex";
  machine.stand_in("claude");
  REQUIRE(
      machine.run({machine.install_in("my \"tools\" & more"), "--yes", "--skip", "import", "--store", store})
          .status == 0);
  const auto search = [&](const char* word) { return machine.run({"om-grep", "--store", store, word}).out; };

  const std::string event = R"({"hook_event_name":"Stop","transcript_path":")" +
                            machine.chat("one", "About walruses", 1).string() + "\"}";
  CHECK(machine.run({"/bin/sh", "-c", hook_in(machine, ".claude/settings.json", "Stop")}, event).status == 0);
  CHECK_THAT(search("walruses"), has("About walruses"));

  // As cron reads a line: five fields, and no "%" that is not escaped.
  machine.chat("two", "About penguins", 1);
  std::string line = machine.crontab().substr(0, machine.crontab().find('\n'));
  CHECK_THAT(line, has("100\\% ") && !has("100% ") && has("moved codex"));
  for (std::size_t at = 0; (at = line.find("\\%")) != std::string::npos;) line.erase(at, 1);
  const Sandbox as_cron;
  CHECK(as_cron.run({"/bin/sh", "-c", line.substr(line.find('('))}).status == 0);
  CHECK_THAT(search("penguins"), has("About penguins"));
  CHECK(machine.run({"om-status", "--check", "--store", store}).out.empty());
}

TEST_CASE("a wrong setting or part stops om-init before any change") {
  const Machine machine;
  CHECK_THAT(machine.run({"om-init", "--skip", "curser"}).err, has("did you mean \"cursor\"?"));
  machine.write(".onememory/config.json", R"({"schedule": {"every_minutes": 90}})");
  const Result result = machine.run({"om-init", "--yes"});
  CHECK((result.status == 2 && machine.calls().empty()));
  CHECK_THAT(result.err, has("from 0 to 60"));
}

TEST_CASE("nothing is set up while a key that guards privacy is misspelt") {
  const auto refuses = [](const std::string& config) {
    const Machine machine;
    machine.write(".onememory/config.json", config);
    return machine.run({"om-init", "--yes", "--skip", "import"}).status == 2 && machine.crontab().empty();
  };
  CHECK(refuses(R"({"exclude_project": ["~/clients/*"]})"));
  CHECK(refuses(R"({"profiels": {"work": ["~/work"]}})"));
  CHECK(refuses(R"({"redact": {"pattern": ["x"]}})"));
  CHECK_FALSE(refuses(R"({"context_budgte": 500})"));
}

TEST_CASE("the user is told of a switch that keeps the server or the hooks from running") {
  const Machine machine;
  machine.write(".claude/settings.json", R"({"disableAllHooks": true})");
  machine.write(".codex/config.toml", "[mcp_servers.onememory]\ncommand = \"om-mcp\"\nenabled = false\n");
  CHECK_THAT(machine.run({"om-init", "--dry-run"}).err,
             has("disableAllHooks keeps") && has("enabled = false keeps"));
}

TEST_CASE("undoing names a hook that it leaves because the user has changed it") {
  const Machine machine;
  machine.write(".claude/settings.json", "{}");
  machine.init();
  std::string settings = machine.read(".claude/settings.json");
  machine.write(".claude/settings.json", settings.insert(settings.find(" --hook"), " --profile work"));
  CHECK_THAT(machine.init({"--undo"}), has("Left, as you have changed it: the hook "));
  CHECK_THAT(machine.read(".claude/settings.json"), has("--profile work"));
}

}  // namespace om::test
