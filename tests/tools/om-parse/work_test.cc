// A turn's branch, plan and error lines, and what is kept of a very long turn.
#include <fmt/core.h>

#include "common/base/text/error_lines.h"
#include "common/base/util/utf8.h"
#include "common/search/index/error_keys.h"
#include "common/search/index/turn_index.h"
#include "tests/support/owner.h"
#include "tests/tools/om-parse/support.h"

namespace om::test {
namespace {

// A log of Claude Code.
class WorkLog {
 public:
  std::string text;
  std::string branch = "main";

  WorkLog& prompt(std::string_view words, std::string_view folder = "/work/shop") {
    return add(claude_prompt(++number_, words, folder));
  }
  WorkLog& reply(std::string_view words) { return add(claude_reply(++number_, words)); }
  WorkLog& call(std::string_view tool, std::string_view input, std::string_view result = "",
                bool failed = false) {
    const int id = ++number_;
    add(claude_assistant(
        id, fmt::format(R"([{{"type":"tool_use","id":"t{}","name":"{}","input":{}}}])", id, tool, input)));
    return add(claude_user(
        id, fmt::format(R"([{{"tool_use_id":"t{}","type":"tool_result","content":{},"is_error":{}}}])", id,
                        json_string(result), failed)));
  }
  WorkLog& pass(std::string_view run) {
    return call("Bash", R"({"command":)" + json_string(run) + "}", "Error: harmless");
  }
  WorkLog& fail(std::string_view run, std::string_view output) {
    return call("Bash", R"({"command":)" + json_string(run) + "}", output, true);
  }
  WorkLog& create(int id, std::string_view subject) {
    return call("TaskCreate", R"({"description":"More.","subject":)" + json_string(subject) + "}",
                fmt::format("Task #{} created successfully: {}", id, subject));
  }
  WorkLog& update(int id, std::string_view status) {
    return call("TaskUpdate",
                fmt::format(R"({{"taskId":"{}","status":"{}","description":"More."}})", id, status));
  }

 private:
  WorkLog& add(const std::string& line) {
    text += R"({"gitBranch":)" + json_string(branch) + "," + line.substr(1);
    return *this;
  }

