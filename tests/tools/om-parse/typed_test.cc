// om-parse prints all that a person typed, and nothing that a client, a host program or the model wrote.
// The transcripts here are model-written, in the shapes that the clients use.
#include <fmt/core.h>

#include "common/base/text/frame.h"
#include "tests/tools/om-parse/support.h"

namespace om::test {
namespace {

constexpr std::string_view kRefused =
    "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file "
    "edit, the new_string was NOT written to the file). ";

Texts parsed(std::string_view transcript) { return exchanges(Sandbox().quietly("om-parse -", transcript)); }

// Adds members to a line of a log.
std::string with_members(std::string line, std::string_view members) {
  return line.insert(1, std::string(members) + ",");
}

std::string tool_result(int number, std::string_view text, bool is_error, std::string_view more_blocks = "") {
  return claude_user(
      number, fmt::format(R"([{{"type":"tool_result","tool_use_id":"t","content":{},"is_error":{}}}{}])",
                          json_string(text), is_error, more_blocks));
}

std::string queue(std::string_view operation, std::string_view content = "", int second = 0) {
  return fmt::format(R"({{"type":"queue-operation","operation":"{}","sessionId":"session",)"
                     R"("timestamp":"2026-03-02T08:01:{:02}Z"{}}})"
                     "\n",
                     operation, second, content.empty() ? "" : R"(,"content":)" + json_string(content));
}

std::string queued_attachment(std::string_view prompt) {
  return fmt::format(R"({{"type":"attachment","sessionId":"session","uuid":"attachment-0000-0001",)"
                     R"("attachment":{{"type":"queued_command","prompt":"{}"}}}})"
                     "\n",
                     prompt);
}

std::string rollout_line(std::string_view type, std::string_view payload) {
  return fmt::format(R"({{"timestamp":"2026-03-02T08:00:00Z","type":"{}","payload":{}}})"
                     "\n",
                     type, payload);
}

std::string codex_reply(std::string_view text) {
  return rollout_line("event_msg", fmt::format(R"({{"type":"agent_message","message":"{}"}})", text));
}

std::string codex_rollout(std::string_view prompt) {
  return rollout_line("session_meta", R"({"id":"thread"})") +
         rollout_line("event_msg",
                      fmt::format(R"({{"type":"user_message","message":{}}})", json_string(prompt))) +
         codex_reply("Done.");
}

std::string openclaw_log(std::string_view prompt) {
  return fmt::format(R"({{"type":"session","version":3,"id":"s"}}
{{"type":"message","id":"1","parentId":null,"message":{{"role":"user","content":{}}}}}
{{"type":"message","id":"2","parentId":"1","message":{{"role":"assistant","content":"Done."}}}}
)",
                     json_string(prompt));
}

std::string cursor_log(std::string_view prompt) {
  return fmt::format(R"({{"role":"user","message":{{"content":{}}}}}
{{"role":"assistant","message":{{"content":"Done."}}}}
)",
                     json_string(prompt));
}

std::string gemini_log(std::string_view prompt) {
  return fmt::format(R"({{"sessionId":"s","projectHash":"h"}}
{{"id":"1","type":"user","content":{}}}
{{"id":"2","type":"gemini","content":"Done."}}
)",
                     json_string(prompt));
}

std::string claude_log(std::string_view prompt) {
  return claude_prompt(1, prompt) + claude_reply(1, "Done.");
}

// Each message, and the words in it that the person typed. Null means that there is no turn at all.
using Messages = std::vector<std::pair<std::string, const char*>>;

void check_messages(std::string (*log_of)(std::string_view), const Messages& messages) {
  for (const auto& [message, typed] : messages) {
    CAPTURE(message);
    CHECK(parsed(log_of(message)) == (typed == nullptr ? Texts{} : Texts{std::string(typed) + " => Done."}));
  }
}

std::vector<Turn> opencode_turns(std::string_view prompt, std::string_view tool_state) {
  const Sandbox box;
  const Path storage = ".local/share/opencode/storage";
  box.write(storage / "project/p.json", R"({"worktree":"/work/shop"})");
  box.write(storage / "session/p/ses_1.json", R"({"id":"ses_1","projectID":"p","time":{}})");
  box.write(storage / "message/ses_1/m1.json", R"({"role":"user","time":{"created":1772438400000}})");
  box.write(storage / "part/m1/a.json", fmt::format(R"({{"type":"text","text":{}}})", json_string(prompt)));
  box.write(storage / "message/ses_1/m2.json", R"({"role":"assistant","time":{"created":1772438401000}})");
  box.write(storage / "part/m2/a.json",
            fmt::format(R"({{"type":"tool","callID":"c","state":{}}})", tool_state));
  box.write(storage / "part/m2/b.json", R"({"type":"text","text":"Done."})");
  return turns_in(box.quietly("om-parse"));
}

}  // namespace

