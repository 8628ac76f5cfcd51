// What each agent's history gives: turns, commands, files, and nothing that was injected.
#include <fmt/core.h>

#include "tests/tools/om-parse/support.h"

namespace om::test {
namespace {

void check_history(const Sandbox& box, const Path& expected_file) {
  const Texts expected = sorted_exchanges(read_file(expected_file));
  const std::string exported = box.quietly("om-parse exports");
  CHECK(sorted_exchanges(import_new(box) + exported) == expected);
  CHECK(box.quietly("om-parse").empty());
  box.quietly("om-score --quiet", exported);
  CHECK(sorted_exchanges(stored_turns(box)) == expected);

  // Named one by one, files also give the copies that they hold.
  box.quietly(
      "for each in .claude/projects/*/*.jsonl .cursor .codex; do om-parse $each; done | om-score --quiet");
  CHECK(sorted_exchanges(stored_turns(box)) == expected);
  CHECK(sorted_exchanges(box.quietly("om-parse .")) == expected);
}

Turn only_turn(const Sandbox& box, std::string_view transcript) {
  const std::vector<Turn> turns = turns_in(box.quietly("om-parse -", transcript));
  REQUIRE(turns.size() == 1);
  return turns.front();
}

std::string claude_call(int number, std::string_view tool, std::string_view input, bool failed) {
  return claude_assistant(number, fmt::format(R"([{{"type":"tool_use","id":"t{}","name":"{}","input":{}}}])",
                                              number, tool, input)) +
         claude_user(
             number,
             fmt::format(
                 R"([{{"tool_use_id":"t{}","type":"tool_result","content":"OUTPUT \"{}\\","is_error":{}}}])",
                 number, std::string(3000, 'x'), failed));
}

std::string envelope(std::string_view type, std::string_view payload, std::string_view clock = "08:00:00") {
  return fmt::format(R"({{"timestamp":"2026-03-02T{}Z","type":"{}","payload":{}}})"
                     "\n",
                     clock, type, payload);
}

std::string codex_turn(std::string_view text, std::string_view clock, std::string_view task = "") {
  return envelope("event_msg", fmt::format(R"({{"type":"user_message","message":"{}"}})", text), clock) +
         envelope("turn_context", fmt::format(R"({{"turn_id":"{}"}})", task), clock) +
         envelope("event_msg", R"({"type":"agent_message","message":"Done."})", clock);
}

std::string claw_message(int number, std::string_view members) {
  return fmt::format(
      R"({{"type":"message","id":"{:08}","parentId":null,"timestamp":"2026-03-02T08:00:00Z","message":{{{}}}}})"
      "\n",
      number, members);
}

}  // namespace

TEST_CASE("every source gives exactly its expected turns") {
  const Sandbox box;
  install_fixtures(box);
  check_history(box, fixtures() / "transcripts-expected.jsonl");
}

TEST_CASE("the sample home and exports give exactly their expected turns", "[.samples]") {
  const Sandbox box;
  box.copy(samples_directory() / "home");
  box.copy(samples_directory() / "home/.config", kSettings);
  box.copy(samples_directory() / "exports", "exports");
  check_history(box, samples_directory() / "transcripts-expected.jsonl");
}

TEST_CASE("turns tell where and when and how they were said") {
  const Sandbox box;
  install_fixtures(box);
  std::map<std::string, Turn> by_words;
  for (const Turn& turn : turns_in(box.quietly("om-parse --profile work")))
    by_words[turn.user.substr(0, 14)] = turn;

  for (const char* words : {"We use pnpm in", "I work in the ", "I keep secrets", "Our API return",
                            "The frontend i", "We host on Fly", "My sister Ana ", "I cycle to wor"}) {
    CHECK(by_words.at(words).commands == std::vector<Command>{{"cat NOTES.txt", false}});
  }
  CHECK(by_words.at("Logs go to Lok").commands == std::vector<Command>{{"cat NOTES.txt", true}});
  for (const char* words : {"I work in the ", "I publish the ", "Diagrams are d", "Prices are sto",
                            "Our linter is ", "Dark mode is t", "Keep logs for ", "My dentist is "}) {
    CHECK(by_words.at(words).project == "/home/user/code/shop");
  }
  CHECK(by_words.at("My passport ex").project.empty());
  CHECK(by_words.at("We use pnpm in").unattended);
  CHECK(by_words.at("I keep secrets").unattended);
  CHECK_FALSE(by_words.at("Wait for the b").unattended);
  CHECK_FALSE(by_words.at("Explain this q").unattended);
  CHECK(by_words.at("Explain this q").model == "gpt-5-codex");
  CHECK(by_words.at("My editor is H").time == parse_time("2026-12-25T11:39:20.280Z"));
  CHECK(by_words.at("Images are ser").time == parse_time("2026-07-21T12:11:00Z"));
  CHECK(by_words.at("Images are ser").profile == "work");
}

