// A project's memories are not given to other projects, and excluded projects are given to no assistant.
#include <fmt/core.h>

#include "tests/system/isolation/worker.h"

namespace om::test {
namespace {

void keep_in(const Worker& user, const std::string& project, const std::string& text) {
  user.quietly("om-score --quiet", to_json(Memory{.text = text, .project = project}));
}

}  // namespace

TEST_CASE("a hook gives nothing of another project") {
  Worker user;
  const std::string api = user.project("api");
  user.learn({{.user = "Fix the Falcon login", .project = api}, {.user = "I live in Lisbon."}});
  keep_in(user, api, "Deploys to the Heron cluster with Ansible.");
  user.quietly("om-score --quiet",
               to_json(Memory{.text = "Tests the Heron cluster.", .repo = "example.org/me/api"}));
  const std::string question = "how do we deploy the api to the Heron cluster?";
  CHECK_THAT(user.told(api), has("Heron") && has("Falcon"));
  CHECK_THAT(user.told(api, question), has("Ansible"));

  for (const std::string& folder : Texts{user.project("shop"), user.home() / "new", user.home(), "/"}) {
    CAPTURE(folder);
    CHECK_THAT(user.told(folder), has("Lisbon") && !has("Heron") && !has("Falcon"));
    CHECK(user.told(folder, question).empty());
  }
}

TEST_CASE("a forgotten project is not named in the checkpoints, nor read again") {
  Worker user;
  user.environment["ONEMEMORY_PROFILE"] = "work";
  const std::string acme = user.project("acme");
  user.chat(user.write("acme/src/main.c", "").parent_path(), "walruses");
  user.write(".claude/projects/p/empty.jsonl", "");
  user.shell("mv .claude/projects/p .claude/projects/-home-acme");
  user.chat(user.project("shop"), "penguins");
  CHECK_THAT(user.stored(), has("walruses"));
  const auto checkpoints = [&] { return read_file(user.store() / "local/checkpoints.ndjson"); };
  REQUIRE_THAT(checkpoints(), has(acme) && has("-home-acme/empty"));

  CHECK(user.run({"om-edit", "forget", "--yes", "--project", acme}).status == 0);
  CHECK_THAT(checkpoints(), !has("acme") && has("shop"));
  CHECK(user.quietly("om-parse").empty());
  user.quietly("om-parse --all | om-score --quiet");
  for (const auto& [name, bytes] : user.files()) CHECK_THAT(name + bytes, !has("acme") && !has("walruses"));
}

TEST_CASE("the home folder is not a project even if it contains a repository") {
  Worker user;
  user.chat(user.project("."), "walruses");
  user.store_turns({{.user = "penguins", .project = user.home()}});
  const std::vector<Turn> turns = turns_in(user.stored());
  REQUIRE(turns.size() == 2);
  for (const Turn& turn : turns) CHECK(turn.project.empty());
}

TEST_CASE("a stored project is not recalled while it is excluded") {
  Worker user;
  const std::string acme = user.project("clients/acme");
  keep_in(user, acme, "Globex is being acquired.");
  user.learn(
      {{.conversation = "c", .time = days_ago(2), .user = "I live in Lisbon.", .project = acme},
       {.conversation = "c", .time = days_ago(1), .user = "More on Globex", .project = user.project("shop")},
       {.user = "Globex again", .project = "/Users/me/clients/acme"},
       {.user = "I am allergic to peanuts."}});
  const auto recalled = [&] {
    const std::string call =
        R"({"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"search_memory",)"
        R"("arguments":{"query":"Globex Lisbon peanuts"}}})";
    return user.told(user.home() / "shop") + user.shell(
                                                     "om-mcp; om-dream; om-grep --context; om-grep Globex "
                                                     "Lisbon; om-export --format instructions;"
                                                     "cat .onememory/working-memory/*",
                                                     call + '\n')
                                                 .out;
  };
  for (const char* config :
       {R"({"exclude_projects":["~/clients/*"]})", R"({"exclude_project":["~/clients/*"]})"}) {
    user.configure(config);
    CHECK_THAT(recalled(), has("peanuts") && !has("Globex") && !has("Lisbon"));
    CHECK_THAT(user.run({"om-grep", "--all", "Globex"}).out, has("acquired") && has("again"));
  }
  user.configure("{}");
  CHECK_THAT(recalled(), has("acquired") && has("Lives in Lisbon"));
}

TEST_CASE("a question finds the same memories with or without pasted text around it") {
  Worker user;
  keep_in(user, "", "Deploys Heron to staging with Ansible.");
  const std::string question = "How do I deploy Heron to staging?\n";
  std::string log;
  for (int line = GENERATE(40, 4000); line > 0; --line)
    log += "worker" + std::to_string(line) + " lost its lease\n";
  CHECK(user.told(user.home(), log).empty());
  CHECK_THAT(user.told(user.home(), question + log), has("Ansible"));
  CHECK_THAT(user.told(user.home(), log + "Deploy Heron to staging. Thanks!"), has("Ansible"));
  CHECK_THAT(user.told(user.home(), log + question + log), has("Ansible"));
}

TEST_CASE("a hook's output stays within the size that agents accept") {
  Worker user;
  const std::string filler = GENERATE("", "日本語の長い文章がここに続きます");
  std::string lines;
  for (int number = 0; number < 600; ++number)
    lines +=
        to_json(Memory{.text = fmt::format("Keeps widget{0} in a drawer {1}{1}", number, filler)}) + '\n';
  user.quietly("om-score --quiet", lines);
  user.configure(R"({"context_budget":100000})");
  const std::string text = user.told(user.home());
  CHECK((text.size() > 7000 && text.size() < 10000 && text.ends_with("</onememory>")));
}

TEST_CASE("a hook in Gemini's sandbox keeps its session state outside the store") {
  Worker user;
  keep_in(user, "", "Deploys Heron to staging with Ansible.");
  user.write(".onememory/local/sessions", "No folder can be made here.");
  user.environment["SANDBOX"] = "sandbox-exec";
  CHECK_THAT(user.told(user.home(), "deploy Heron"), has("Ansible"));
}

TEST_CASE("an export to a file that may be committed has no personal memories") {
  const Worker user;
  user.quietly("git init -q . && git init -q shop && mkdir .codex");
  user.write("shop/.gitignore", "*.local.md\n");
  user.learn({{.user = "I am allergic to peanuts."}});
  keep_in(user, user.home() / "shop", "Deploys with Ansible.");
  const auto block = [&](const std::string& file) {
    return user.quietly("export PATH; om-export --into " + file + " && cat " + file);
  };
  CHECK_THAT(block("shop/AGENTS.md"), has("Ansible") && !has("peanuts"));
  CHECK_THAT(block("shop/CLAUDE.local.md"), has("Ansible") && has("peanuts"));
  CHECK_THAT(block(".codex/AGENTS.md"), has("peanuts") && !has("Ansible"));

  user.quietly("git add .codex && git -C shop add -f CLAUDE.local.md && ln -s shop/AGENTS.md link.md");
  for (const char* file : {"shop/CLAUDE.local.md", ".codex/AGENTS.md", "link.md"})
    CHECK_THAT(block(file), !has("peanuts"));
}

}  // namespace om::test
