// om-parse as a command: paths, encodings, settings, and what it says about bad input.
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "common/base/util/utf8.h"
#include "tests/tools/om-parse/support.h"

namespace om::test {
namespace {

// As `jq .` leaves it.
std::string indented(std::string_view text) {
  std::string result;
  const bool is_document = json::Document(text).ok();
  for (const std::string_view value : is_document ? std::vector{text} : split(trim(text), '\n')) {
    result += json::Writer(json::Layout::kIndented).value(json::Document(value).root()).take() + '\n';
  }
  return result;
}

void check_refusal(const Sandbox& box, const std::string& path, std::string_view cause,
                   std::string_view remedy) {
  const Result result = box.run({"om-parse", path});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, has(path) && has(cause) && has(remedy));
}

}  // namespace

TEST_CASE("how a file was saved or named changes nothing") {
  const std::string name =
      GENERATE("ac5996.jsonl", "48a816.jsonl", "4892b59d.jsonl", "c255.json", "chatgpt/conversations.json");
  const Sandbox box;
  const std::string text = read_file(fixture(name));
  const Texts expected = sorted_exchanges(box.quietly("om-parse -", text));
  REQUIRE_FALSE(expected.empty());
  const std::string marked = std::string(kByteOrderMark) + text;
  const std::string path = "Mes données, 2026/copy (1).txt";
  for (const std::string& variant :
       {marked, replaced(text + "\n", "\n", "\r\n"), utf16_of(marked, false), utf16_of(marked, true),
        replaced(indented(text), "\n", "\r\n"), gzip_of(text), zstd_of(utf16_of(marked, true))}) {
    box.write(path, variant);
    const Result result = box.run({"om-parse", path});
    CHECK(sorted_exchanges(result.out) == expected);
    CHECK(result.err.empty());
  }
}

TEST_CASE("a database is read under any name") {
  const Sandbox box;
  Sql(box.home() / "é, 100% #1?.bak").run(read_file(fixture("opencode-beta.db.sql")));
  CHECK(turns_in(box.run({"om-parse", "é, 100% #1?.bak"}).out).size() == 3);
}

TEST_CASE("a damaged line is a warning that names it once and quotes nothing") {
  const Sandbox box;
  box.write(kSession, "PRIVATE\n" + claude_turn(1) + claude_prompt(2, "Next.") +
                          "{\"type\":\"user\",\"PRIVATE\n" + std::string(600, '[') + "\n" +
                          claude_reply(2, "Yes."));
  const Result result = box.run({"om-parse"});
  CHECK(result.status == 0);
  CHECK(exchanges(result.out) == Texts{"Question 1. => Answer 1.", "Next. => Yes."});
  CHECK_THAT(result.err, has("session.jsonl:1: skipped") && has("session.jsonl:5: skipped: not JSON") &&
                             has("session.jsonl:6: skipped: JSON is nested") && !has("PRIVATE"));

  box.quietly("om-score --quiet", result.out);
  box.append(kSession, "oops\n" + claude_turn(3));
  CHECK_THAT(box.run({"om-parse"}).err, has("session.jsonl:8: skipped") && !has("jsonl:5"));
}