TEST_CASE("Claude Code gives commands and edited files but no tool output") {
  const Sandbox box;
  const Turn turn = only_turn(
      box, claude_prompt(1, "Ship it.") + claude_call(2, "Bash", R"({"command":"docker build ."})", true) +
               claude_call(3, "Edit", R"({"file_path":"/work/shop/Dockerfile"})", false) +
               claude_call(4, "Write", R"({"file_path":"/etc/hosts"})", true) +
               claude_call(5, "Read", R"({"file_path":"/work/shop/README"})", false) +
               claude_call(6, "Bash", R"({"command":"docker build -q ."})", false));
  CHECK(turn.commands == std::vector<Command>{{"docker build .", true}, {"docker build -q .", false}});
  CHECK(turn.files == Texts{"Dockerfile"});
  CHECK_THAT(to_json(turn), !has("OUTPUT"));
}

TEST_CASE("commands and files are bounded and a cut leaves no half of a secret") {
  const Sandbox box;
  const std::string token = "ghp_" + std::string(18, 'A') + "b7Kq2Zx9Lm4Pw8Rt3Y";
  std::string log = claude_prompt(1, "Go.");
  for (int step = 2; step < 250; step += 2) {
    log += claude_call(step, "Bash", fmt::format(R"({{"command":"{},{}"}})", std::string(975, '.'), token),
                       false);
    log += claude_call(step + 1, "Write", fmt::format(R"({{"file_path":"{}.txt"}})", step), false);
  }
  const Turn turn = only_turn(box, log);
  REQUIRE(turn.commands.size() == 100);
  CHECK(turn.files.size() == 100);
  CHECK(turn.commands[0].run.size() < 1010);
  CHECK_THAT(turn.commands[0].run, !has("ghp_A"));
}

TEST_CASE("a prompt that only looks like a wrapper is kept whole") {
  const Sandbox box;
  for (const char* text :
       {"<div>hello</div> is broken", "[urgent] fix it", "<system-reminder> tags keep showing up",
        "Why <command-name>x</command-name>?", "[Request interrupted by user] is what I see"}) {
    CHECK(only_turn(box, claude_prompt(1, text)).user == text);
  }
  CHECK(only_turn(box, claude_prompt(
                           1, "<ide_selection>a</ide_selection>\n<system-reminder>b</system-reminder> Hi"))
            .user == "Hi");
}

