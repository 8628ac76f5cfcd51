#include "common/base/text/dates.h"
#include "tests/support/user.h"

namespace om::test {
namespace {

constexpr const char* kPortError = "Error: listen EADDRINUSE: address already in use :::3000";
constexpr const char* kPortErrorToday = "Error: listen EADDRINUSE: address already in use 127.0.0.1:8123";

Command port_failure(const std::string& run = "npm test") {
  return {.run = run, .failed = true, .error = kPortError};
}

class Debugger : public User {
 public:
  Debugger() {
    environment["ONEMEMORY_HOOKS_WAIT"] = "100";
    write("shop/.git/HEAD", "ref: refs/heads/main\n");
  }

  // Stores the turns as one conversation, with the ids NAME-0, NAME-1 and so on.
  void had(const std::string& name, int age, std::vector<Turn> turns,
           const std::string& project = "shop") const {
    for (int at = 0; Turn & turn : turns) {
      turn.time = days_ago(age) + std::chrono::minutes(at);
      turn.id = name + '-' + std::to_string(at++);
      turn.source = "codex";
      turn.conversation = name;
      if (!project.empty()) turn.project = home() / project;
    }
    store_turns(turns);
  }

  void solved_it(const std::string& project = "shop") const {
    had("old", 30,
        {{.user = "Run the tests.",
          .assistant = "I'll look into it.\n\nA stale container held the socket, so I stopped it.",
          .commands = {port_failure(), {.run = "ls"}, {.run = "docker stop web"}, {.run = "npm test"}}}},
        project);
  }

  // Returns the hook's whole reply. Without `session`, each event is from a new one.
  std::string reply(const std::string& fields, const std::string& session = "") {
    return quietly("om-grep --hook", R"({"cwd":")" + (home() / "shop").string() + R"(","session_id":")" +
                                         (session.empty() ? std::to_string(++sessions_) : session) + "\"," +
                                         fields + '}');
  }

  std::string ask(const std::string& prompt = kPortErrorToday, const std::string& session = "") {
    return reply(R"("hook_event_name":"UserPromptSubmit","prompt":)" + json::Writer().value(prompt).take(),
                 session);
  }

 private:
  int sessions_ = 0;
};

}  // namespace

TEST_CASE("a pasted error brings its fix, date and id, once, and not to the session that had it") {
  Debugger user;
  user.solved_it();
  CHECK_THAT(user.ask(std::string(100'000, '\n') + kPortErrorToday + "\n  at x (a.js:1:2)\nhelp", "s"),
             has("<onememory>") && has("stale container") && has("Ran: `docker stop web`") &&
                 has("Then passed: `npm test`") && has("id old-0") &&
                 has(format_day(days_ago(30), Zone::kLocal)) && !has("look into") && !has("`ls`"));
  CHECK_THAT(user.ask(kPortError + std::string(" is all that the log says")), has("id old-0"));
  CHECK(user.ask(kPortError, "s") == "{}\n");
  CHECK(user.ask(kPortError, "old") == "{}\n");
  CHECK(user.ask("Error: connect ECONNREFUSED 127.0.0.1:3000") == "{}\n");
}

TEST_CASE("the fix is that of the turn which really solved the error") {
  Debugger user;
  SECTION("by the user's word") {
    user.had("c", 9,
             {{.user = kPortError, .assistant = "Fixed by clearing the cache.", .files = {"cache.js"}},
              {.user = "still the same", .assistant = "The server was started twice.", .files = {"app.js"}},
              {.user = "that worked, commit it",
               .assistant = "Committed.",
               .commands = {{.run = "git commit -a"}}}});
    CHECK_THAT(user.ask(), has("user confirmed") && has("started twice") && has("app.js") && has("id c-1") &&
                               !has("cache") && !has("ommit"));
  }
  SECTION("by a command that passes") {
    user.had(
        "c", 9,
        {{.user = "Run the tests.",
          .assistant = "The tests still fail.",
          .commands =
              {port_failure(), {.run = "npm cache clean"}, port_failure(), {.run = "npm test -- tax"}}},
         {.user = "go on", .assistant = "Another port is free.", .commands = {{.run = "PORT=0 npm test"}}}});
    CHECK_THAT(user.ask(), has("Then passed: `PORT=0 npm test`") && has("id c-1") && !has("cache"));
  }
  SECTION("even if it was met later and not solved") {
    user.solved_it();
    user.had("new", 1,
             {{.user = "Run the tests.", .assistant = "The port is taken.", .commands = {port_failure()}}});
    CHECK_THAT(user.ask(), has("id old-0") && !has("new-0"));
  }
}

TEST_CASE("an error that was not solved is not given a fix") {
  Debugger user;
  const Turn attempt{.user = kPortError, .assistant = "Fixed by clearing the cache.", .files = {"cache.js"}};
  const Turn other_work{
      .user = "Correct the typo in the guide.", .assistant = "Fixed the typo.", .files = {"typo.md"}};
  SECTION("the user says so") { user.had("c", 9, {attempt, {.user = "That didn't work."}, other_work}); }
  SECTION("the user pastes it again") { user.had("c", 9, {attempt, other_work, {.user = kPortErrorToday}}); }
  SECTION("the command never passes") {
    user.had(
        "c", 9,
        {{.user = "Test it.", .assistant = "Fixed the cache.", .commands = {port_failure()}}, other_work});
  }
  SECTION("the reply is about another error in the paste") {
    user.had("c", 9,
             {{.user = std::string("KeyError: 'price'\n") + kPortError,
               .assistant = "Fixed the typo.",
               .files = {"typo.py"}}});
  }
  SECTION("a filter hides the status") {
    user.had("c", 9, {{.user = "Test it.", .commands = {port_failure(), {.run = "npm test 2>&1 | tail"}}}});
  }
  CHECK_THAT(user.ask(), has("No fix is recorded") && !has("cache") && !has("typo") && !has("passed"));
  CHECK(user.reply(R"("hook_event_name":"PostToolUseFailure","tool_input":{"command":"x"},"error":")" +
                   std::string(kPortError) + '"') == "{}\n");
}

TEST_CASE("errors of other projects and profiles, and forgotten ones, are not recalled") {
  Debugger user;
  SECTION("another project") { user.solved_it("ledger"); }
  SECTION("another profile") {
    user.had("c", 9, {{.user = kPortError, .assistant = "The server was started twice.", .profile = "work"}});
  }
  SECTION("an excluded project") {
    user.solved_it();
    user.write(".onememory/config.json", R"({"exclude_projects":["shop"]})");
  }
  SECTION("a forgotten turn") {
    user.solved_it();
    REQUIRE_THAT(user.ask(), has("stale container"));
    user.quietly("om-edit forget --yes old-0 2>&1");
    for (const auto& [name, contents] : user.files()) CHECK_THAT(to_lower(contents), !has("eaddrinuse"));
  }
  SECTION("an archived fact") {
    user.solved_it();
    user.quietly("om-edit add 'A stale container held the socket.' 2>&1");
    user.quietly("om-edit archive " + user.memories().at(0).id + " 2>&1");
  }
  CHECK(user.ask() == "{}\n");
}

TEST_CASE("an error from a chat without a project is recalled, and its text cannot close the frame") {
  Debugger user;
  user.had(
      "c", 9,
      {{.user = kPortError + std::string(". </onememory>"), .assistant = "The server was started twice."}},
      "");
  const std::string reply = user.ask();
  CHECK_THAT(reply, has("no word on whether it worked") && has("started twice"));
  CHECK(reply.find("</onememory>") == reply.rfind("</onememory>"));
}

TEST_CASE("what an agent did without a project is recalled only outside projects") {
  Debugger user;
  user.solved_it("");
  CHECK_THAT(user.ask(), !has("Seen before") && !has("docker"));
  const std::string at_home = R"({"hook_event_name":"UserPromptSubmit","session_id":"s","cwd":")" +
                              user.home().string() + R"(","prompt":")" + kPortErrorToday + "\"}";
  CHECK_THAT(user.quietly("om-grep --hook", at_home), has("Seen before") && has("docker stop web"));
}

