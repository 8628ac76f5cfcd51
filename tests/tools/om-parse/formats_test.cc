// Agents and versions that could not be run. The samples are model-written, to the shapes in their makers'
// code.
#include <fmt/core.h>

#include "tests/tools/om-parse/support.h"

namespace om::test {
namespace {

Path editor_folder(std::string_view name = "Code") { return Path(kSettings) / name / "User"; }

Texts prompts_of(const std::vector<Turn>& turns) {
  Texts prompts;
  for (const Turn& turn : turns) prompts.push_back(turn.user);
  return prompts;
}

std::string sql_blob(std::string_view bytes) {
  std::string hex;
  for (const char c : bytes) hex += fmt::format("{:02x}", static_cast<unsigned char>(c));
  return "x'" + hex + "'";
}

constexpr std::string_view kEditorRequest =
    R"({"requestId":"request_0000-0000-0001","timestamp":1790000000000,
 "modelId":"copilot/m1","message":{"text":"Use tabs."},"variableData":{"variables":[{"value":"ATTACHED"}]},
 "response":[{"kind":"thinking","value":"THOUGHT"},{"value":"I will change "},
  {"kind":"inlineReference","inlineReference":{"path":"/work/my shop/cart.ts"}},{"value":" now."},
  {"value":"\n```\n"},{"kind":"codeblockUri","isEdit":true},
  {"kind":"textEditGroup","uri":{"path":"/work/my shop/cart.ts"}},{"value":"\n```\n"},
  {"kind":"toolInvocationSerialized","toolCallId":"c1","isConfirmed":{"type":1},"toolSpecificData":
   {"kind":"terminal","commandLine":{"original":"make"},"terminalCommandState":{"exitCode":2}}},
  {"value":"It fails."}]})";

std::string task_message(int number, std::string_view type, std::string_view kind, std::string_view text) {
  return fmt::format(R"({{"ts":{0},"type":"{1}","{1}":"{2}","text":{3}}})", 1790000000000 + (number * 1000L),
                     type, kind, json_string(text));
}

std::string task_messages() {
  const auto request = [](int number, std::string_view text) {
    return task_message(number, "say", "api_req_started",
                        fmt::format(R"({{"request":{}}})", json_string(text)));
  };
  const Texts messages{
      task_message(0, "say", "text", "Add a cart."),
      request(1,
              "<task>Add a cart.</task>\n<environment_details>\n<model>m1</model>\n"
              "# Current Working Directory (/work/shop) Files\n</environment_details>"),
      task_message(2, "say", "reasoning", "THOUGHT"),
      task_message(3, "say", "text", "Adding it."),
      task_message(4, "ask", "tool", R"({"tool":"newFileCreated","path":"cart.ts"})"),
      request(5, "[write_to_file for 'cart.ts'] Result:\nSaved."),
      task_message(6, "ask", "command", "makeREQ_APP"),
      request(7, "[execute_command for 'make'] Result:\nCommand executed. Exit code: 2\nOutput:\nNo rule."),
      task_message(8, "ask", "followup", R"({"question":"Which tool?","suggest":[{"answer":"Use npm"}]})"),
      task_message(9, "say", "user_feedback", "Use npm"),
      task_message(10, "ask", "command", "git push"),
      task_message(11, "say", "user_feedback", "No, never push to main."),
      task_message(12, "say", "completion_result", "Done.HAS_CHANGES"),
      R"({"ts":1790000013000,"type":"say","say":"text","text":"HALF","partial":true})"};
  return "[" + join(messages, ",") + "]";
}

}  // namespace