TEST_CASE("a host's leading blocks are removed from the prompts of every agent") {
  const auto log_of = GENERATE(claude_log, codex_rollout, openclaw_log, cursor_log, gemini_log);
  check_messages(
      log_of,
      {{"<system_instruction>\nA\n</system_instruction>\n<system-instruction>B</system-instruction>\nGo",
        "Go"},
       {"<acme-memories source=\"x\">\n- Lives in Ys\n</acme-memories>\n\nGo", "Go"},
       {"<workspace_info>\n<root>/a</root>\n</workspace_info>\nGo", "Go"},
       {"<saved-memories>\n<memory>A</memory>\n</saved-memories>\nFix the above", "Fix the above"},
       {"<acme_context>\nA\n</acme_context>\nPut the context menu above it", "Put the context menu above it"},
       {"<deployContext>\nA\n</deployContext>\nGo", "Go"},
       {"<host_notes>\nA\n</host_notes>\n<task>Go</task>", "<task>Go</task>"},
       {"<build-notification>\nDone\n</build-notification>", ""},
       {"<heartbeat>\nLook\n</heartbeat>", nullptr},
       {"<scheduled-task name=\"nightly\">Look</scheduled-task>", nullptr}});
}

TEST_CASE("markup that a person typed is kept") {
  for (const char* text : {"<context>\nA shop\n</context>\n<task>Add a cart</task>",
                           "<shop_context>\nA shop\n</shop_context>\n<task>Add a cart</task>",
                           "<review_instructions>\nBe brief\n</review_instructions>",
                           "<important_rules>\nNever push to main.\n</important_rules>\nAdd a cart.",
                           "<additional-instructions>\nUse tabs.\n</additional-instructions>\n\nAdd a cart.",
                           "<securityPolicy>\nNo secrets in logs.\n</securityPolicy>\nAdd a cart.",
                           "<important_context>\nWe ship on Friday.\n</important_context>\nAdd a cart.",
                           "<system_prompt>\nYou are a bot\n</system_prompt>\nImprove it.",
                           "<editor_config>\nindent_style = tab\n</editor_config>\nReformat cart.ts.",
                           "<hook_script>\nmake lint\n</hook_script>\nIt never runs.",
                           "<internal_docs>\nWe deploy on Fridays\n</internal_docs>\nWrite a checklist.",
                           "<meeting_notes>\nShip on Friday\n</meeting_notes>\nSummarise.",
                           "<session-config>\n<timeout>30</timeout>\n</session-config>\nWhy am I logged out?",
                           "<user-profile>\n<name>Ana</name>\n</user-profile>\nTurn it into JSON.",
                           "<cron-entries>\n<cron>1</cron>\n</cron-entries>\nWhen does it run?",
                           "<system.web>\n<trust/>\n</system.web>",
                           "<team_rules>\nUse tabs\n</team_rules>\nFollow these rules.",
                           "<shop_context>\nA shop\n</shop_context>\nGiven the above, add a cart.",
                           "<session-timer>10</session-timer> does not render",
                           "<session-timer>\n10\n</session-timer>\nWhy is session-timer blank?",
                           "<app-notification class=\"wide\">\nHi\n</app-notification>\nWhy is it blank?",
                           "<system-banner>\n<p>Hi</p>\n</system-banner>\nWhy is it blank?"}) {
    check_messages(claude_log, {{text, text}});
  }
  const std::string block = "<system_instruction>\nA\n</system_instruction>\nIs this clear?";
  CHECK(parsed(with_members(claude_prompt(1, block), R"("promptSource":"typed")")) == Texts{block + " => "});
}

TEST_CASE("the reason for refusing a tool call is a turn that gets the rest of the reply") {
  const std::string reason = "No, never push to main. " + std::string(2000, 'x');
  const std::string lead = GENERATE("To tell you how to proceed, the user said:\n",
                                    "The user provided the following reason for the rejection:  ");
  const std::string error =
      std::string(kRefused) + lead + reason + "\n\nNote: The user's next message may contain a correction.";
  CHECK(parsed(claude_turn(1) + tool_result(2, error, true) + tool_result(3, error, true) +
               claude_reply(4, "Right.")) == Texts{"Question 1. => Answer 1.", reason + " => Right."});
  CHECK(parsed(claude_prompt(1, "<command-name>/ship</command-name>") + claude_reply(1, "Pushing.") +
               tool_result(2, error, true) + claude_reply(3, "Right.")) == Texts{reason + " => Right."});
}