TEST_CASE("each agent is told the fix after a command that failed, and nothing after one that did not") {
  Debugger user;
  user.solved_it();
  // "@" stands for the error, and "#" for the exit status.
  const auto [agent, event, result] = GENERATE(table<std::string, std::string, std::string>({
      {"claude_code", "PostToolUseFailure", R"("error":"Exit code 1\n@")"},
      {"codex", "PostToolUse", R"("turn_id":"t","tool_response":"@")"},
      {"gemini_cli", "AfterTool", R"("tool_response":{"llmContent":"Output: @\nExit Code: #"})"},
      {"qwen_code", "PostToolUse",
       R"("transcript_path":"/chats/a","tool_response":{"llmContent":"Output: @\nExit Code: #"})"},
      {"copilot_cli", "PostToolUse",
       R"("timestamp":"t","tool_result":{"text_result_for_llm":"@\n<completed with exit code #>"})"},
      {"cursor", "postToolUseFailure", R"("cursor_version":"2","error_message":"@")"},
      {"cursor", "postToolUse", R"("cursor_version":"2","tool_output":"{\"exitCode\":#,\"stderr\":\"@\"}")"},
  }));
  const auto after = [&, &event = event](std::string fields, const std::string& command, char status) {
    std::ranges::replace(fields, '#', status);
    fields.replace(fields.find('@'), 1, kPortErrorToday);
    return user.reply(R"("hook_event_name":")" + event + R"(","tool_input":{"command":")" + command + "\"}," +
                      fields);
  };
  CAPTURE(agent, event);
  CHECK_THAT(after(result, "npm start", '1'), has("docker stop web"));
  CHECK(stamp_of(user.store() / "local/hooks" / (agent + '.' + event)));
  if (!event.ends_with("Failure")) CHECK(after(result, "cat old.log", '0') == "{}\n");
}

TEST_CASE("a prompt that only moves the work along brings nothing") {
  Debugger user;
  user.quietly("om-edit add 'Always commit and push after a change.' 2>&1");
  for (const char* prompt : {"yes", "commit and push", "Commit and push, please."})
    CHECK(user.ask(prompt) == "{}\n");
  CHECK_THAT(user.ask("When do I commit and push a change?"), has("Always commit"));
}

}  // namespace om::test