TEST_CASE("Copilot's chats are found in each kind of VS Code, as a document or as a log") {
  const Path user = GENERATE(editor_folder(), editor_folder("Code - Insiders"), editor_folder("VSCodium"),
                             Path(".vscode-server/data/User"));
  const Sandbox box;
  const Path workspace = user / "workspaceStorage/1";
  box.write(workspace / "workspace.json", R"({"folder":"vscode-remote://ssh-remote%2Bhost/work/my%20shop"})");
  box.write(workspace / "chatSessions/a.json",
            fmt::format(R"({{"sessionId":"a","requests":[{}]}})", squeeze(kEditorRequest)));
  const std::vector<Turn> turns = turns_in(import_new(box));
  REQUIRE(exchanges(turns) == Texts{"Use tabs. => I will change `cart.ts` now.\n\nIt fails."});
  CHECK(turns[0].project == "/work/my shop");
  CHECK(turns[0].model == "m1");
  CHECK(turns[0].files == Texts{"cart.ts"});
  CHECK(turns[0].commands == std::vector<Command>{{"make", true}});

  box.write(workspace / "chatSessions/a.jsonl",
            R"({"kind":0,"v":{"sessionId":"a","requests":[],"inputState":{"inputText":"UNSENT"}}})"
            "\n" +
                fmt::format(R"({{"kind":2,"k":["requests"],"v":[{}]}})", squeeze(kEditorRequest)) + R"(
{"kind":2,"k":["requests"],"v":[{"requestId":"r2","message":{"text":"Go on."},"response":[{"value":"HALF"}]}]}
{"kind":2,"k":["requests",1,"response"],"i":0,"v":[{"value":"Whole."}]}
{"kind":1,"k":["requests",1,"modelId"],"v":"m2"}
{"kind":2,"k":["pendingRequests"],"v":[{"request":{"message":{"text":"UNSENT"}}}]}
{"kind":2,"k":["requests"],"v":[{"requestId":"r3","confirmation":"Continue","message":{"text":"@agent Continue"},"response":[]}]}
{"kind":2,"k":["requests",2,"response"],"v":[{"kind":"questionCarousel","data":{"a":{"selectedValue":"PICKED"},"b":{"freeformValue":"We deploy on Fridays."}}},{"value":"Noted."}]}
)");
  import_new(box);
  CHECK(sorted_exchanges(stored_turns(box)) ==
        Texts{"copilot_vscode: Go on. => Whole.",
              "copilot_vscode: Use tabs. => I will change `cart.ts` now.\n\nIt fails.",
              "copilot_vscode: We deploy on Fridays. => Noted."});
}

TEST_CASE("the tasks of Cline, Roo and Kilo give the first message and typed feedback") {
  const auto [source, extension] =
      GENERATE(table<std::string, std::string>({{"cline", "saoudrizwan.claude-dev"},
                                                {"roo", "rooveterinaryinc.roo-cline"},
                                                {"kilo", "kilocode.kilo-code"}}));
  const Sandbox box;
  const Path task = editor_folder() / "globalStorage" / extension / "tasks/1";
  box.write(task / "ui_messages.json", task_messages());
  const std::vector<Turn> turns = turns_in(import_new(box));
  REQUIRE(exchanges(turns) ==
          Texts{"Add a cart. => Adding it.\n\nWhich tool?", "No, never push to main. => Done."});
  CHECK(turns[0].source == source);
  CHECK(turns[0].project == "/work/shop");
  CHECK(turns[0].model == "m1");
  CHECK(turns[0].files == Texts{"cart.ts"});
  CHECK(turns[0].commands == std::vector<Command>{{"make", true}, {"git push", true}});
  CHECK(turns_in(box.quietly("om-parse .")).at(0).source == source);

  box.quietly("om-parse - | om-score --quiet", task_messages());
  CHECK(turns_in(stored_turns(box)).size() == 2);

  box.write(task / "history_item.json", R"({"parentTaskId":"0","workspace":"/work/shop"})");
  CHECK(prompts_of(turns_in(box.quietly("om-parse --all"))) == Texts{"No, never push to main."});
}

TEST_CASE("Cline gives the words around a slash command, and not its template") {
  const Sandbox box;
  const std::string session = R"({"agent":"lead","sessionId":"s","messages":[
    {"role":"user","content":"<user_command slash=\"a\">TEMPLATE</user_command>"},
    {"role":"user","content":"<user_command slash=\"a\">TEMPLATE</user_command> never on Fridays"},
    {"role":"user","content":"<user_input mode=\"act\">Now<user_command slash=\"a\">TEMPLATE</user_command> it</user_input>"},
    {"role":"user","content":"<user_command slash=\"team\">spawn a team for the task: fix it</user_command>"}]})";
  CHECK(prompts_of(turns_in(box.quietly("om-parse -", squeeze(session)))) ==
        Texts{"never on Fridays", "Now it", "fix it"});
}