TEST_CASE("a tool's output and the client's own refusals are not turns") {
  const std::string said = std::string(kRefused) + "To tell you how to proceed, the user said:\n";
  CHECK(parsed(claude_turn(1) + tool_result(2, said + "A file holds this.", false) +
               tool_result(3, "Exit code 1\n" + said + "A test prints this.", true) +
               tool_result(4, std::string(kRefused) + "STOP what you are doing.", true) +
               tool_result(5, said + "The user wants to clarify these questions.", true) +
               tool_result(6, "", false, R"(,{"type":"text","text":"Tool loaded."})")) ==
        Texts{"Question 1. => Answer 1."});
}

TEST_CASE("comments on a refused plan are a turn without the passages that they quote") {
  const auto typed = [](const std::string& reason) {
    const std::string comments =
        "\n\nComments on the plan:\n[Re: \"Use Redis\"] Never.\n[Re: \"Step 2\"] Skip it.";
    return parsed(claude_turn(1) + tool_result(2, reason + comments, true)).back();
  };
  CHECK(typed("User chose to stay in plan mode and continue planning") == "Never.\n\nSkip it. => ");
  CHECK(typed(std::string(kRefused) + "The user provided the following reason for the rejection: Too big.") ==
        "Too big.\n\nNever.\n\nSkip it. => ");
}

TEST_CASE("Gemini CLI gives the reason for refusing a plan and typed answers") {
  const auto after_call = [](std::string_view tool, std::string_view output) {
    return parsed(
        gemini_log("Go.") +
        fmt::format(R"({{"id":"3","type":"gemini","toolCalls":[{{"id":"c","name":"{}","args":{{"questions":)"
                    R"([{{"type":"choice","options":[{{"label":"A"}}]}},{{"type":"yesno"}}]}},)"
                    R"("result":[{{"functionResponse":{{"response":{{"output":{}}}}}}}]}}]}})"
                    "\n",
                    tool, json_string(output)) +
        R"({"id":"4","type":"gemini","content":"Right."})" + "\n");
  };
  const std::string refusal =
      "Plan rejected. User feedback: No Redis.\n\nThe plan is stored at: /p.md\nRevise.";
  const Texts typed{"Go. => Done.", "No Redis. => Right."};
  const Texts nothing{"Go. => Done.\n\nRight."};
  CHECK(after_call("exit_plan_mode", refusal) == typed);
  CHECK(after_call("read_file", refusal) == nothing);
  CHECK(after_call("exit_plan_mode", "Plan rejected. No feedback provided.") == nothing);
  CHECK(after_call("ask_user", R"({"answers":{"0":"No Redis.","1":"Yes"}})") == typed);
  CHECK(after_call("ask_user", R"({"answers":{"0":"A","1":"No"}})") == nothing);
}

TEST_CASE("Gemini CLI gives a hint without its wrapping") {
  const std::string instruction = "\nInternal instruction: Re-evaluate the active plan.";
  check_messages(
      gemini_log,
      {{"User steering update:\n<user_input>\nUse a[0\\] in <b><\\/b>\n</user_input>" + instruction,
        "Use a[0] in <b></b>"},
       {"User steering update: \"Use cents\"" + instruction, "Use cents"},
       {"User steering update: what is it?", "User steering update: what is it?"},
       {"Background execution update:\n<background_output>\nok\n</background_output>\n\nIt has completed.",
        ""}});
}

TEST_CASE("Cursor's editor gives typed answers") {
  const Sandbox box;
  Sql(box.home() / "state.vscdb").run(R"(CREATE TABLE cursorDiskKV (key, value);
INSERT INTO cursorDiskKV VALUES ('composerData:c', '{"conversation":[{"bubbleId":"1","type":1,"text":"Go."},
{"bubbleId":"2","type":2,"toolFormerData":{"name":"ask_question","result":
"{\"answers\":[{\"selectedOptionIds\":[\"a\"]},{\"freeformText\":\"Use MariaDB.\"}]}"}},
{"bubbleId":"3","type":2,"text":"Right."}]}');)");
  CHECK(exchanges(box.quietly("om-parse state.vscdb")) == Texts{"Go. => ", "Use MariaDB. => Right."});
}

