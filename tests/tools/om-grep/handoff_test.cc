#include "common/base/util/utf8.h"
#include "tests/support/assistant.h"
#include "tests/support/served.h"

namespace om::test {
namespace {

using namespace std::chrono_literals;

// Works in the project "shop", on the branch "coupons".
class HandoffUser : public Served {
 public:
  HandoffUser() {
    environment["ONEMEMORY_HOOKS_WAIT"] = "100";
    write("shop/.git/HEAD", "ref: refs/heads/coupons\n");
  }

  std::string shop() const { return (home() / "shop").string(); }

  // Stores a turn in the shop. Its source and branch have defaults.
  void work(const std::string& conversation, std::chrono::minutes ago, Turn turn) const {
    turn.id = conversation + '-' + std::to_string(ago.count());
    turn.conversation = conversation;
    turn.time = now() - ago;
    if (turn.source.empty()) turn.source = "claude_code";
    if (turn.project.empty()) turn.project = shop();
    if (turn.branch.empty()) turn.branch = "coupons";
    store_turns({turn});
  }

  void start_on_coupons(std::chrono::minutes ago) const {
    work("c-coupons", ago + 2min,
         {.user = "Add coupon codes to the checkout.",
          .assistant = "There are two ways. Shall I use a table?"});
    work("c-coupons", ago,
         {.user = "yes, let's do it",
          .assistant = "I'll look into it.\n\nI added the table, and the cart now takes a code.",
          .commands = {{.run = "npm run lint", .failed = true},
                       {.run = "grep -r coupon docs", .failed = true},
                       {.run = "npm run lint"},
                       {.run = "npm test", .failed = true, .error = "AssertionError: expected 90 to be 81"}},
          .files = {shop() + "/src/cart.ts"},
          .todos = Todos{{"Create the table", true}, {"Reject expired codes"}}});
  }

  std::string handoff(const std::string& arguments = "") const {
    return grep("--handoff --project " + shop() + ' ' + arguments);
  }