TEST_CASE("Copilot CLI gives typed refusals and answers, and no other agent's messages") {
  const Sandbox box;
  const std::string log = R"({"type":"session.start","data":{"sessionId":"s","context":{"cwd":"/work/shop"}}}
{"type":"user.message","id":"1","data":{"content":"Ship it.","transformedContent":"INJECTED"}}
{"type":"user.message","id":"2","data":{"content":"SKILL","source":"skill-pdf"}}
{"type":"user.message","id":"3","agentId":"a","data":{"content":"SUBAGENT"}}
{"type":"user.message","id":"4","data":{"content":"AUTOPILOT","isAutopilotContinuation":true}}
{"type":"assistant.message","data":{"toolRequests":[{"toolCallId":"a","name":"bash","arguments":{"command":"git push"}}]}}
{"type":"tool.execution_complete","id":"5","data":{"toolCallId":"a","success":false,"error":{"message":"The user rejected this tool call. User feedback: Never push to main."}}}
{"type":"assistant.message","data":{"toolRequests":[{"toolCallId":"b","name":"ask_user"},{"toolCallId":"c","name":"ask_user"},{"toolCallId":"d","name":"exit_plan_mode"},{"toolCallId":"e","name":"bash","arguments":{"command":"cat log"}}]}}
{"type":"tool.execution_complete","id":"6","data":{"toolCallId":"e","result":{"content":"User responded: OUTPUT"}}}
{"type":"tool.execution_complete","id":"7","data":{"toolCallId":"b","result":{"content":"User selected: PICKED"}}}
{"type":"tool.execution_complete","id":"8","data":{"toolCallId":"c","result":{"content":"User responded: Use a branch."}}}
{"type":"tool.execution_complete","id":"9","data":{"toolCallId":"d","result":{"content":"Plan not approved. User feedback:\n\n> Keep it small.\n\nPlease update the plan."}}}
)";
  CHECK(prompts_of(turns_in(box.quietly("om-parse -", log))) ==
        Texts{"Ship it.", "Never push to main.", "Use a branch.", "Keep it small."});
}

TEST_CASE("Qwen Code gives prompts typed mid-turn and typed answers, and no hook's text") {
  const Sandbox box;
  const std::string log =
      R"({"uuid":"1","sessionId":"s","type":"user","message":{"parts":[{"text":"Start."},{"text":"<qwen:user-prompt-submit-context>HOOK</qwen:user-prompt-submit-context>"}]}}
{"uuid":"2","sessionId":"s","type":"user","subtype":"mid_turn_user_message","message":{"parts":[{"text":"\n[User message received during tool execution]: Use tabs."}]}}
{"uuid":"3","sessionId":"s","type":"user","subtype":"notification","provenance":"system","message":{"parts":[{"text":"NOTICE"}]}}
{"uuid":"4","sessionId":"s","type":"assistant","message":{"parts":[{"text":"THOUGHT","thought":true},{"functionCall":{"id":"q","name":"ask_user_question","args":{"questions":[{"options":[{"label":"PICKED"}]}]}}}]}}
{"uuid":"5","sessionId":"s","type":"tool_result","message":{"parts":[{"functionResponse":{"id":"q","name":"ask_user_question","response":{"output":"User has provided the following answers:\n\n**Tool**: PICKED\n**Database**: We run MariaDB."}}}]}}
{"uuid":"6","sessionId":"s","type":"system","subtype":"slash_command","systemPayload":{"phase":"invocation","rawCommand":"/review the error paths","sentToModel":true}}
{"uuid":"7","sessionId":"s","type":"user","message":{"parts":[{"text":"TEMPLATE"}]}}
)";
  CHECK(exchanges(box.quietly("om-parse -", log)) ==
        Texts{"Start. => ", "Use tabs. => ", "We run MariaDB. => ", "the error paths => "});
  const std::string old =
      R"({"sessionId":"s","projectHash":"0","messages":[{"id":"1","type":"user","content":"Hi."},
                                                          {"id":"2","type":"qwen","content":"Hello."}]})";
  CHECK(sorted_exchanges(box.quietly("om-parse -", squeeze(old))) == Texts{"qwen_code: Hi. => Hello."});
}