  int number_ = 0;
};

std::vector<Turn> parsed_work(std::string_view transcript) {
  return turns_in(Sandbox().quietly("om-parse -", transcript));
}

// Each turn's plan as "[x] One [ ] Two", or "none".
Texts plans_of(const std::vector<Turn>& turns) {
  Texts plans;
  for (const Turn& turn : turns) {
    Texts steps;
    for (const Todo& todo : turn.todos.value_or(Todos()))
      steps.push_back((todo.done ? "[x] " : "[ ] ") + todo.text);
    plans.push_back(turn.todos ? join(steps, " ") : "none");
  }
  return plans;
}

std::string codex_line(std::string_view type, std::string_view payload) {
  return fmt::format(R"({{"timestamp":"2026-03-02T08:00:00Z","type":"{}","payload":{{{}}}}})"
                     "\n",
                     type, payload);
}

std::string codex_start() {
  return codex_line("session_meta", R"("id":"thread","cwd":"/work/shop","git":{"branch":"main"})");
}

std::string codex_ask(std::string_view text) {
  return codex_line("event_msg", R"("type":"user_message","message":)" + json_string(text));
}

std::string codex_use(std::string_view id, std::string_view tool, std::string_view input,
                      std::string_view output) {
  return codex_line("response_item",
                    fmt::format(R"("type":"function_call","call_id":"{}","name":"{}","{}":{})", id, tool,
                                tool == "exec" ? "input" : "arguments", json_string(input))) +
         codex_line("response_item",
                    fmt::format(R"("type":"function_call_output","call_id":"{}","output":{})", id,
                                json_string(output)));
}

std::vector<Turn> stored_by_prompt(const Sandbox& box) {
  std::vector<Turn> turns = turns_in(stored_turns(box));
  std::ranges::sort(turns, {}, &Turn::user);
  return turns;
}

// Stores the log a line at a time, and checks that this ends the same as reading it at once.
std::vector<Turn> stored_while_growing(std::string_view path, std::string_view log, std::string_view rest) {
  const Owner box;
  box.write(box.home() / path, log);
  std::string versions = import_new(box);
  for (const std::string_view line : split(trim(rest), '\n')) {
    box.append(box.home() / path, std::string(line) + "\n");
    versions += import_new(box);
  }
  std::vector<Turn> grown = stored_by_prompt(box);
  const Owner at_once;
  at_once.quietly("om-score --quiet", box.quietly("om-parse --all"));
  CHECK(stored_by_prompt(at_once) == grown);

  const Owner backwards;
  std::vector<Turn> reversed = turns_in(versions);
  std::ranges::reverse(reversed);
  std::string lines;
  for (const Turn& turn : reversed) lines += to_json(turn) + "\n";
  backwards.quietly("om-score --quiet", lines);
  CHECK(stored_by_prompt(backwards) == grown);
  return grown;
}

}  // namespace

TEST_CASE("a turn has the plan as it stood at its end, however the log was read") {
  WorkLog log;
  log.prompt("1").call("TodoWrite",
                       R"({"todos":[{"content":"Fix","status":"in_progress"},{"content":"Ship"}]})");
  log.call("TodoWrite", R"({"todos":[{"content":"Test","status":"pending"}]})");
  log.call("TodoWrite", R"({"todos":[]})", "InputValidationError", true);
  log.prompt("2").reply("No change.");
  log.prompt("3").call("TodoWrite", R"({"todos":[]})");
  log.prompt("4").create(1, "Build").create(2, "Deploy").create(3, "Tweet");
  log.prompt("5").update(1, "completed").update(3, "deleted");
  log.prompt("6").update(9, "completed");
  log.prompt("7").prompt("<command-name>/deploy</command-name>").update(2, "completed");
  log.prompt("8").create(4, "Rest");
  CHECK(plans_of(stored_while_growing(kSession, "", log.text)) ==
        Texts{"[ ] Test", "none", "", "[ ] Build [ ] Deploy [ ] Tweet", "[x] Build [ ] Deploy", "none",
              "[x] Build [x] Deploy", "[ ] Rest"});
}

TEST_CASE("a turn has the branch on which it ended") {
  WorkLog log;
  log.prompt("1");
  log.branch = "cart";
  log.pass("git switch -c cart");
  log.branch = "HEAD";
  log.prompt("2").reply("Detached.");
  log.branch = "main";
  log.prompt("3")
      .call("Bash", R"({"command":"git checkout till"})", "Switched to branch 'till'")
      .reply("Done.");
  const std::vector<Turn> turns = stored_while_growing(kSession, "", log.text);
  CHECK(turns.at(0).branch == "cart");
  CHECK(turns.at(1).branch.empty());
  CHECK(turns.at(2).branch == "till");
}

TEST_CASE("Codex's plans, branches and slow commands are read") {
  const std::string log =
      codex_ask("1") +
      codex_use("a", "update_plan", R"({"plan":[{"step":"Fix","status":"pending"}]})", "Plan updated") +
      codex_use("b", "shell", R"({"command":"git switch -c cart"})",
                "Exit code: 0\nOutput:\nSwitched to a new branch 'cart'") +
      codex_ask("2") +
      codex_use("c", "exec",
                "// Let's go.\nawait tools.update_plan({plan: [{step: 'Fix \"a\" (don\\'t)', status: "
                "`completed`},],});\n"
                "text('tools.update_plan({plan: []})'); await tools.update_plan({plan: steps})",
                "") +
      codex_use("d", "exec_command", R"({"cmd":"npm test"})",
                "Chunk ID: 1\nProcess running with session ID 7\nOutput:\n") +
      codex_use("e", "write_stdin", R"({"session_id":7})",
                "Chunk ID: 2\nProcess exited with code 1\nOutput:\nTypeError: total is not a function\n");
  const std::vector<Turn> turns = stored_while_growing(".codex/sessions/rollout.jsonl", codex_start(), log);
  CHECK(plans_of(turns) == Texts{"[ ] Fix", "[x] Fix \"a\" (don't)"});
  CHECK(turns.at(0).branch == "cart");
  CHECK(turns.at(1).branch == "cart");
  CHECK(turns.at(1).commands ==
        std::vector<Command>{{"npm test", true, "TypeError: total is not a function"}});
}

TEST_CASE("each agent's way of writing a plan is understood") {
  const auto [tool, input] = GENERATE(table<std::string, std::string>({
      {"write_todos",
       R"({"todos":[{"description":"One","status":"completed"},{"description":"Two","status":"pending"},)"
       R"({"description":"Three","status":"cancelled"}]})"},
      {"TodoWrite", R"({"todos":"1. [completed] One\n2. [in_progress] Two"})"},
      {"todo__todo_write", R"({"content":"# Plan\n- [x] One\n  - [ ] Two\n- [docs](url) help"})"},
      {"Checklist", R"({"checklist":"* [X] One\n* [ ] Two"})"},
      {"todowrite", R"({"todos":"[{\"content\":\"One\",\"status\":\"completed\"},{\"content\":\"Two\"}]"})"},
      {"todo_write",
       R"({"merge":true,"todos":[{"id":"1","status":"completed"},{"id":"2","content":"Two"}]})"},
  }));
  WorkLog log;
  log.prompt("Go.").call("TodoWrite", R"({"todos":[{"id":"1","content":"One"}]})").call(tool, input);
  log.call("TodoWrite", R"({"todos":"Not a list."})").call("TodoWrite", R"({"todos":[7]})");
  CHECK(plans_of(parsed_work(log.text)) == Texts{"[x] One [ ] Two"});
}

TEST_CASE("the editors' agents give their plans and errors") {
  const std::string cline_start = R"([{"ts":1770000000000,"type":"say","say":"task","text":"Go."},
      {"ts":1770000000001,"type":"ask","ask":"command","text":"make"},
      {"ts":1770000000002,"type":"say","say":"api_req_started",
       "text":"{\"request\":\"Result:\\nExit code: 2\\nOutput:\\nfatal: no luck\"}"},)";
  const std::string transcript = GENERATE_COPY(
      cline_start +
          R"({"ts":1770000000003,"type":"say","say":"task_progress","text":"- [x] One\n- [ ] Two"}])",
      cline_start + R"({"ts":1770000000003,"type":"ask","ask":"tool","text":)" +
          json_string(
              R"({"tool":"updateTodoList","todos":[{"content":"One","status":"completed"},{"content":"Two"}]})") +
          "}]",
      std::string(R"({"sessionId":"s","requests":[{"requestId":"r","message":{"text":"Go."},"response":[
          {"kind":"toolInvocationSerialized","toolCallId":"a","toolSpecificData":{"kind":"terminal","command":"make",
           "terminalCommandState":{"exitCode":2},"terminalCommandOutput":{"text":"fatal: no luck\r\n"}}},
          {"kind":"toolInvocationSerialized","toolSpecificData":{"kind":"todoList","todoList":[
           {"title":"One","status":"completed"},{"title":"Two","description":"More.","status":"not-started"}]}}]}]})"),
      std::string(R"({"id":"T-1","messages":[{"role":"user","content":[{"type":"text","text":"Go."}]},
          {"role":"assistant","content":[{"type":"tool_use","id":"a","name":"Bash","input":{"cmd":"make"}},
           {"type":"tool_use","id":"b","name":"todo_write","input":{"todos":[
            {"content":"One","status":"completed"},{"content":"Two","status":"todo"}]}}]},
          {"role":"user","content":[{"toolUseID":"a","run":{"status":"done","result":{"exitCode":2,"output":"fatal: no luck"}}}]}]})"));
  const std::vector<Turn> turns = parsed_work(squeeze(transcript));
  CHECK(plans_of(turns) == Texts{"[x] One [ ] Two"});
  CHECK(turns.at(0).commands == std::vector<Command>{{"make", true, "fatal: no luck"}});
}