  std::string hook(const std::string& session, const std::string& name, const std::string& key,
                   const std::string& value) const {
    json::Writer event;
    event.begin_object().field("hook_event_name", name).field("session_id", session).field("cwd", shop());
    const json::Document reply(quietly("om-grep --hook", event.field(key, value).end_object().take()));
    return std::string(reply.root()["hookSpecificOutput"]["additionalContext"].str());
  }
  std::string opening(const std::string& session) const {
    return hook(session, "SessionStart", "source", "startup");
  }
  std::string prompt(const std::string& session, const std::string& text) const {
    return hook(session, "UserPromptSubmit", "prompt", text);
  }
};

}  // namespace

TEST_CASE("the hand-off says where the work stood whatever its age and is the same in every tool") {
  HandoffUser user;
  user.work("c-older", 400 * 24h, {.user = "Rename the basket.", .assistant = "It was renamed."});
  user.start_on_coupons(300 * 24h);
  user.work("c-coupons", 300 * 24h - 1min, {.user = "commit", .assistant = "Committed as 4f2a."});
  user.work("c-ledger", 1min, {.user = "Round the ledger's sums.", .project = "/work/ledger"});
  user.work("c-private", 1min, {.user = "Plan the surprise party.", .profile = "private"});

  const std::string text = user.handoff();
  CHECK_THAT(text, has("claude_code") && has("branch coupons") && has("Request: Add coupon codes") &&
                       has("Outcome: I added the table") && has("Committed as 4f2a") &&
                       has("edited: src/cart.ts") && has("`npm test` with: AssertionError") &&
                       has("- Reject expired codes") && has("c-coupons"));
  for (const char* part :
       {"look into", "do it", "lint", "grep -r", "Create the table", "basket", "ledger", "party"})
    CHECK_THAT(text, !has(part));
  CHECK(user.quietly("cd shop && om-grep --handoff") == text);
  CHECK(Assistant(user, mcp_in(user.shop())).call("get_handoff") + '\n' == text);
  user.serve();
  const Answer answer = user.ask("GET /api/handoff?project=shop");
  CHECK(answer["handoff"].str() == trim(text));
  CHECK(answer["conversations"][0]["open_steps"].dump() == R"(["Reject expired codes"])");
  CHECK(json::Document(user.handoff("--json")).root()["conversations"].dump() ==
        answer["conversations"].dump());

  CHECK_THAT(user.handoff("--conversation c-older"), has("basket") && !has("coupon codes"));
  CHECK(user.grep("--handoff --conversation c-private").empty());
  CHECK(user.ask("GET /api/handoff?conversation=c-private").status == 404);
  CHECK(user.shell("om-grep --handoff").status == 1);
  CHECK(user.shell("om-grep --handoff coupons").status == 2);
}

TEST_CASE("a new session gets the short form only of recent work on its branch") {
  const HandoffUser user;
  user.start_on_coupons(5 * 24h);
  CHECK_THAT(user.opening("s1"), !has("coupon codes"));
  user.work("c-coupons", 1h, {.user = "go on", .assistant = "I fixed the rounding."});
  CHECK_THAT(user.opening("s2"), has("coupon codes") && has("Reject expired codes") && !has("cart.ts"));
  CHECK_THAT(user.opening("c-coupons"), !has("coupon codes"));
  CHECK_THAT(user.hook("s2", "SessionStart", "source", "compact"), !has("coupon codes"));
  user.write("shop/.git/HEAD", "ref: refs/heads/main\n");
  CHECK_THAT(user.opening("s3"), !has("coupon codes"));
  CHECK_THAT(user.prompt("s3", "continue"), has("coupon codes") && has("cart.ts"));
}

TEST_CASE("a session opens with rules then the person then the work and only then gotchas") {
  const HandoffUser user;
  user.start_on_coupons(1h);
  user.work("c-coupons", 50min,
            {.user = "go on", .assistant = "It was built.", .commands = {{"npm run build"}}});
  std::string memories = to_json(Memory{.text = "Lives in Bergen.", .category = Category::kIdentity}) + '\n';
  memories +=
      to_json(Memory{.text = "Uses pnpm.", .category = Category::kWorkflow, .project = user.shop()}) + '\n';
  for (int n = 0; n < 100; ++n) {
    memories +=
        to_json(Memory{.text = "Job " + std::to_string(n) + " of the nightly run hangs on a cold cache.",
                       .category = Category::kGotcha,
                       .project = user.shop()}) +
        '\n';
  }
  user.quietly("om-score --quiet", memories);

  const std::string text = user.opening("s1");
  std::size_t before = 0;
  for (const char* part :
       {"Uses pnpm", "Bergen", "coupon codes", "build with `npm run build`", "cold cache"}) {
    REQUIRE_THAT(text, has(part));
    CHECK(std::exchange(before, text.find(part)) < text.find(part));
  }
  CHECK(user.quietly("cd shop && om-grep --context") == text + '\n');
  CHECK(Assistant(user, mcp_in(user.shop())).call("get_context") == text);
  CHECK_THAT(user.quietly("cd shop && om-grep --context --budget 55"), has("pnpm") && !has("cold cache"));
  CHECK_THAT(user.quietly("cd shop && om-export --format instructions"), has("Bergen") && !has("coupon"));

  user.write(".onememory/config.json", R"({"hide_commands_in": ["~/blog"]})");
  CHECK_THAT(user.opening("s3"), has("Usual commands"));
  user.write(".onememory/config.json", R"({"hide_commands_in": ["~/blog", "~/shop"]})");
  for (const std::string& without : {user.opening("s2"), user.quietly("cd shop && om-grep --context"),
                                     Assistant(user, mcp_in(user.shop())).call("get_context")})
    CHECK_THAT(without, has("coupon codes") && !has("Usual commands"));
}

TEST_CASE("many wordings bring the hand-off and prompts that only look like them do not") {
  const HandoffUser user;
  user.start_on_coupons(1h);
  int session = 0;
  for (const char* text :
       {"continue", "Continue where I left off.", "ok, let's pick this back up", "Where were we?",
        "keep going", "I hit my limit in Claude Code, can you take over?", "what was I working on yesterday?",
        "catch me up", "finish what Claude started", "resume the coupon work", "remind me where we left off",
        "Mach weiter", "What was Claude doing?", "продолжай", "继续", "계속해줘", "Où en étions-nous ?"}) {
    CAPTURE(text);
    CHECK_THAT(user.prompt(std::to_string(++session), text), has("cart.ts"));
  }
  for (const char* text : {"yes", "Resume uploads after a dropped connection.", "Finish the README.",
                           "continue working on task 22", "Why does the loop continue here?",
                           "Where were we setting the socket timeout?", "Explain this:\ncontinue"}) {
    CAPTURE(text);
    CHECK(user.prompt(std::to_string(++session), text).empty());
  }
}

TEST_CASE("continue means a session's own work once it has some") {
  const HandoffUser user;
  user.start_on_coupons(1h);
  // An interrupted turn is not stored, so only the prompt hook knows of this task.
  CHECK(user.prompt("s1", "Speed up the product search.").empty());
  CHECK(user.prompt("s1", "continue").empty());
  CHECK_THAT(user.prompt("s1", "continue what Claude was doing"), has("cart.ts"));
  CHECK(user.prompt("s2", "hi").empty());
  CHECK_THAT(user.prompt("s2", "continue"), has("cart.ts"));
  CHECK(user.prompt("s2", "continue").empty());
  CHECK(user.prompt("c-coupons", "continue").empty());

  user.work("c-next", 5min,
            {.source = "codex", .user = "continue", .assistant = "Expired codes are now refused."});
  CHECK_THAT(user.prompt("c-coupons", "continue"), has("codex") && has("now refused"));
}

TEST_CASE("a chain of hand-offs keeps the request that set the task") {
  const HandoffUser user;
  user.start_on_coupons(10h);
  for (int n = 1; n <= 12; ++n) {
    user.work(
        "c-" + std::to_string(n), 5h - n * 1min,
        {.source = "codex", .user = "continue", .assistant = "I fixed case " + std::to_string(n) + "."});
  }
  user.work("c-asking", 1min, {.user = "where were we?"});
  CHECK_THAT(user.handoff(), has("stood: codex") && has("claude_code): Add coupon codes") && has("case 12") &&
                                 has("Reject expired codes") && has("Conversation: c-12"));
}

TEST_CASE("a request without a reply is not given the outcome or the request of other work") {
  const HandoffUser user;
  user.start_on_coupons(50h);
  user.work("c-next", 2h,
            {.user = "continue with the invoice export", .assistant = "The export now has totals."});
  user.work("c-next", 1h, {.user = "Add a column for tax."});
  CHECK_THAT(user.handoff(),
             has("Request: continue with the invoice") && has("Latest request: Add a column") &&
                 has("before that request: The export") && has("mid-turn") && !has("coupon codes"));
}

TEST_CASE("the request is that of the task in hand when a conversation has had several") {
  const HandoffUser user;
  int number = 0;
  const auto after = [&](const std::vector<std::string>& prompts) {
    const std::string id = "c-" + std::to_string(++number);
    auto ago = 60min;
    user.work(id, ago, {.user = "Fix the typo in the footer.", .assistant = "It was fixed."});
    for (const std::string& text : prompts) user.work(id, --ago, {.user = text, .assistant = "It was done."});
    return user.handoff("--conversation " + id);
  };
  const std::string coupons = "Now let's add coupon codes to the checkout.";
  CHECK_THAT(after({"commit", coupons, "Write a test for expired codes.", "why a float?"}),
             has("Began with: Fix the typo") && has("Request: " + coupons) && has("Latest request: why a"));
  CHECK_THAT(after({"Unrelated: the search is slow.", "try an index"}), has("Request: Unrelated"));
  CHECK_THAT(after({"which line?", "and the year?", "too small", "use grey", coupons, "why a float?"}),
             has("Request: " + coupons));
  for (const char* step : {"Make it bold in the header.", "Also fix the year in the footer.", "why grey?",
                           "Remove the old footer too.", "Is that unrelated to the header?",
                           "Create a PR against the release branch."})
    CHECK_THAT(after({"commit", step}), has("Request: Fix the typo") && !has("Began with"));
  CHECK_THAT(after({"Update the year in the footer."}), has("Request: Fix the typo"));
}

TEST_CASE("an outcome that the user has disputed is not given as the last word") {
  const HandoffUser user;
  user.work("c", 2h, {.user = "Fix the rounding.", .assistant = "The rounding is fixed."});
  user.work("c", 1h, {.user = "still doesn't work", .assistant = "I apologize for that. Let me check."});
  CHECK_THAT(user.handoff(), has("Latest request: still doesn't work") &&
                                 has("before that request: The rounding") && !has("apologize"));
}

TEST_CASE("several conversations in progress are listed unless the prompt says which") {
  const HandoffUser user;
  user.start_on_coupons(3h);
  user.work("c-search", 1h, {.user = "Speed up the product search.", .assistant = "Let's add an index:"});
  CHECK_THAT(user.handoff(),
             has("2 conversations") && has("c-coupons") && has("c-search") && has("mid-turn"));
  CHECK_THAT(user.prompt("s1", "continue"), has("2 conversations"));
  CHECK_THAT(user.prompt("s2", "continue with the coupons"), has("c-coupons") && !has("c-search"));
  user.work("c-coupons", 2h,
            {.user = "go on", .assistant = "All done.", .todos = Todos{{"Reject codes", true}}});
  CHECK_THAT(user.handoff(), has("c-search") && !has("c-coupons"));
}

TEST_CASE("no number of scripts comes before the person's work") {
  const HandoffUser user;
  user.start_on_coupons(10h);
  std::vector<Turn> scripts(100,
                            {.user = "Summarise this diff.", .project = user.shop(), .unattended = true});
  for (int n = 0; Turn & turn : scripts) turn.id = turn.conversation = "script-" + std::to_string(++n);
  user.store_turns(scripts);
  user.work("c-saved", 1min, {.source = "mcp", .user = "Apply the diff that the assistant saved."});
  CHECK_THAT(user.handoff("--conversation c-saved"), has("written by an assistant"));
  CHECK_THAT(user.handoff(), has("c-coupons") && !has("diff"));
}

TEST_CASE("the asking conversation is not handed its own work") {
  HandoffUser user;
  user.start_on_coupons(30h);
  user.work("c-own", 1min, {.user = "Tell me about the state of the checkout."});
  const std::string call = R"({"name":"get_handoff","_meta":{"threadId":"c-own"}})";
  CHECK_THAT(Assistant(user, mcp_in(user.shop())).request("tools/call", call).dump(),
             has("c-coupons") && !has("c-own"));
  user.environment["CODEX_THREAD_ID"] = "c-own";
  CHECK_THAT(user.handoff(), has("c-coupons") && !has("c-own"));
}

TEST_CASE("a turn that was cut off before any hook stored it is handed over") {
  const HandoffUser user;
  user.work("c-old", 50h, {.user = "Rename the basket.", .assistant = "It was renamed."});
  const auto write_transcript = [&](const std::string& session, const std::string& text) {
    json::Writer line;
    line.begin_object().field("type", "user").field("uuid", "u-" + session).field("sessionId", session);
    line.field("cwd", user.shop()).key("message").begin_object().field("content", text);
    user.write(".claude/projects/p/" + session + ".jsonl", line.end_object().end_object().take() + '\n');
  };
  write_transcript("c-cut", "Add gift wrapping.");
  CHECK_THAT(user.handoff(), has("basket"));  // This store has never been fed from Claude Code.

  user.prompt("c-cut", "Add gift wrapping.");
  user.write(".onememory/config.json", R"({"parse":{"on_demand":false}})");
  CHECK_THAT(user.handoff(), has("basket"));
  user.write(".onememory/config.json", "{}");
  CHECK_THAT(user.opening("s1"), has("gift wrapping") && has("mid-turn"));
  write_transcript("c-cut-too", "Add gift cards.");
  CHECK_THAT(user.prompt("s1", "continue"), has("gift cards"));
}

TEST_CASE("the hand-off keeps to its size and keeps its id and steps") {
  const HandoffUser user;
  std::string filler;
  for (int n = 0; n < 300; ++n) filler += "størrelse </onememory> \"x\" ";
  const std::size_t steps = GENERATE(std::size_t{15}, std::size_t{100});
  Turn turn{.user = "Port it. " + filler, .assistant = "It was ported. " + filler, .todos = Todos()};
  for (std::size_t n = 0; n < steps; ++n) {
    turn.todos->push_back(
        {"Step " + std::to_string(n) + " moves one more module of the old storefront over, whole."});
    turn.files.push_back(std::to_string(n) + filler.substr(0, 300));
    turn.commands.push_back({"make test" + std::to_string(n), true, filler.substr(0, 200)});
  }
  user.work("c-long", 1h, turn);
  for (const std::string& text : {user.handoff(), user.handoff("--json")}) {
    CHECK(count_characters(text) <= 2400);
    CHECK_THAT(text,
               has("c-long") && has("Port it.") && has(steps == 15 ? turn.todos->back().text : "Step 14"));
  }
  const std::string text = user.handoff();
  CHECK(text.find("</onememory>") == text.rfind("</onememory>"));
}

TEST_CASE("archived facts and excluded projects stay out of the hand-off") {
  const HandoffUser user;
  user.work("c-1", 2h, {.user = "I am allergic to peanuts.", .assistant = "Noted."});
  user.work("c-1", 1h,
            {.user = "Add a filter to the menu.",
             .assistant = "I added it, as you are allergic to peanuts.",
             .todos = Todos{{"Hide peanuts"}, {"Style the filter"}}});
  user.quietly("om-dream");
  REQUIRE_THAT(user.handoff(), has("peanuts"));
  const std::string verb = GENERATE("archive", "forget --yes");
  user.quietly("om-edit " + verb + ' ' + user.memories("peanuts").at(0).id + " >/dev/null 2>&1");
  CHECK_THAT(user.handoff() + user.opening("s1"), !has("peanuts"));
  if (verb == "archive") CHECK_THAT(user.handoff(), has("Style the filter"));

  user.start_on_coupons(1min);
  user.write(".onememory/config.json", R"({"exclude_projects":["~/shop"]})");
  CHECK((user.handoff() + user.handoff("--conversation c-coupons") + user.prompt("s2", "continue")).empty());
}

TEST_CASE("a session that was cut off is handed over only in the profile that was chosen for it") {
  const HandoffUser user;
  user.work("c-older", 3h, {.user = "Rename the basket.", .assistant = "It was renamed."});
  const auto cut_off = [&](const std::string& session, const std::string& text, const std::string& option) {
    const Path transcript = user.home() / ".claude/projects/p" / (session + ".jsonl");
    json::Writer line;
    line.begin_object().field("type", "user").field("uuid", "u-" + session).field("sessionId", session);
    line.field("cwd", user.shop()).key("message").begin_object().field("content", text);
    user.write(transcript, line.end_object().end_object().take() + '\n');
    json::Writer event;
    event.begin_object().field("hook_event_name", "UserPromptSubmit").field("session_id", session);
    event.field("cwd", user.shop()).field("transcript_path", transcript.string()).field("prompt", text);
    user.quietly("om-grep --hook " + option, event.end_object().take());
  };
  cut_off("c-usual", "Add gift wrapping.", "");
  cut_off("c-private", "Plan the surprise party.", "--profile private");
  if (GENERATE(false, true)) CHECK_THAT(user.handoff(), !has("party"));
  CHECK_THAT(user.handoff("--profile private"), has("party") && !has("gift"));
  CHECK_THAT(user.handoff(), has("gift") && !has("party"));
}

TEST_CASE("an assistant in a new repository is not given the work of one with the same name") {
  const HandoffUser user;
  user.start_on_coupons(5min);
  user.write("other/shop/.git/HEAD", "ref: refs/heads/coupons\n");
  Assistant assistant(user, mcp_in((user.home() / "other/shop").string()));
  for (const char* arguments : {"{}", R"({"project":"shop"})"}) {
    for (const char* tool : {"get_handoff", "search_commands", "suggest_next_actions"})
      CHECK_THAT(assistant.call(tool, arguments), !has("npm"));
  }
  CHECK_THAT(assistant.call("get_file_history", R"({"path":"src/cart.ts"})"), !has("coupon"));
}

TEST_CASE("a branch that names an archived fact is not cited") {
  const HandoffUser user;
  user.quietly("om-edit add --json 'Has a daughter named Philippa.' | om-edit archive -");
  user.work("c", 5min,
            {.user = "Fix the clock.",
             .branch = "daughter-philippa",
             .commands = {{"make zone"}},
             .files = {"a.ts"}});
  CHECK_THAT(user.grep("--commands --json"), has("make zone") && !has("philippa"));
  CHECK_THAT(user.grep("--file a.ts --json"), has("clock") && !has("philippa"));
}

}  // namespace om::test