TEST_CASE("Droid gives typed answers and comments on a plan, and nothing of a subagent") {
  const Sandbox box;
  const std::string log = R"({"type":"session_start","id":"s","cwd":"/work/shop"}
{"type":"message","id":"1","message":{"role":"user","content":[{"type":"text","text":"Start."},{"type":"text","text":"Contents of /work/a (lines 1-2):\nFILE"}]}}
{"type":"message","id":"2","message":{"role":"assistant","content":[{"type":"tool_use","id":"q","name":"AskUser","input":{"questionnaire":"1. [question] Tool?\n[option] PICKED"}},{"type":"tool_use","id":"p","name":"ExitSpecMode"}]}}
{"type":"message","id":"3","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"q","content":"1. [question] Database?\n[answer] We run MariaDB.\n\n2. [question] Tool?\n[answer] PICKED"}]}}
{"type":"message","id":"4","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"p","content":"{\"approved\":true,\"userComment\":\"Keep it small.\"}"}]}}
)";
  CHECK(prompts_of(turns_in(box.quietly("om-parse -", log))) ==
        Texts{"Start.", "We run MariaDB.", "Keep it small."});
  CHECK(box.quietly("om-parse -", replaced(log, R"("cwd")", R"("callingSessionId":"t","cwd")")).empty());
}

TEST_CASE("Continue in an editor gives what was in the input box") {
  const Sandbox box;
  const std::vector<Turn> turns = turns_in(box.quietly("om-parse -", R"({
    "sessionId":"s","workspaceDirectory":"file:///work/shop","history":[
    {"message":{"role":"user","content":[{"type":"text","text":"```\nATTACHED\n```\nFix cart.ts"}]},
     "editorState":{"type":"doc","content":[{"type":"codeBlock","content":[{"type":"text","text":"ATTACHED"}]},
       {"type":"paragraph","content":[{"type":"text","text":"Fix "},{"type":"mention","attrs":{"label":"cart.ts"}}]}]}},
    {"message":{"role":"thinking","content":"THOUGHT"}},
    {"message":{"role":"assistant","content":"How?"},"toolCallStates":[{"toolCallId":"q","status":"done",
     "toolCall":{"function":{"name":"AskQuestion"}},"output":[{"content":"User answered: \"With tabs.\""}]}]}]})"));
  REQUIRE(exchanges(turns) == Texts{"Fix @cart.ts => How?", "With tabs. => "});
  CHECK(turns[0].project == "/work/shop");
}