TEST_CASE("an error line is the command's own") {
  const auto [output, error] = GENERATE(table<std::string, std::string>({
      {"Exit code 1\n" + std::string(2000, '.') + "\nError: Cannot find module 'pg'",
       "Error: Cannot find module 'pg'"},
      {"Error: Exit code 1", ""},
      {"Command: make\nDirectory: (root)\nOutput: sh: 1: vite: not found\nError: (none)\nExit Code: 127",
       "sh: 1: vite: not found"},
      {R"({"output":"fatal: not a git repository\n","metadata":{"exit_code":128}})",
       "fatal: not a git repository"},
      {"Exit code 2\n<system-reminder>Seen before: TypeError: x is undefined</system-reminder>", ""},
      {"The user doesn't want to proceed. To tell you how to proceed, the user said:\nError: not that", ""},
  }));
  const Turn turn = parsed_work(WorkLog().prompt("Go.").pass("ls").fail("make", output).text).at(0);
  CHECK(turn.commands == std::vector<Command>{{"ls", false}, {"make", true, error}});
}

TEST_CASE("cutting an error line or a step leaves no part of a secret") {
  const Owner box;
  box.write(box.store() / "config.json", R"({"redact":{"patterns":["falcon [a-z]+ nine"]}})");
  WorkLog log;
  for (const std::string& secret :
       {"ghp_" + std::string("Zq7Kq2Zx9Lm4Pw8Rt3Yb7Kq2Zx9Lm4Pw8Rt3"), std::string("falcon heavy nine")}) {
    std::string start = "Error: cannot log in";
    while (start.size() < 320) {
      start += " no";
      log.prompt("Go.").fail("login", fmt::format("{} {} again", start, secret));
      log.call("TodoWrite", fmt::format(R"({{"todos":[{{"content":"{} {} again"}}]}})", start, secret));
    }
  }
  box.write(box.home() / kSession, log.text);
  import_new(box);
  const std::string stored = stored_turns(box);
  CHECK_THAT(stored, has("no [REDACTED] again") && !has("ghp_") && !has("falcon"));
  for (const Turn& turn : turns_in(stored)) {
    CHECK_THAT(turn.commands.at(0).error, has("cannot log in"));
    CHECK(count_characters(turn.commands.at(0).error) <= 300);
    CHECK(count_characters(turn.todos.value_or(Todos()).at(0).text) <= 300);
  }
}

