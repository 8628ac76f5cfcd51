// A privacy setting either works as intended or stops storing.
#include "tests/support/machine.h"
#include "tests/system/isolation/worker.h"

namespace om::test {

TEST_CASE("an invalid privacy setting stops storing and is reported until it is fixed") {
  const std::string config = GENERATE(
      as<std::string>(), "", " \n", R"({"exclude_project":["~/a"]})", R"({"excludeProjects":["~/a"]})",
      R"({"ignore_folders":["~/a"]})", R"({"parse":{"exclude_projects":["~/a"]}})",
      R"({"settings":{"redact":{"patterns":["x"]}}})", R"({"redact":{"regexes":["x"]}})",
      R"({"redact.patterns":["x"]})", R"({"source":{"cursor":false}})",
      R"({"sources":{"cursor":{"enable":false}}})", R"({"profiels":{"w":"~/w"}})",
      R"({"exclude_projects":["~/a"],"exclude_projects":[]})", R"({"redact":{"patterns":["x"]},"redact":{}})",
      R"({"exclude_projects":[""]})", R"({"exclude_projects":"~/a, ~/b"})",
      R"({"exclude_projects":["~/{a,b}"]})", R"({"exclude_projects":["$UNSET/a"]})",
      R"({"exclude_projects":["~someone/a"]})", R"({"profiles":{"w":"$UNSET"}})",
      R"({"redact":{"patterns":[""]}})", R"({"redact":{"patterns":["pa$$word"]}})");
  CAPTURE(config);
  const Machine machine;
  machine.write(".onememory/config.json", config);
  machine.chat("one", "About walruses");
  const Result parsed = machine.run({"om-parse"});
  CHECK((parsed.status == 2 && parsed.out.empty()));
  CHECK(machine.run({"om-score", "--quiet"}, R"({"user":"About seals"})").status == 2);
  CHECK_FALSE(stamp_of(machine.store() / "hippocampus"));
  CHECK_THAT(machine.read(".onememory/local/log/messages.ndjson"), has("config.json"));
  CHECK_THAT(machine.problems(), has("config: "));

  machine.write(".onememory/config.json", "{}");
  CHECK_THAT(machine.run({"om-parse"}).out, has("walruses"));
}

TEST_CASE("a typo in a setting unrelated to privacy does not stop storing") {
  const Worker user;
  user.configure(R"({"context_budgte":5,"status":{"ignor":[]},"log":{},"log":{},"sources":{"_why":""},
                     "exclude_projects":[],"exclude_projects":["a"],"redact":{"patterns":["^k[$a]\\$b$"]}})");
  user.chat("/srv/shop", "walruses");
  CHECK_THAT(user.stored(), has("walruses"));
}

TEST_CASE("a sync conflict copy of the config stops storing while it has stricter exclusions") {
  const Worker user;
  user.chat("/srv/shop", "walruses");
  user.write(".onememory/config.sync-conflict-20260301-101500-ABCDEFG.json",
             R"({"exclude_projects":["/srv/acme"]})");
  user.configure(R"({"exclude_projects":["/srv/globex"]})");
  CHECK_THAT(user.run({"om-parse"}).err, has("sync-conflict") && has("exclude_projects"));
  CHECK(user.stored().empty());
  user.configure(R"({"exclude_projects":["/srv/globex","/srv/acme"]})");
  CHECK_THAT(user.stored(), has("walruses"));
}

TEST_CASE("a folder is excluded however it is written") {
  const std::string entry = GENERATE(
      as<std::string>(), "$HOME/clients", "${HOME}/clients/", " ~/clients ", "clients/*", "./clients",
      "clients/acme", "~/clients/acme/*", "~/clients/acme/**", "~/**/clients", "~/Clients", "~/link",
      "~/link/ac*", "~/links/*", "https://example.org/acme/*", "git@example.org:acme/api.git", "acme/api");
  CAPTURE(entry);
  const Worker user;
  user.write("clients/acme/.git/config", "[remote \"origin\"]\nurl = https://example.org/acme/api.git\n");
  user.write("links/.keep", "");
  std::filesystem::create_directory_symlink("clients", user.home() / "link");
  std::filesystem::create_directory_symlink("../clients/acme", user.home() / "links/one");
  user.configure(R"({"exclude_projects":[")" + entry + "\"]}");
  user.chat(user.home() / "clients/acme", "direct");
  user.chat(user.home() / "links/one/src", "linked");
  user.chat(user.project("clients2"), "walruses");
  CHECK_THAT(user.stored(), has("walruses") && !has("direct") && !has("linked"));
}