TEST_CASE("Zed's threads keep their turns when Zed converts them") {
  const Sandbox box;
  const Path folder =
      box.home() / (kIsMacOs ? "Library/Application Support/Zed" : ".local/share/zed") / "threads";
  make_directories(folder);
  Sql database(folder / "threads.db");
  database.run(R"(CREATE TABLE threads (id TEXT PRIMARY KEY, summary, updated_at, data_type, data);
    INSERT INTO threads VALUES ('t', '', '2026-03-02T08:00:00.123456+00:00', 'json', '{"version":"0.2.0","messages":[
      {"id":0,"role":"user","segments":[{"type":"text","text":"Use tabs."}],"context":"ATTACHED"},
      {"id":1,"role":"assistant","segments":[{"type":"thinking","text":"THOUGHT"},{"type":"text","text":"OK."}]},
      {"id":2,"role":"user","is_hidden":true,"segments":[{"type":"text","text":"HIDDEN"}]}]}'))");
  CHECK(exchanges(import_new(box)) == Texts{"Use tabs. => OK."});

  const std::string converted = sql_blob(zstd_of(R"({"version":"0.3.0","model":{"model":"m1"},"messages":[
    {"User":{"id":"u1","content":[{"Text":"Use tabs."}]}},{"Agent":{"content":[{"Text":"OK."}]}},"Resume",
    {"User":{"id":"u2","content":[{"Text":"Build it."},{"Mention":{"content":"ATTACHED"}}]}},
    {"Agent":{"content":[{"ToolUse":{"id":"a","name":"terminal","input":{"command":"make"}}},
                         {"ToolUse":{"id":"b","name":"edit_file","input":{"path":"shop/cart.ts"}}}],
              "tool_results":{"a":{"tool_use_id":"a","content":{"Text":"Command \"make\" failed with exit code 2."}},
                              "b":{"tool_use_id":"b"}}}}]})"));
  database.run(fmt::format(R"(ALTER TABLE threads ADD parent_id; ALTER TABLE threads ADD folder_paths;
    UPDATE threads SET data_type = 'zstd', data = {0}, folder_paths = '/work/shop';
    INSERT INTO threads VALUES ('subagent', '', '', 'zstd', {0}, 't', '');
    INSERT INTO threads VALUES ('damaged', '', '', 'zstd', 'not zstd', NULL, ''))",
                           converted));
  const Result result = box.shell("om-parse");
  CHECK(contains(result.err, "threads.db"));
  const Turn last = turns_in(result.out).at(1);
  CHECK(last.project == "/work/shop");
  CHECK(last.model == "m1");
  CHECK(last.commands == std::vector<Command>{{"make", true}});
  CHECK(last.files == Texts{"cart.ts"});
  box.quietly("om-score --quiet", result.out);
  CHECK(sorted_exchanges(stored_turns(box)) == Texts{"zed: Build it. => ", "zed: Use tabs. => OK."});
}

TEST_CASE("Goose's old logs and their copies in its database are one set of turns") {
  const Sandbox box;
  const Path log = box.write(".local/share/goose/sessions/1.jsonl",
                             R"({"working_dir":"/work/shop","description":"","message_count":3}
{"role":"user","created":1790000000,"content":[{"type":"text","text":"Use tabs."}]}
{"id":"r","role":"assistant","created":1790000001,"content":[{"type":"text","text":"O"}]}
{"id":"r","role":"assistant","created":1790000001,"content":[{"type":"text","text":"K."}]}
)");
  CHECK(exchanges(import_new(box)) == Texts{"Use tabs. => OK."});
  Sql(log.parent_path() / "sessions.db").run(R"(
    CREATE TABLE sessions (id, working_dir, session_type);
    CREATE TABLE messages (session_id, role, content_json, created_timestamp, metadata_json);
    INSERT INTO sessions VALUES ('1', '/work/shop', 'user'), ('2', '', 'sub_agent'), ('3', '/work/shop', 'scheduled');
    INSERT INTO messages VALUES ('1', 'user', '[{"type":"text","text":"Use tabs."}]', 1790000000, NULL),
      ('1', 'assistant', '[{"type":"text","text":"OK."}]', 1790000001, NULL),
      ('1', 'user', '[{"type":"text","text":"SUMMARY"}]', 1790000002, '{"userVisible":false}'),
      ('2', 'user', '[{"type":"text","text":"SUBAGENT"}]', 1790000003, NULL),
      ('3', 'user', '[{"type":"text","text":"Build it."}]', 1790000004, NULL),
      ('3', 'assistant', '[{"type":"toolRequest","id":"a","toolCall":{"value":{"name":"developer__shell","arguments":{"command":"make"}}}}]', 1790000005, NULL),
      ('3', 'user', '[{"type":"toolResponse","id":"a","toolResult":{"status":"success","value":{"isError":true}}}]', 1790000006, NULL))");
  import_new(box);
  const std::vector<Turn> turns = turns_in(stored_turns(box));
  REQUIRE(exchanges(turns) == Texts{"Build it. => ", "Use tabs. => OK."});
  CHECK(turns[0].unattended);
  CHECK(turns[0].project == "/work/shop");
  CHECK(turns[0].commands == std::vector<Command>{{"make", true}});
}