TEST_CASE("a plan that is too long loses its finished steps first") {
  WorkLog log;
  log.prompt("Go.");
  for (int id = 1; id <= 52; ++id) log.create(id, std::to_string(id));
  const Owner box;
  box.write(box.home() / kSession, log.update(30, "completed").text);
  import_new(box);
  const std::string plan = plans_of(turns_in(stored_turns(box))).at(0);
  CHECK_THAT(plan, has("[ ] 1 [ ] 2") && has("[ ] 29 [ ] 31") && has("[ ] 51") && !has("52"));
}

TEST_CASE("a very long turn keeps its latest work, and what failed and then passed") {
  WorkLog log;
  log.prompt("Go.").fail("npm test", "TypeError: x is not a function");
  for (int step = 0; step < 250; ++step) {
    log.pass(step == 120 ? "npm test" : fmt::format("echo {}", step));
    log.call("Write", fmt::format(R"({{"file_path":"{}.txt"}})", step == 240 ? 0 : step));
  }
  const std::string start = std::exchange(log.text, {});
  log.fail("make", "make: *** No rule to make target 'all'.")
      .pass("make")
      .call("Write", R"({"file_path":"end.txt"})");
  const Turn turn = stored_while_growing(kSession, start, log.text).at(0);
  REQUIRE(turn.commands.size() == 100);
  CHECK(turn.commands[0] == Command{"npm test", true, "TypeError: x is not a function"});
  CHECK(turn.commands[1] == Command{"npm test", false});
  CHECK(turn.commands[98].failed);
  CHECK(turn.commands[99] == Command{"make", false});
  REQUIRE(turn.files.size() == 100);
  CHECK(turn.files.front() == "0.txt");
  CHECK(turn.files.back() == "end.txt");
}

TEST_CASE("a turn that was cut off before any reply counts as answered if it did some work") {
  const Owner box;
  box.write(box.store() / "config.json", R"({"parse":{"min_messages":2}})");
  box.write(box.home() / kSession, WorkLog().prompt("Go.").call("Edit", R"({"file_path":"cart.ts"})").text);
  import_new(box);
  CHECK(turns_in(stored_turns(box)).at(0).files == Texts{"cart.ts"});
}