TEST_CASE("a named file that cannot be used is an error that says what it is and what to do") {
  const Sandbox box;
  check_refusal(box, "missing.json", "No such file", "spelling");
  box.write("MyActivity.html", "<html><head><title>My Activity</title>");
  check_refusal(box, "MyActivity.html", "Takeout in HTML", "choose JSON");
  write_zip(box.home() / "takeout.zip", {{"Takeout/My Activity/Gemini Apps/MyActivity.html", "<html>"}});
  check_refusal(box, "takeout.zip", "Takeout in HTML", "choose JSON");
  box.write("claude/manifest.json", R"({"data_files":[{"export_url":"https://example.org/a"}]})");
  check_refusal(box, "claude/manifest.json", "manifest of a Claude export", "download the zip files");
  check_refusal(box, "claude", "manifest of a Claude export", "download the zip files");
  box.write("me.txt", "I like tea.\n");
  check_refusal(box, "me.txt", "plain text", "--source notes");
  box.write("other.json", R"({"name":"shop"})");
  check_refusal(box, "other.json", "JSON, but of no known format", "onememory-sources(7)");
  box.write("cut.zip", read_file(fixture("chatgpt-sharded.zip")).substr(0, 900));
  check_refusal(box, "cut.zip", "cannot read the zip file", "fetch it again");
  box.write("cut.zst", zstd_of(claude_turn(1)).substr(0, 60));
  check_refusal(box, "cut.zst", "cut short", "again");
  box.write("bomb.zst", zstd_of(claude_turn(1) + fmt::format("{:20000000}", "")));
  check_refusal(box, "bomb.zst", "1,000-fold", "unpack it");
  Sql(box.home() / "other.db").run("CREATE TABLE t (a)");
  check_refusal(box, "other.db", "SQLite database", "onememory-sources(7)");

  box.write("claude/conversations-000.zip", read_file(fixture("conversations-000.zip")));
  CHECK(turns_in(box.quietly("om-parse claude/*")).size() == 2);
  CHECK(turns_in(box.run({"om-parse", "me.txt", "claude"}).out).size() == 2);
}

TEST_CASE("an export that is cut short or has a damaged shard gives the rest and fails") {
  const Sandbox box;
  const std::string whole = read_file(fixture("chatgpt/conversations.json"));
  box.write("cut.json", whole.substr(0, whole.find("geranium")));
  write_zip(box.home() / "shards.zip",
            {{"conversations-000.json", "garbage"}, {"conversations-001.json", whole}});
  check_refusal(box, "cut.json", "the file ends before", "download");
  check_refusal(box, "shards.zip", "conversations-000.json", "hint");
  CHECK(turns_in(box.run({"om-parse", "cut.json"}).out).size() == 2);
  CHECK(turns_in(box.run({"om-parse", "shards.zip"}).out).size() == 3);
}

TEST_CASE("walks skip clutter and survive loops and refuse the root") {
  const Sandbox box;
  box.write("all/a.jsonl", claude_turn(1));
  box.write("elsewhere/b.jsonl", claude_turn(2));
  for (const char* folder : {".git", "node_modules", ".venv"})
    box.write(Path("all") / folder / "c.jsonl", claude_turn(3));
  box.quietly("cd all && ln -s . loop && ln -s self self && ln -s ../elsewhere link && mkfifo pipe");
  CHECK(turns_in(box.quietly("om-parse all")).size() == 2);
  check_refusal(box, "/", "refusing", "name the folder");
}

TEST_CASE("each tool's variables move its usual place") {
  Sandbox box;
  install_fixtures(box);
  const Texts expected = sorted_exchanges(box.quietly("om-parse"));
  const std::map<std::string, std::string> folders{
      {"CLAUDE_CONFIG_DIR", ".claude"},    {"CODEX_HOME", ".codex"},
      {"CURSOR_CONFIG_DIR", ".cursor"},    {"GEMINI_CLI_HOME", "."},
      {"OPENCLAW_STATE_DIR", ".openclaw"}, {"XDG_DATA_HOME", ".local/share"}};
  for (const auto& [variable, folder] : folders) box.environment[variable] = (box.home() / folder).string();
  if (!kIsMacOs) {
    box.environment["XDG_CONFIG_HOME"] = (box.home() / ".config").string();
    box.environment["HOME"] = (box.home() / "nobody").string();
  }
  CHECK(sorted_exchanges(box.quietly("om-parse")) == expected);
  box.environment["OPENCODE_DB"] = "opencode-beta.db";
  CHECK(turns_in(box.quietly("om-parse --source opencode")).size() == 5);
}

TEST_CASE("the config turns sources off and gives them other paths") {
  const Sandbox box;
  box.write(kSession, claude_turn(1));
  box.write("backup/old.jsonl", claude_turn(2));
  box.write("backup/export.zip", read_file(fixture("chatgpt-sharded.zip")));
  box.write(".onememory/config.json", R"({"sources":{"claude_code":{"enabled":false}}})");
  CHECK(box.quietly("om-parse").empty());
  CHECK(turns_in(box.quietly("om-parse --source claude_code")).size() == 1);

  box.write(".onememory/config.json",
            R"({"sources":{"claude_code":{"paths":["~/backup/old.jsonl"]},"chatgpt":{"paths":"~/backup"}}})");
  CHECK(sorted_exchanges(import_new(box)).size() == 3);
  CHECK(box.quietly("om-parse").empty());

  box.write(".onememory/config.json", R"({"sources":{"claude":{"enabled":false}}})");
  const Result misspelt = box.run({"om-parse"});
  CHECK(misspelt.status == 2);
  CHECK_THAT(misspelt.err, has("\"sources.claude\"") && has("did you mean"));
}

TEST_CASE("excluded projects and short conversations are held back and not lost") {
  const Sandbox box;
  box.write("secret/.git/config", "");
  box.write("tree/.git", "gitdir: ../secret/.git/worktrees/tree");
  box.write(".claude/projects/a/a.jsonl", claude_turn(1, (box.home() / "secret/src").string()) +
                                              claude_turn(2, (box.home() / "tree").string()));
  box.write(kSession, claude_turn(3) + claude_prompt(4, "Question 4."));
  box.write(".onememory/config.json", R"({"exclude_projects":["~/secret"],"parse":{"min_messages":4}})");
  CHECK(exchanges(import_new(box)).empty());
  box.append(kSession, claude_reply(4, "Answer 4."));
  CHECK(exchanges(import_new(box)) == Texts{"Question 3. => Answer 3.", "Question 4. => Answer 4."});
  box.write(".onememory/config.json", "{}");
  import_new(box);
  CHECK(turns_in(stored_turns(box)).size() == 4);
}

TEST_CASE("many files come out whole and in the same order every time") {
  const Sandbox box;
  const std::string padding(200'000, 'x');
  for (int file = 0; file < 60; ++file) {
    box.write(fmt::format(".claude/projects/a/{}.jsonl", file),
              claude_turn(file) + claude_reply(100 + file, padding));
  }
  const std::string records = box.quietly("om-parse");
  CHECK(turns_in(records).size() == 60);
  CHECK((box.quietly("om-parse") == records));
  CHECK(box.quietly("om-parse | head -n 1 | wc -l | tr -d ' '") == "1\n");
  CHECK_FALSE(stamp_of(box.store()));
}

TEST_CASE("a terminal is told what each source gave") {
  const Sandbox box;
  box.write(kSession, claude_turn(1) + claude_turn(2));
  File terminal = File::adopt(::posix_openpt(O_RDWR | O_NOCTTY), "terminal");
  REQUIRE((::grantpt(terminal.descriptor()) == 0 && ::unlockpt(terminal.descriptor()) == 0));
  const File held(::ptsname(terminal.descriptor()), O_RDWR | O_NOCTTY);
  const auto shown_until = [&](std::string_view end) {
    std::string shown;
    for (char c = 0; !shown.ends_with(end) && !shown.ends_with('\n') && terminal.read_some(&c, 1) == 1;)
      shown += c;
    return shown;
  };
  box.quietly(fmt::format("om-parse 2>{}", held.path().string()));
  CHECK_THAT(shown_until("\n"), has("om-parse: claude_code: 2 turns"));

  Process slow = box.start({"/bin/sh", "-c", R"(exec "$0" - 2>"$1")", (bin_directory() / "om-parse").string(),
                            held.path().string()});
  CHECK_THAT(shown_until("turns"), has("\rom-parse: 0 MB, 0 turns"));
}

}  // namespace om::test