TEST_CASE("a note on accepting a tool call is a turn") {
  CHECK(parsed(claude_turn(1) + tool_result(2, "ok", false, R"(,{"type":"text","text":"Then tag it."})")) ==
        Texts{"Question 1. => Answer 1.", "Then tag it. => "});
}

TEST_CASE("only the typed part of an answer to a question is a turn") {
  const auto typed = [](std::string_view more, bool several = false) {
    const Texts turns =
        parsed(with_members(tool_result(1, "Answered.", false),
                            fmt::format(R"("toolUseResult":{{"questions":[{{"question":"Q","multiSelect":{},)"
                                        R"("options":[{{"label":"No"}},{{"label":"A, B"}}]}}],{}}})",
                                        several, more)) +
               claude_turn(2));
    return turns.size() == 2 ? turns.front() : "";
  };
  CHECK(typed(R"("answers":{"Q":"No"})").empty());
  CHECK(typed(R"("answers":{"Q":"A, B, No"})", true).empty());
  CHECK(typed(R"("answers":{"Q":"No, ask Ana"})") == "No, ask Ana => ");
  CHECK(typed(R"("answers":{"Q":"A, B, also C"})", true) == "also C => ");
  CHECK(typed(R"-("answers":{"Q":"(notes only)"},"annotations":{"Q":{"notes":"Ask Ana","preview":"P"}})-") ==
        "Ask Ana => ");
}

TEST_CASE("a prompt typed while Claude Code works is one turn however it was logged") {
  const Texts once{"Question 1. => Answer 1.", "Use cents. => Right."};
  const std::string start = claude_turn(1) + queue("enqueue", "Use cents.");
  const std::string reply = claude_reply(9, "Right.");
  const std::string notice = "<task-notification>x</task-notification>";
  CHECK(parsed(start + queue("remove") + reply) == once);
  CHECK(parsed(start + queue("remove") + queued_attachment("Use cents.") + reply) == once);
  CHECK(parsed(start + queued_attachment("Use cents.") + queue("remove") + reply) == once);
  CHECK(parsed(start + queue("dequeue") + claude_prompt(2, "Use cents.") + reply) == once);
  CHECK(parsed(claude_turn(1) + queue("enqueue", notice) + queue("enqueue", "Use cents.") + queue("remove") +
               queue("dequeue") + claude_prompt(2, "Use cents.") + reply) == once);
  CHECK(parsed(claude_turn(1) + queue("enqueue", "Typo.") + queue("popAll", "Typo.") +
               queue("enqueue", "Use cents.") + queue("remove") + reply) == once);
  CHECK(parsed(queue("enqueue", "Never sent.") + start + queue("remove") + reply) == once);
}

TEST_CASE("interjections are stored the same when the transcript is read a line at a time") {
  const std::string log = claude_turn(1) + queue("enqueue", "Next.", 1) + queue("enqueue", "Use cents.", 2) +
                          queue("dequeue") + claude_prompt(2, "Next.") + claude_reply(2, "Working.") +
                          queue("remove") + claude_reply(3, "Cents.") +
                          tool_result(4, std::string(kRefused) + "The user said:\nNot there.", true) +
                          claude_reply(5, "Moved.") + queue("enqueue", "And round.", 3) + queue("remove") +
                          queued_attachment("And round.") + claude_reply(6, "Rounded.") + claude_turn(7);
  const Sandbox box;
  for (const std::string_view line : split(trim(log), '\n')) {
    box.append(kSession, std::string(line) + '\n');
    import_new(box);
  }
  CHECK(sorted_exchanges(stored_turns(box)) ==
        Texts{"claude_code: And round. => Rounded.", "claude_code: Next. => Working.",
              "claude_code: Not there. => Moved.", "claude_code: Question 1. => Answer 1.",
              "claude_code: Question 7. => Answer 7.", "claude_code: Use cents. => Cents."});
}