TEST_CASE("a command that was cut off has not passed until its result arrives") {
  const Owner box;
  const std::string whole = WorkLog()
                                .prompt("Mend the tests of the cart.")
                                .fail("make test", "Error: no cart")
                                .pass("make test")
                                .text;
  box.write(box.home() / kSession, whole.substr(0, whole.rfind('\n', whole.size() - 2) + 1));
  import_new(box);
  CHECK(box.run({"om-grep", "--commands"}).status == 1);
  CHECK_THAT(box.quietly("om-grep --handoff --project /work/shop"), has("Error: no cart"));

  box.write(box.home() / kSession, whole);
  import_new(box);
  CHECK_THAT(box.quietly("om-grep --commands"), has("make test"));
  CHECK_THAT(box.quietly("om-grep --handoff --project /work/shop"), !has("Error: no cart"));
}

TEST_CASE("steps from an excluded project stay out of later plans") {
  const Owner box;
  box.write(box.store() / "config.json", R"({"exclude_projects":["/work/secret"]})");
  WorkLog log;
  log.prompt("1").reply("Hello.").prompt("2", "/work/secret").create(1, "Buy Zanzibar");
  log.prompt("3").create(2, "Ship").update(1, "completed");
  box.write(box.home() / kSession, log.text);
  CHECK(plans_of(turns_in(import_new(box))) == Texts{"none", "[ ] Ship"});
}

TEST_CASE("searching, forgetting and redacting reach branches, plans and errors") {
  const Owner box;
  WorkLog log;
  log.prompt("First.").create(1, "Ask Zanzibar").prompt("Second.").fail("make", "Error: no user Zanzibar");
  log.branch = "zanzibar";
  log.prompt("Third.").reply("Yes.");
  box.write(box.home() / kSession, log.text);
  import_new(box);
  CHECK(turns_in(box.quietly("om-grep --json -e '[Zz]anzibar'")).size() == 3);
  SECTION("forgetting") {
    box.quietly("om-score --quiet",
                R"({"kind":"memory","id":"cat","text":"Has a cat named Zanzibar.","entities":["Zanzibar"]})");
    REQUIRE(box.shell("om-edit forget --yes --mentions all cat").status == 0);
  }
  SECTION("redacting") {
    box.write(box.store() / "config.json", R"({"redact":{"patterns":["[Zz]anz[i]bar"]}})");
    REQUIRE(box.shell("om-edit redact --yes").status == 0);
  }
  box.quietly("om-parse --all | om-score --quiet");
  CHECK(box.files_containing("zanzibar") == kSession);
}

TEST_CASE("forgetting and redacting leave no branch or error anywhere in the store") {
  const Owner box;
  box.write(".codex/sessions/rollout.jsonl",
            codex_start() + codex_ask("1") +
                codex_use("a", "shell", R"({"command":"git switch -"})",
                          "Exit code: 0\nOutput:\nSwitched to branch 'zanzibar'") +
                codex_ask("2") +
                codex_use("b", "shell", R"({"command":"make"})",
                          "Exit code: 1\nOutput:\nError: cannot open the zanzibar vault"));
  import_new(box);
  const auto is_indexed = [&] {
    Diagnostics silent("", [](std::string_view) {});
    const index::TurnIndex turns(Store(box.store()), nullptr, index::RefreshMode::kAsSaved, silent);
    return turns.table()
        .find_last(index::error_key(error_signature("Error: cannot open the zanzibar vault")))
        .has_value();
  };
  REQUIRE(is_indexed());
  SECTION("forgetting") { box.quietly("om-edit forget --yes --conversation thread"); }
  SECTION("redacting") {
    box.write(".onememory/config.json", R"({"redact":{"patterns":["zanziba[r]"]}})");
    box.quietly("om-edit redact --yes");
  }
  box.quietly("om-grep --turns || true");
  CHECK(!is_indexed());
  CHECK(box.shell("grep -rl zanzibar .onememory").out.empty());
}

TEST_CASE("a session stays in its chosen profile when a run without one reads more of it") {
  const Owner box;
  box.write(kSession, claude_prompt(1, "Question 1."));
  box.quietly("om-parse --profile private | om-score --quiet");
  box.append(box.home() / kSession, claude_reply(1, "Answer 1.") + claude_turn(2));
  if (GENERATE(false, true)) std::filesystem::remove_all(box.store() / "local");
  import_new(box);
  CHECK(box.shell("om-grep --turns").out.empty());
  CHECK(exchanges(box.quietly("om-grep --turns --json --profile private")) ==
        Texts{"Question 2. => Answer 2.", "Question 1. => Answer 1."});
}

}  // namespace om::test
