// Privacy settings exclude what the user intended, and nothing more.
#include <thread>

#include "tests/support/assistant.h"
#include "tests/system/isolation/worker.h"
#include "tests/tools/om-capture/rig.h"

namespace om::test {

TEST_CASE("an export to a file that may be committed omits personal facts filed under the project") {
  const Worker user;
  const std::string shop = user.project("shop");
  std::vector<Turn> turns;
  for (const char* said : {"Remember that I am on sick leave for depression until May.",
                           "Remember that I collect my methadone on Mondays.", "We use pnpm here.",
                           "I want you to always run the linter before committing."}) {
    turns.push_back({.user = said, .project = shop});
  }
  user.learn(turns);
  for (const char* text :
       {"The user is moving to Oslo.", "Takes lithium daily.", "Ann is pregnant.",
        "“keep it short, my eyes tire”", "Is written in Rust.", "The user table is sharded."}) {
    user.quietly("om-score --quiet",
                 to_json(Memory{.text = text, .category = Category::kProjectContext, .project = shop}));
  }
  CHECK_THAT(user.quietly("om-export --into shop/AGENTS.md; cat shop/AGENTS.md"),
             has("pnpm") && has("linter") && has("Rust") && has("sharded") && !has("sick") &&
                 !has("methadone") && !has("Oslo") && !has("lithium") && !has("pregnant") && !has("eyes"));
  CHECK_THAT(user.grep("--memories --limit 0"), has("sick") && has("methadone"));
}

TEST_CASE("redaction patterns may use the regular expression syntax of other programs") {
  const std::string pattern = GENERATE(as<std::string>(), "/ACME-[0-9]{6}/", "/acme-[0-9]{6}/gi",
                                       R"(\\<ACME-[0-9]{6}\\>)", R"(ACME-[0-9]\\{6\\})");
  CAPTURE(pattern);
  const Worker user;
  user.configure(R"({"redact":{"patterns":[")" + pattern + R"(","/home/gus","\\<[^>]+\\>"]}})");
  user.store_turns({{.user = "at home ACME-123456 is in /home/gus or <here>"}});
  CHECK(turns_in(user.stored()).at(0).user == "at home [REDACTED] is in [REDACTED] or [REDACTED]");
}

TEST_CASE("a typo in a folder name of a privacy setting stops storing") {
  const Worker user;
  user.chat(user.project("clients/acme"), "falcons");
  user.chat(user.project("shop2"), "walruses");
  for (const char* config :
       {R"({"exclude_projects":["~/client"]})", R"({"exclude_projects":["~/cleints/*"]})",
        R"({"exclude_projects":["$HOME/Clients/acne"]})", R"({"profiles":{"w":"~/client"}})"}) {
    user.configure(config);
    CHECK_THAT(user.run({"om-parse"}).err, has("did you mean") && has("/clients"));
    CHECK(user.stored().empty());
  }
  user.configure(R"({"exclude_projects":["~/client","~/clients","~/shop1","~/gone"]})");
  CHECK_THAT(user.stored(), has("walruses") && !has("falcons"));
}

TEST_CASE("a pattern that ends in a dot and a star does not match the parent folder") {
  const Worker user;
  user.chat(user.project("clients/acme"), "falcons");
  user.chat(user.project(".hidden"), "seals");
  user.chat(user.project("shop"), "walruses");
  user.configure(R"({"exclude_projects":["~/.*","~/clients/.*"]})");
  CHECK_THAT(user.stored(), has("walruses") && !has("falcons") && !has("seals"));
}

TEST_CASE("an unknown key that only ends like a privacy setting does not stop storing") {
  const Worker user;
  user.configure(R"({"file":"x","log":{"file":"x","pattern":"x"},"embeddings":{"enabled":true}})");
  user.chat("/srv/shop", "walruses");
  CHECK_THAT(user.stored(), has("walruses"));
}

TEST_CASE("while a privacy setting is invalid an export changes only to drop forgotten memories") {
  const Worker user;
  const std::string shop = user.project("shop");
  user.quietly("om-edit add Deploys with Ansible. --project shop; om-export --into shop/AGENTS.md");
  user.quietly("om-score --quiet", to_json(Memory{.id = "pnpm", .text = "Uses pnpm.", .project = shop}));
  const std::string block = user.quietly("om-export --into shop/AGENTS.md; cat shop/AGENTS.md");
  REQUIRE_THAT(block, has("pnpm"));
  user.configure(R"({"exclude":["~/a"]})");
  CHECK(user.run({"om-export", "--into", "shop/AGENTS.md"}).status == 2);
  CHECK(read_file(shop + "/AGENTS.md") == block);
  user.shell("om-edit forget -y pnpm");
  CHECK_THAT(read_file(shop + "/AGENTS.md"), has("Ansible") && !has("pnpm"));
}

TEST_CASE("the proxy holds chats back while a privacy setting is invalid") {
  const bool is_excluded = GENERATE(false, true);
  Rig rig("chatgpt.com");
  rig.start();
  rig.sandbox.write(".onememory/config.json", R"({"exclude":["/srv/app"]})");
  rig.chat(wire_case("codex-responses-sse"));
  const Path log = rig.sandbox.store() / "local/log/messages.ndjson";
  while (!contains(read_file_if_exists(log).value_or(""), "is not a setting"))
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  rig.sandbox.write(".onememory/config.json", is_excluded ? R"({"exclude_projects":["/srv/app"]})" : "{}");
  CHECK(rig.stop().out.empty() == is_excluded);
}

TEST_CASE("a session gets the memories of its enclosing project and none in the home folder") {
  Worker user;
  const std::string notes = user.write("notes/x/.keep", "").parent_path().parent_path();
  user.learn({{.user = "Fix the Falcon page", .project = notes}, {.user = "I live in Lisbon."}});
  user.quietly("om-score --quiet",
               to_json(Memory{.text = "Builds the site with Pelican.", .project = notes}));
  CHECK_THAT(Assistant(user).call("get_context"), has("Lisbon") && !has("Pelican") && !has("Falcon"));
  CHECK_THAT(Assistant(user, mcp_in("notes/x")).call("get_context"), has("Pelican"));
  CHECK_THAT(user.told(notes + "/x"), has("Pelican") && has("Falcon"));
  CHECK_THAT(user.told(notes + "/x", "build the site with Pelican"), has("Pelican"));
  CHECK_THAT(user.told(user.project("notes/clone")), !has("Pelican"));
}

}  // namespace om::test