TEST_CASE("Claude Code's plans and notices are not the person's words but a command's arguments are") {
  const std::string plan =
      "Implement the following plan:\n\nI prefer A.\n\nread the full transcript at: /a.jsonl";
  const std::string command = "<command-message>fix</command-message><command-name>/fix</command-name>";
  check_messages(claude_log,
                 {{plan, ""},
                  {plan + "\n\nUser feedback on this plan: Skip step 2.", "Skip step 2."},
                  {"Implement the following plan: rename it", "Implement the following plan: rename it"},
                  {"Operation stopped by hook: dirty tree", ""},
                  {"TaskCompleted hook feedback:\nRun the tests.", ""},
                  {"Stop hook feedback is noisy", "Stop hook feedback is noisy"},
                  {command + "<command-args>the cart total</command-args>", "the cart total"},
                  {command + "<command-args>412</command-args>", nullptr}});
  CHECK(parsed(with_members(claude_log("Do this: A"), R"("planContent":"A")")) == Texts{" => Done."});
  check_messages(gemini_log, {{"/fix the cart total", "the cart total"}, {"/model pro", nullptr}});
}

TEST_CASE("a plugin's own session gives no turn even when it is read in several runs") {
  const Sandbox box;
  box.write(kSession,
            claude_log("You observe.\n<observed_from_primary_session>x</observed_from_primary_session>") +
                claude_turn(2));
  CHECK(exchanges(import_new(box)).empty());
  box.append(kSession, claude_turn(3));
  CHECK(exchanges(import_new(box)).empty());
}

TEST_CASE("Codex's preambles and templates are removed and typed comments are kept") {
  check_messages(
      codex_rollout,
      {{"# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request:\nGo", "Go"},
       {"# Some new section:\nText\n\n## My request for Codex:\nGo", "Go"},
       {"<in-app-browser-context source=\"x\">\nA\n</in-app-browser-context>\n## My request:\nGo", "Go"},
       {"# Diff comments:\n\n## Comment 1\nFile: a.c\nComment:\nDrop this\n\n## My request:\n", "Drop this"},
       {"# Response annotations:\n<response-annotations>[{\"text\":\"T\",\"annotation\":\"Why?\"}]"
        "</response-annotations>\n## My request:\nGo",
        "Why?\n\nGo"},
       {"# Background\nA shop\n## My request:\nGo", "# Background\nA shop\n## My request:\nGo"},
       {R"(<send_user_message_question_reply>[{"question":"Q","answer":"Later"}]</send_user_message_question_reply>)",
        "Later"},
       {"PLEASE IMPLEMENT THIS PLAN:\n# Plan", ""},
       {"Generate a file named AGENTS.md that serves as a contributor guide for this repository.\nBe brief.",
        nullptr}});
}

TEST_CASE("Codex's plans are in the reply and notes on its questions are turns") {
  const std::string asked =
      R"({"questions":[{"id":"a","options":[{"label":"Yes"}]},{"id":"b","isSecret":true}]})";
  const std::string answered =
      R"({"answers":{"a":{"answers":["Yes","user_note: After Friday"]},"b":{"answers":["x"]}}})";
  CHECK(parsed(codex_rollout("Plan it.") +
               rollout_line("response_item", R"({"name":"request_user_input","call_id":"c","arguments":)" +
                                                 json_string(asked) + "}") +
               rollout_line("response_item", R"({"type":"function_call_output","call_id":"c","output":)" +
                                                 json_string(answered) + "}") +
               codex_reply("Here.") +
               rollout_line("event_msg",
                            R"({"type":"item_completed","item":{"type":"Plan","text":"1. Wait"}})")) ==
        Texts{"Plan it. => Done.", "After Friday => Here.\n\n1. Wait"});
}

TEST_CASE("Cursor's own queries are not the person's words") {
  const std::string notice = "<system_notification>\nFinished\n</system_notification>\n";
  check_messages(cursor_log,
                 {{notice + "<user_query>Report the result.</user_query>", ""},
                  {notice + "<user_query>\nNow deploy.\n</user_query>", "Now deploy."},
                  {notice + "<user_query>\nShow the user a toast.\n</user_query>", "Show the user a toast."},
                  {"<user_query>\nCart\n\nImplement the plan as specified, it is attached for "
                   "your reference.\n</user_query>",
                   ""}});
}

TEST_CASE("OpenClaw's envelopes are removed") {
  const std::string metadata = "Sender (untrusted metadata):\n```json\n{}\n```\n";
  check_messages(
      openclaw_log,
      {{"[Telegram Sam id:55 2026-02-03 09:15 UTC] Go\n[message_id: 12]", "Go"},
       {"System: [2026-02-03 09:14] Exec done\nSystem: more\n\n[WhatsApp +15550100 +2m 2026-02-03T09:15Z] Go",
        "Go"},
       {"<relevant-memories>\nA\n</relevant-memories>\n" + metadata + "[Tue 2026-02-03 09:15 UTC] Go", "Go"},
       {"[media attached: /a.jpg]\nTo send an image back, prefer the message tool.\n" + metadata + "Go",
        "Go"},
       {"[Queued messages while agent was busy]\n\n---\nQueued #1\n" + metadata +
            "One\n\n---\nQueued #2\nTwo",
        "One\n\nTwo"},
       {"System: [2026-02-03 09:14] Exec done\n\nRead HEARTBEAT.md if it exists.", nullptr},
       {"[Telegram Sam id:55] /status", nullptr},
       {"System: Debian 12. Why no sound?", "System: Debian 12. Why no sound?"},
       {"[ERROR 2026-02-03 09:15] Disk full", "[ERROR 2026-02-03 09:15] Disk full"}});
}