TEST_CASE("redaction patterns from the config file and from the environment both apply") {
  Worker user;
  user.configure(R"({"redact":{"patterns":["\bACME-[0-9]+\b"]}})");
  user.environment["ONEMEMORY_REDACT_PATTERNS"] = "GLOBEX-[0-9]{2,6},INITECH";
  user.chat("/srv/shop", "doors ACME-12 GLOBEX-345 INITECH");
  CHECK(turns_in(user.stored()).at(0).user == "doors [REDACTED] [REDACTED] [REDACTED]");
}

TEST_CASE("om-init saves exclusions from the environment so that scheduled runs apply them") {
  Machine machine;
  machine.write(".onememory/config.json", R"({"exclude_projects": "/srv/a", "sources": {"codex": true}})");
  machine.environment["ONEMEMORY_EXCLUDE_PROJECTS"] = "/srv/b";
  machine.environment["ONEMEMORY_SOURCES_CODEX_ENABLED"] = "no";
  machine.init();
  const json::Document config(machine.read(".onememory/config.json"));
  CHECK(config.root()["exclude_projects"].dump() == R"(["/srv/a","/srv/b"])");
  CHECK(config.root()["sources"].dump() == R"({"codex":{"enabled":false}})");
  CHECK_THAT(machine.init(), !has("ONEMEMORY_"));
}

TEST_CASE("a chat that may come from an excluded folder is held back") {
  const Worker user;
  user.project("clients/acme");
  user.project("src/shop");
  const auto gemini = [&](const std::string& folder, const std::string& said) {
    const std::string hash =
        user.quietly(R"(printf %s "$HOME/)" + folder + R"(" | openssl sha256 -r)").substr(0, 64);
    user.write(".gemini/tmp/" + hash + "/chats/session-1.json",
               R"({"sessionId":")" + said + R"(","projectHash":")" + hash +
                   R"(","messages":[{"id":"1","type":"user","content":")" + said + "\"}]}");
  };
  const auto cursor = [&](std::string slug, const std::string& said) {
    std::ranges::replace_if(slug, std::not_fn(is_alnum), '-');
    user.write(".cursor/projects/" + slug + "/agent-transcripts/" + said + ".jsonl",
               R"({"role":"user","message":{"content":")" + said + "\"}}\n");
  };
  gemini("clients/acme", "held1");
  gemini("deleted", "held2");
  gemini("src/shop", "free1");
  cursor(user.home() / "clients/gone", "held3");
  cursor("1771021702762", "held4");
  cursor(user.home() / "src/gone", "free2");
  user.configure(R"({"exclude_projects":["~/clients/*"]})");
  user.store_turns({{.user = "held5", .project = user.home() / "clients/acme"}, {.user = "free3"}});
  CHECK_THAT(user.stored(), has("free1") && has("free2") && has("free3") && !has("held"));
  user.configure("{}");
  CHECK_THAT(user.stored(), has("held1") && has("held2") && has("held3") && has("held4"));
}

TEST_CASE("a rules file is read despite a .txt suffix and CR line endings") {
  const Machine machine;
  machine.write(".onememory/amygdala/my.rules.txt", "# Mine\r\rnonsense\r");
  machine.write(".onememory/amygdala/notes.md", "");
  CHECK_THAT(machine.run({"om-dream"}).err, has("my.rules.txt:3"));
  CHECK_THAT(machine.run({"om-status"}).out, has("notes.md is not read"));
}

TEST_CASE("the reply to a skipped prompt is not added to another turn") {
  const Worker user;
  const auto line = [](const std::string& type, const std::string& content) {
    return R"({"type":")" + type + R"(","sessionId":"s","message":{"content":)" + content + "}}\n";
  };
  const std::string lost = GENERATE(true, false) ? '"' + std::string(66 << 20, 'x') + '"' : "\"cut";
  user.write("s.jsonl",
             line("user", R"("First")") + line("user", R"([{"type":"tool_result","content":)" + lost + "}]") +
                 line("assistant", R"("One")") + line("user", lost) + line("assistant", R"("Two")") +
                 line("user", R"("Third")") + line("assistant", R"("Three")"));
  const std::vector<Turn> turns = turns_in(user.run({"om-parse", "s.jsonl"}).out);
  REQUIRE(turns.size() == 2);
  CHECK(turns[0].assistant == "One");
  CHECK(turns[1].assistant == "Three");
}

TEST_CASE("chats are found in Gemini's sandbox and in Cursor's data folder") {
  Worker user;
  user.environment["CURSOR_DATA_DIR"] = user.home() / "data";
  user.write("data/projects/p/agent-transcripts/c.jsonl",
             R"({"role":"user","message":{"content":"walruses"}})"
             "\n");
  user.write(
      ".cache/.gemini/tmp/p/chats/session-1.json",
      R"({"sessionId":"g","projectHash":"h","messages":[{"id":"1","type":"user","content":"penguins"}]})");
  CHECK_THAT(user.stored(), has("walruses") && has("penguins"));
}

}  // namespace om::test