TEST_CASE("long words survive the outline that skips tool output") {
  const Sandbox box;
  std::string text;
  while (text.size() < 300'000) text += "a \"quoted\" path\\\x1b é\n";
  text += "\\";
  const Turn turn = only_turn(box, claude_prompt(1, text) + claude_reply(1, text));
  CHECK((turn.user == text && turn.assistant == text));
}

TEST_CASE("the same words sent twice are two turns even where reply ids repeat") {
  const Sandbox box;
  const std::string reply = replaced(claude_reply(0, "Done."), "msg_000000000000000000000000", "chatcmpl-7");
  box.write(kSession, claude_prompt(1, "yes") + claude_reply(1, "Done.") + claude_prompt(2, "yes") +
                          claude_reply(2, "Done.") + claude_prompt(3, "one") + reply +
                          claude_prompt(4, "two") + reply);
  box.write(".codex/sessions/a.jsonl", envelope("session_meta", R"({"id":"a"})") +
                                           codex_turn("yes", "08:01:00", "1") +
                                           codex_turn("yes", "08:01:00", "1"));
  import_new(box);
  CHECK(turns_in(stored_turns(box)).size() == 6);
}

TEST_CASE("Codex gives commands and patched files") {
  const Sandbox box;
  const auto item = [](std::string_view payload) { return envelope("response_item", payload); };
  const Turn turn = only_turn(
      box,
      envelope("session_meta",
               R"({"id":"a","cwd":"/gone","git":{"repository_url":"https://x:y@example.org/me/shop.git"}})") +
          codex_turn("Fix it.", "08:01:00") +
          item(
              R"({"type":"function_call","name":"exec_command","arguments":"{\"cmd\":\"make\"}","call_id":"1"})") +
          item(
              R"({"type":"function_call_output","call_id":"1","output":"Wall time: 1\nProcess exited with code 2\nOutput:\n"})") +
          item(R"({"type":"local_shell_call","call_id":"2","action":{"command":["grep","a b","it's"]}})") +
          item(
              R"({"type":"function_call_output","call_id":"2","output":"Exit code: 0\nOutput:\nExit code: 1"})") +
          item(
              R"({"type":"custom_tool_call","name":"apply_patch","call_id":"3","input":"*** Begin Patch\n*** Update File: a.c\n"})") +
          item(
              R"({"type":"custom_tool_call_output","call_id":"3","output":"{\"metadata\":{\"exit_code\":0}}"})") +
          envelope(
              "event_msg",
              R"({"type":"item_completed","item":{"type":"FileChange","id":"4","changes":{"/gone/b.c":{}}}})"));
  CHECK(turn.commands == std::vector<Command>{{"make", true}, {R"(grep 'a b' 'it'\''s')", false}});
  CHECK(turn.files == Texts{"a.c", "b.c"});
  CHECK(turn.repo == "example.org/me/shop");
}

TEST_CASE("a Codex fork that copies its parent counts once also in a later run") {
  const std::string task = GENERATE("", "01a2acfe-3f14-70a0-b47a-35f24656e764");
  const Sandbox box;
  box.write(".codex/sessions/parent.jsonl", envelope("session_meta", R"({"id":"parent"})") +
                                                codex_turn("First.", "08:01:00", task) +
                                                codex_turn("yes", "08:02:00"));
  import_new(box);
  box.write(".codex/sessions/fork.jsonl",
            envelope("session_meta", R"({"id":"fork"})", "09:00:00") +
                (task.empty() ? envelope("session_meta", R"({"id":"parent"})", "09:00:00") : "") +
                codex_turn("First.", "09:00:00", task) + codex_turn("yes", "09:05:00"));
  import_new(box);
  CHECK(sorted_exchanges(stored_turns(box)) ==
        Texts{"codex: First. => Done.", "codex: yes => Done.", "codex: yes => Done."});
}

TEST_CASE("a Codex rollout that is migrated in place counts once") {
  const Sandbox box;
  const std::string header = envelope("session_meta", R"({"id":"a"})");
  box.write(".codex/sessions/a.jsonl",
            header + codex_turn("First.", "08:01:00") + codex_turn("Second.", "08:02:00"));
  import_new(box);
  std::string paginated = header;
  for (const char* text : {"First.", "Second.", "Third."}) {
    paginated += envelope(
        "event_msg",
        fmt::format(R"({{"type":"item_completed","item":{{"type":"UserMessage",)"
                    R"("id":"01a2acfe-6968-7f60-a3ae-{0}","content":[{{"type":"text","text":"{0}"}}]}}}})",
                    text));
    paginated +=
        envelope("event_msg",
                 R"({"type":"item_completed","item":{"type":"AgentMessage","content":[{"text":"Done."}]}})");
  }
  box.write(".codex/sessions/a.jsonl", paginated);
  import_new(box);
  CHECK(sorted_exchanges(stored_turns(box)) ==
        Texts{"codex: First. => Done.", "codex: Second. => Done.", "codex: Third. => Done."});
}

TEST_CASE("OpenClaw gives only the owner's words in sessions that a human started") {
  const Sandbox box;
  const auto session = [](std::string_view id) {
    return fmt::format(R"({{"type":"session","version":3,"id":"{}"}})"
                       "\n",
                       id) +
           claw_message(1, fmt::format(R"("role":"user","content":"From {}.")", id));
  };
  const Path folder = ".openclaw/agents/work/sessions";
  box.write(
      folder / "main.jsonl",
      session("main") +
          claw_message(2, R"("role":"user","content":"A guest.","__openclaw":{"senderIsOwner":false})") +
          claw_message(3, R"("role":"assistant","content":"Hello, guest.")") +
          claw_message(
              4,
              R"("role":"user","content":"<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>x<<<END_OPENCLAW_INTERNAL_CONTEXT>>>\n)"
              R"(Sender: ⟦openclaw:ctx⟧\n```json\n{}\n```\n\n[urgent] Mine.")") +
          claw_message(5, R"("role":"assistant","content":"[[reply_to:41]] Yes.")"));
  box.write(folder / "cron.jsonl", session("cron"));
  box.write(folder / "sessions.json", R"({"agent:work:cron:daily":{"sessionId":"cron"}})");
  box.write(folder / "gone.jsonl.deleted.2026-03-03", session("gone"));
  box.write(folder / "main.trajectory.jsonl", session("trace"));
  box.write(folder / "cold/old.jsonl.zst", zstd_of(session("old")));
  Sql(box.home() / ".openclaw/agents/work/agent/openclaw-agent.sqlite")
      .run(fmt::format(
          "CREATE TABLE transcript_events (session_id, seq, event_json);"
          "CREATE TABLE session_windows (session_id, session_key, spawned_by);"
          "CREATE TABLE session_transcript_archives (session_id, archive_name, reason, archive_blob);"
          "INSERT INTO session_windows VALUES ('child', 'agent:work:x', 'main');"
          "INSERT INTO transcript_events VALUES ('child', 1, '{}'), ('main', 1, '{}');"
          "INSERT INTO session_transcript_archives VALUES ('a', 'a', 'reset', '{}'), ('b', 'b', 'deleted', "
          "'{}');",
          claw_message(9, R"("role":"user","content":"A task.")"),
          claw_message(1, R"("role":"user","content":"From main.")"), session("reset"), session("deleted")));
  CHECK(sorted_exchanges(box.quietly("om-parse")) ==
        Texts{"openclaw: From main. => ", "openclaw: From old. => ", "openclaw: From reset. => ",
              "openclaw: [urgent] Mine. => Yes."});
}

TEST_CASE("OpenCode 2 with the tables of version 1 left behind gives each turn once") {
  const Sandbox box;
  Sql(box.home() / ".local/share/opencode/opencode.db")
      .run(
          read_file(fixture("opencode.db.sql")) +
          "CREATE TABLE session_v2 AS SELECT * FROM session WHERE id LIKE '%HolwaIf';"
          "INSERT INTO session_message (id, session_id, type, seq, data) SELECT "
          "'msg_2acfe51910016Z3f8H7s4NSfqp', id, 'user', 1, "
          R"('{"time":{"created":1798198677905},"text":"[Attachment unavailable after migration: a.png]\nMigrated."}' FROM session_v2;)"
          "DELETE FROM session WHERE id NOT LIKE '%HolwaIf';");
  CHECK(exchanges(box.quietly("om-parse")) == Texts{"Migrated. => "});
}

TEST_CASE("Gemini CLI keeps rewound turns and tells failed commands") {
  const Sandbox box;
  const std::vector<Turn> turns = turns_in(box.quietly("om-parse -", R"({"sessionId":"s","projectHash":"h"}
{"id":"1","type":"user","content":"/etc/hosts is wrong"}
{"id":"2","type":"gemini","content":"Looking.","toolCalls":[{"id":"a","name":"run_shell_command","args":{"command":"make"},"status":"success","result":[{"functionResponse":{"response":{"output":"Output: no\nExit Code: 2"}}}]},{"id":"b","name":"replace","args":{"file_path":"hosts"},"status":"success"}]}
{"$rewindTo":"1"}
{"$set":{"messages":[{"id":"3","type":"user","content":"Again.\n--- Content from referenced files ---\nsecret"}]}}
{"id":"4","type":"user","content":"?help"}
{"id":"5","type":"gemini","content":"Help text."}
)"));
  REQUIRE(exchanges(turns) == Texts{"/etc/hosts is wrong => Looking.", "Again. => "});
  CHECK(turns[0].commands == std::vector<Command>{{"make", true}});
  CHECK(turns[0].files == Texts{"hosts"});
}

TEST_CASE("a Cursor transcript finds its project and counts once when the database gets it later") {
  const Sandbox box;
  box.write("my app/.git/config", "");
  std::string slug = (box.home() / "my app").string().substr(1);
  std::ranges::replace_if(
      slug, [](char c) { return !is_alnum(c); }, '-');
  box.write(".cursor/projects/" + slug + "/agent-transcripts/chat.txt",
            "user:\n<user_query>\nIt printed:\nassistant:\nWhy?\n</user_query>\n\nassistant:\nLet me see.\n"
            "[Tool call] Shell\n  command: npm test\n[Tool result] Shell\n  3 failed\n\nFixed.\n");
  const std::vector<Turn> turns = turns_in(import_new(box));
  REQUIRE(exchanges(turns) == Texts{"It printed:\nassistant:\nWhy? => Let me see.\n\nFixed."});
  CHECK(turns[0].project == (box.home() / "my app").string());
  CHECK(turns[0].commands == std::vector<Command>{{"npm test", false}});

  Sql(box.home() / kSettings / "Cursor/User/globalStorage/state.vscdb")
      .run(
          R"(CREATE TABLE cursorDiskKV (key, value); INSERT INTO cursorDiskKV VALUES ('composerData:chat', '{"conversation":[
           {"type":1,"bubbleId":"a","text":"It printed:\nassistant:\nWhy?"},{"type":2,"text":"Let me see.\n\nFixed it all."},
           {"type":2,"bubbleId":"b","toolFormerData":{"name":"run_terminal_cmd","status":"completed",
            "rawArgs":"{\"command\":\"npm test\"}","result":"{\"exitCode\":1}"}}]}'))");
  import_new(box);
  const std::vector<Turn> stored = turns_in(stored_turns(box));
  REQUIRE(stored.size() == 1);
  CHECK(stored[0].commands == std::vector<Command>{{"npm test", true}});
}

}  // namespace om::test