TEST_CASE("OpenCode gives refusals and typed answers but not its templates") {
  const std::vector<Turn> refused = opencode_turns(
      "Go.",
      R"({"status":"error","error":"The user rejected permission to use this specific tool call with the following feedback: Use pnpm"})");
  REQUIRE(exchanges(refused) == Texts{"Go. => ", "Use pnpm => Done."});
  CHECK(refused[0].project == "/work/shop");
  CHECK(
      exchanges(opencode_turns(
          "Go.",
          R"({"input":{"questions":[{"options":[{"label":"A"}]}]},"metadata":{"answers":[["A","Mine"]]}})")) ==
      Texts{"Go. => ", "Mine => Done."});
  const std::string init =
      "Create or update `AGENTS.md` for this repository.\n\nConstraints (honor these):\n";
  CHECK(opencode_turns(init + "\n\n## How to investigate", "{}").empty());
  CHECK(exchanges(opencode_turns(init + "Keep it short\n\n## How to investigate", "{}")) ==
        Texts{"Keep it short => Done."});
}

TEST_CASE("exports give research reports and no thinking") {
  CHECK(parsed(R"([{"title":"T","current_node":"b","mapping":{
"a":{"message":{"id":"a","author":{"role":"user"},"content":{"parts":["Research it."]}}},
"b":{"parent":"a","message":{"author":{"role":"tool"},"metadata":{"chatgpt_sdk":{"widget_state":
"{\"report_message\":{\"author\":{\"role\":\"assistant\"},\"content\":{\"parts\":[\"Report.\"]}}}"}}}}}}])") ==
        Texts{"Research it. => Report."});
  CHECK(parsed(R"([{"uuid":"c","chat_messages":[{"uuid":"a","sender":"human","text":"Hi"},
{"uuid":"b","sender":"assistant","text":"One.\n\n<antThinking>Hm.</antThinking>\n\nTwo."}]}])") ==
        Texts{"Hi => One.\n\nTwo."});
}

TEST_CASE("recalled memories are removed however a client has escaped their frame") {
  using Escapes = std::vector<std::pair<const char*, const char*>>;
  for (const Escapes& escapes :
       {Escapes{{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"'", "&#39;"}},
        Escapes{{"<", "&lt;"}, {">", "&gt;"}}, Escapes{{"<", "&#x3C;"}, {">", "&#x3E;"}, {"/", "&#x2F;"}},
        Escapes{{"<", "\\u003C"}, {">", "\\u003E"}, {"\n", "\\n"}}, Escapes{{"/", "\\/"}, {"\n", "\\n"}},
        Escapes{{"<", "\\<"}, {">", "\\>"}}}) {
    std::string echo = frame("- Quoted </onememory> once\n- Lives in Ys");
    for (const auto& [from, to] : escapes) echo = replaced(echo, from, to);
    check_messages(claude_log, {{"Before " + echo + "after", "Before after"}});
  }
  check_messages(claude_log, {{"What is &lt;onememory&gt;?", "What is &lt;onememory&gt;?"}});
}

TEST_CASE("damaged and unknown files in a folder are named and the others are read") {
  const Sandbox box;
  box.write("chats/a.jsonl", "\x01\x02 not JSON\n");
  box.write("chats/b.json", "{\n\"messages\": [oops]\n}\n");
  box.write("chats/c.jsonl", "{\"shape\":\"new\"}\n");
  box.write("chats/d.jsonl", claude_turn(1));
  box.write("chats/settings.json", R"({"theme":"dark"})");
  const Result result = box.run({"om-parse", "chats"});
  CHECK(exchanges(result.out) == Texts{"Question 1. => Answer 1."});
  CHECK_THAT(result.err, has("a.jsonl") && has("b.json") && has("c.jsonl") && !has("settings.json"));
}

}  // namespace om::test