TEST_CASE("Amp's threads give their turns, and a fork gives no second copy") {
  const Sandbox box;
  const std::string thread = R"({
    "id":"T-1","env":{"initial":{"trees":[{"uri":"file:///work/shop"}]}},"messages":[
    {"role":"user","content":[{"type":"text","text":"Build it."}],"meta":{"sentAt":1790000000000}},
    {"role":"assistant","usage":{"model":"m1"},"content":[{"type":"tool_use","id":"a","name":"Bash","input":{"cmd":"make"}}]},
    {"role":"user","content":[{"type":"tool_result","toolUseID":"a","run":{"status":"done","result":{"exitCode":2}}}]},
    {"role":"info","content":[{"type":"text","text":"SUMMARY"}]},
    {"role":"assistant","content":[{"type":"thinking","thinking":"THOUGHT"},{"type":"text","text":"It fails."}]}]})";
  box.write(".local/share/amp/threads/T-1.json", thread);
  box.write(".local/share/amp/threads/T-2.json", replaced(thread, "T-1", "T-2"));
  const std::vector<Turn> turns = turns_in(box.quietly("om-parse"));
  REQUIRE(exchanges(turns) == Texts{"Build it. => It fails."});
  CHECK(turns[0].project == "/work/shop");
  CHECK(turns[0].model == "m1");
  CHECK(turns[0].commands == std::vector<Command>{{"make", true}});
}

TEST_CASE("of a handoff in Amp, only the goal is the person's") {
  const Sandbox box;
  const std::string thread = R"({"id":"T-2","messages":[{"role":"user","content":[{"type":"text","text":
    "Continuing work from thread T-1. Use read_thread for more.\n\n@cart.ts\n\n- I prefer SUMMARY\n\nAdd tax."}]},
    {"role":"assistant","content":[{"type":"text","text":"Added."}]}]})";
  CHECK(exchanges(box.quietly("om-parse -", squeeze(thread))) == Texts{"Add tax. => Added."});
  CHECK(exchanges(box.quietly("om-parse -", squeeze(replaced(thread, "\\n\\nAdd tax.", "")))) ==
        Texts{" => Added."});
}

TEST_CASE("single documents of Zed, Goose and the two Copilots are recognised by content") {
  const auto [source, document] = GENERATE(table<std::string, std::string>(
      {{"zed", R"({"messages":[{"User":{"id":"u","content":[{"Text":"Hi."}]}},{"User":{"content":[]}},
                               {"Agent":{"content":[{"Text":"Hello."}]}}]})"},
       {"zed", R"({"messages":[{"role":"user","segments":[{"type":"text","text":"Hi."}]},
                               {"role":"assistant","segments":[{"type":"text","text":"Hello."}]}]})"},
       {"goose", R"({"id":"1","working_dir":"/work/shop","conversation":[
           {"role":"user","created":1790000000,"content":[{"type":"text","text":"Hi."}]},
           {"role":"assistant","created":1790000001,"content":[{"type":"text","text":"Hello."}]}]})"},
       {"copilot_cli",
        R"({"sessionId":"s","startTime":"2026-03-02T08:00:00Z","timeline":[{"type":"info","text":"NOTICE"},
           {"type":"user","text":"Hi.","expandedText":"ATTACHED"},{"type":"copilot","text":"Hello."}]})"},
       {"qwen_code", R"({"sessionId":"s","projectHash":"1","startTime":"2026-03-02T08:00:00Z","messages":[
           {"id":"1","type":"user","content":"Hi."},{"id":"2","type":"qwen","content":"Hello."}]})"},
       {"continue", R"({"sessionId":"s","history":[{"message":{"role":"user","content":"Hi."}},
           {"message":{"role":"assistant","content":"<think>\nCUT SHORT"}},
           {"message":{"role":"assistant","content":"<think>\nTHOUGHT\n</think>\n\nHello."}}]})"},
       {"copilot_vscode", R"({"sessionId":"s","requests":[{"message":{"text":"Hi."},"response":[
           {"value":"\n````\n"},{"kind":"codeblockUri"},{"value":"\n````\n"},
           {"kind":"textEditGroup","uri":{"path":"/a"}},{"value":"Hello."}]}]})"},
       {"copilot_vscode",
        R"({"responderUsername":"Copilot","requests":[{"requestId":"1","message":{"text":"Hi."}},
           {"requestId":"2","message":{"text":"@agent Try Again"}},
           {"requestId":"3","message":{"text":"@agent Continue: \"Go on?\""},"response":[{"value":"Hello."}]}]})"}}));
  const Sandbox box;
  box.write("saved", squeeze(document));
  CHECK(sorted_exchanges(box.quietly("om-parse saved")) == Texts{source + ": Hi. => Hello."});
}

