// om-status, and the log that it reads.
#include "common/cli/log.h"
#include "common/memory/export/backups.h"
#include "tests/support/machine.h"
#include "tests/support/test.h"

namespace om::test {
namespace {

// One turn a day, from `first` days ago to `last`.
std::string daily_turns(const std::string& source, int first, int last) {
  std::string lines;
  for (int day = first; day >= last; --day) {
    lines += to_json(Turn{.source = source,
                          .time = now() - std::chrono::days(day),
                          .user = "Hello " + std::to_string(day)}) +
             '\n';
  }
  return lines;
}

void store_lines(const Machine& machine, const std::string& lines) {
  machine.quietly("om-score --quiet && om-dream", lines);
}

}  // namespace

TEST_CASE("a store that is not there yet is reported as empty and is not created") {
  const Machine machine;
  const Result plain = machine.run({"om-status"});
  CHECK((plain.status == 0 && plain.err.empty()));
  CHECK_THAT(plain.out, has("there is no schedule") && has("om-init"));
  CHECK(machine.run({"om-status", "--check"}).status == 1);
  CHECK_FALSE(stamp_of(machine.store()));
}

TEST_CASE("the report counts what is stored and what waits") {
  const Machine machine;
  machine.chat("one", "I live in Lisbon.");
  machine.init({});
  machine.quietly(
      "om-score --quiet",
      R"({"source":"chatgpt","user":"Hi"})"
      "\n"
      R"({"kind":"memory","text":"Is learning Go.","category":"learning","updated":"2001-01-01"})");
  machine.chat("two", "Hello.");
  machine.write(".onememory/journal/0123456789ab.ndjson",
                R"({"v":1,"kind":"edit","memory":"x","time":"2026-01-02T03:04:05Z"})"
                "\n");

  const json::Document document = machine.status();
  const json::Value report = document.root();
  CHECK(report["turns"].dump() == R"({"total":2,"by_source":{"chatgpt":1,"claude_code":1}})");
  CHECK(report["memories"].dump() ==
        R"({"total":1,"by_source":{"claude_code":1},"by_category":{"identity":1},)"
        R"("by_status":{"active":1,"archived":1,"suggested":0,"superseded":0}})");
  CHECK(report["backlog"].dump() == R"({"unread":1,"undreamt":1,"spool_bytes":0})");
  CHECK(report["devices"]["0123456789ab"].dump() == R"({"this":false,"last_write":"2026-01-02T03:04:05Z"})");
  CHECK((report["devices"].size() == 2 && report["bytes"]["by_folder"]["hippocampus"].integer() > 0));
  CHECK((parse_time(report["dream"]["last_success"].str()) && report["schedule"]["by"].str() == "cron"));

  const Result check = machine.run({"om-status", "--check"});
  CHECK((check.status == 0 && check.out.empty()));
  CHECK_THAT(machine.run({"om-status"}).out, has("1 turn to read, 1 to dream") && has("Nothing is wrong."));
}

TEST_CASE("a source that nothing reads is reported with a command that fixes it") {
  const Machine machine;
  machine.init();
  machine.chat("one", "Hello.", 72);
  CHECK_THAT(machine.problems(),
             has("source.claude_code: claude_code: 1 turn has been unread for up to 3 days"));
  CHECK(machine.run({"om-status", "--check", "--json"}).status == 1);
  machine.run({"/bin/sh", "-c", std::string(machine.status().root()["problems"][0]["command"].str())});
  CHECK_THAT(machine.problems(), !has("unread"));
}

TEST_CASE("a source whose format has changed is reported until it delivers again") {
  const Machine machine;
  machine.chat("one", "Hello.", 48);
  make_older(machine.write(".claude/projects/shop/two.jsonl", R"({"shape":"new","says":"Hello"})"
                                                              "\n"),
             1);
  machine.init({"--skip", "hooks"});
  CHECK_THAT(machine.problems(), has("two.jsonl: has content but no turn"));
  CHECK(machine.status().root()["sources"]["claude_code"]["stopped"].is_true());

  machine.chat("three", "Hello again.");
  machine.init({"--skip", "hooks"});
  CHECK(machine.problems().empty());
  CHECK(machine.status().root()["sources"]["claude_code"]["last_error"].is_object());
}

TEST_CASE("a source that falls silent while others go on is reported") {
  const Machine machine;
  machine.init();
  store_lines(machine, daily_turns("codex", 30, 20) + daily_turns("chatgpt", 21, 20));
  CHECK(machine.problems().empty());  // A holiday.
  CHECK_THAT(machine.run({"om-status"}).out, has("Note: codex: no turn for 20 days"));

  store_lines(machine, daily_turns("cursor", 1, 1));
  CHECK_THAT(machine.problems(), has("source.codex: codex: no turn for 20 days") && !has("chatgpt"));
  machine.write(".onememory/config.json", R"({"status": {"ignore": ["source.codex"]}})");
  CHECK(machine.problems().empty());
}

TEST_CASE("a site that the proxy no longer understands is reported") {
  const Machine machine;
  machine.write(".onememory/local/capture/address", "");
  cli::Log log(Store(machine.store()), "om-capture");
  const Problem no_turn{.file = "chatgpt.com/backend-api/f/conversation",
                        .cause = "no turn: an unknown stream"};
  log.write(Severity::kWarning, no_turn);
  CHECK_THAT(machine.problems(), !has("chatgpt"));
  log.write(Severity::kWarning, no_turn);
  log.write(Severity::kWarning, no_turn);
  CHECK_THAT(machine.problems(), has("source.chatgpt: ") && has("an unknown stream"));
}

TEST_CASE("hooks that are skipped or lost are reported") {
  const Machine machine;
  machine.stand_in("codex");
  machine.init();
  CHECK_THAT(machine.run({"om-status"}).out, has("Note: the hooks of Codex have not run yet"));
  store_lines(machine, R"({"source":"codex","user":"Hello"})");
  CHECK_THAT(machine.problems(), has("Codex has been used without running its hooks") && has("/hooks"));

  const std::string time = format_time(now());
  machine.write(".onememory/local/hooks/codex.Stop", time + "\n");
  CHECK(machine.problems().empty());
  CHECK(machine.status().root()["assistants"]["codex"]["hooks"]["Stop"].str() == time);

  machine.write(".codex/hooks.json", "{}");
  machine.write(".codex/config.toml", "");
  CHECK_THAT(machine.problems(),
             has("Codex has lost its hook for") && has("Codex has lost its entry for om-mcp"));
}

TEST_CASE("a dream that fails or is overdue is reported until one succeeds") {
  const Machine machine;
  machine.init();
  machine.quietly("om-score --quiet", R"({"user":"Hello","time":"2026-01-02T03:04:05Z"})");
  const Path day = machine.store() / "hippocampus/2026-01-02";
  make_older(day / list_directory(day).at(0), 5);
  CHECK_THAT(machine.problems(), has("dream: 1 turn has waited 5 hours for a dream"));

  const Path rules = machine.write(".onememory/amygdala/mine.rules", "nonsense\n");
  CHECK(machine.run({"om-dream"}).status == 2);
  remove_file(rules);
  CHECK_THAT(machine.problems(), has("the last dream failed") && has("mine.rules:1"));
  machine.quietly("om-dream");
  CHECK(machine.problems().empty());
  CHECK(machine.status().root()["dream"]["last_error"].is_object());
}

TEST_CASE("a backup that has stopped is reported") {
  const Machine machine;
  machine.init();
  store_lines(machine, R"({"user":"Hello"})");
  machine.write(".onememory/export/backups/" + memory::backup_name(now() - std::chrono::days(9)) + ".tar.gz",
                "");
  CHECK_THAT(machine.problems(), has("backup: the last backup is 9 days old") && has("om-export --backup"));
  machine.quietly("om-export --backup");
  CHECK(machine.problems().empty());
}

TEST_CASE("errors without a terminal reach the log redacted and at the chosen level") {
  Machine machine;
  const std::string missing = "ghp_" + std::string(18, 'a') + std::string(18, '7') + ".json";
  CHECK(machine.run({"om-parse", missing}).status == 2);
  CHECK_FALSE(stamp_of(machine.store()));

  machine.write(".onememory/config.json", "{ broken");
  machine.run({"om-dream", "--dry-run"});
  CHECK_FALSE(stamp_of(machine.store() / "local"));
  machine.run({"om-parse"});
  CHECK_THAT(machine.run({"om-status"}).out, has("om-parse, just now: ~/.onememory/config.json:1"));

  machine.write(".onememory/config.json", R"({"log": {"level": "error"}})");
  machine.run({"om-parse", missing});
  machine.write(".claude/projects/shop/one.jsonl", R"({"shape":"new"})"
                                                   "\n");
  CHECK_THAT(machine.run({"om-parse"}).err, has("warning"));
  machine.environment["ONEMEMORY_LOG_LEVEL"] = "off";
  machine.run({"om-parse", "unlogged"});
  const std::vector<cli::LogEntry> entries = cli::read_log(Store(machine.store()));
  REQUIRE(entries.size() == 2);
  CHECK(entries.back().problem.file == "[REDACTED].json");
}

TEST_CASE("the log stays within its size and keeps the newest") {
  const Machine machine;
  machine.write(".onememory/config.json", R"({"log": {"size_kib": 16}})");
  cli::Log log(Store(machine.store()), "test");
  for (int number = 1; number <= 500; ++number)
    log.write(Severity::kError, {.cause = std::to_string(number)});
  log.write(Severity::kError, {.cause = std::string(100'000, 'x')});
  const std::string kept = machine.read(".onememory/local/log/messages.1.ndjson") +
                           read_file(cli::log_file(Store(machine.store())));
  CHECK((kept.size() > 7'000 && kept.size() <= 16'384));
  CHECK_THAT(kept, has("\"500\"") && !has("\"1\""));
}

TEST_CASE("stored text cannot control the terminal through the report") {
  const Machine machine;
  store_lines(machine, R"({"source":"a\u001b[2Jb","user":"Hello"})");
  CHECK_THAT(machine.run({"om-status"}).out, has("[2Jb") && !has("\x1b"));
}

}  // namespace om::test