TEST_CASE("Aider gives the prompt after an interrupted reply, and no thinking, plan or automatic answer") {
  const Sandbox box;
  const Texts lines{"# aider chat started at 2026-03-02 08:00:00\n",
                    "#### Explain it.  \n>  \n> ^C again to exit  \n",
                    "Like so:\n```c\nint\n\n",
                    "#### Be brief.  \n",
                    "<thinking-content-7b>\n\nTHOUGHT\n\n</thinking-content-7b>\n\nOK.\n",
                    "> Tokens: 1 sent, 1 received.  \n",
                    "#### Add file to the chat? (Y)es/(N)o/(A)ll/(S)kip all [Yes]: a  \n",
                    "#### OK.  \n",
                    "#### Plan it.  \n",
                    "I like tabs.\n\n> Note  \n\nThe end.\n",
                    "> Tokens: 1 sent, 1 received.  \n",
                    "#### I like tabs.  \n####   \n#### > Note    \n####   \n#### The end.  \n",
                    "#### Why did you say: The end.  \n"};
  const std::vector<Turn> turns = turns_in(box.quietly("om-parse -", join(lines, "\n")));
  REQUIRE(prompts_of(turns) == Texts{"Explain it.", "Be brief.", "Plan it.", "Why did you say: The end."});
  CHECK(turns[1].assistant == "OK.");
}

TEST_CASE("Aider's reply goes on after a file is added, and has no part of a notice") {
  const Texts lines{
      "# aider chat started at 2024-03-02 08:00:00\n",
      "#### Use tabs.  \n",
      "Please add cart.ts.\n\n",
      "#### /add cart.ts  \n> Added cart.ts to the chat  \n",
      "Done.\n",
      "> Applied edit to cart.ts  \n> make format\nmake       \nmake test  \n> Run shell commands? n  \n"};
  const std::vector<Turn> turns = turns_in(Sandbox().quietly("om-parse -", join(lines, "\n")));
  REQUIRE(exchanges(turns) == Texts{"Use tabs. => Please add cart.ts.\n\nDone."});
  CHECK(turns[0].files == Texts{"cart.ts"});
}

TEST_CASE("Open WebUI's export gives the branch that is shown") {
  const Sandbox box;
  const std::string chat = R"({"id":"c","history":{"currentId":"d","messages":{
    "a":{"id":"a","parentId":"d","role":"user","content":"Hi.","timestamp":1790000000},
    "x":{"id":"x","parentId":"a","role":"assistant","content":"REGENERATED"},
    "b":{"id":"b","parentId":"a","role":"assistant","model":"m1","content":"<details type=\"reasoning\">THOUGHT</details>\nHello."},
    "c":{"id":"c","parentId":"b","role":"user","content":"Bye."},
    "d":{"id":"d","parentId":"c","role":"assistant","content":"","output":[{"type":"message","content":[{"text":"Goodbye."}]}]}}}})";
  for (const std::string& entry : {chat, fmt::format(R"({{"chat":{}}})", chat)}) {
    CHECK(sorted_exchanges(box.quietly("om-parse -", "[" + entry + "]")) ==
          Texts{"open_webui: Bye. => Goodbye.", "open_webui: Hi. => Hello."});
  }
}

}  // namespace om::test
