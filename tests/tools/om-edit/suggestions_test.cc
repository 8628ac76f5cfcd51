#include "tests/support/suggestions.h"

#include "tests/support/assistant.h"
#include "tests/support/owner.h"

namespace om::test {
namespace {

Texts ids_found(const User& user, const std::string& arguments) {
  Texts ids;
  for (const Memory& memory : memories_in(user.grep("--json " + arguments))) ids.push_back(memory.id);
  return ids;
}

// One memory, one suggestion and one that has faded. All three are about deploys.
void store_one_of_each(const User& user) {
  store_memories(user, {{.id = "sure", .text = "Deploys with Ansible.", .created = days_ago(100)},
                        suggestion("fresh", "our deploys go to Zanzibar"),
                        suggestion("faded", "deploys wait for Zanzibar", 0.5, 90)});
}

}  // namespace

TEST_CASE("no suggestion is in a context or a hook or an export for assistants") {
  Owner owner;
  owner.environment["ONEMEMORY_HOOKS_WAIT"] = "100";
  store_one_of_each(owner);
  const std::string start = R"(echo '{"hook_event_name":"SessionStart","session_id":"a"}' | om-grep --hook)";
  const std::string prompt =
      R"(echo '{"hook_event_name":"UserPromptSubmit","session_id":"b","prompt":"Ansible deploys to Zanzibar"}')"
      " | om-grep --hook";
  for (const std::string& command : Texts{
           "om-grep --context", "om-grep --context --all", "om-grep --context --all deploys",
           "om-grep --context --all --as-of 2d deploys", "om-grep --context --as-of today", start + " --all",
           prompt + " --all", "cat .onememory/working-memory/*", "om-export --format instructions",
           "om-export --into AGENTS.md && cat AGENTS.md", "om-export --all -o md && cat md/*"}) {
    INFO(command);
    CHECK_THAT(owner.quietly(command), has("Ansible") && !has("Zanzibar"));
  }
  CHECK(owner.shell("om-grep --context --suggested").status == 2);
}

TEST_CASE("an MCP client can neither see nor change a suggestion") {
  const Owner owner;
  store_one_of_each(owner);
  const auto journal = owner.files("journal");
  Assistant assistant(owner);
  for (const char* tool : {"get_context", "search_memory"})
    CHECK_THAT(assistant.call(tool, R"({"query":"deploys"})"), has("Ansible") && !has("Zanzibar"));
  CHECK_THAT(assistant.call("list_memories"), has("Ansible") && !has("Zanzibar"));
  for (const std::string uri : {"memory://recent", "memory://default_user"}) {
    CHECK_THAT(assistant.request("resources/read", R"({"uri":")" + uri + "\"}").dump(),
               has("Ansible") && !has("Zanzibar"));
  }
  for (const std::string id : {"fresh", "faded"}) {
    const std::string named = R"({"memory_id":")" + id + '"';
    CHECK_THAT(assistant.call("update_memory", named + R"(,"content":"Mine."})"),
               has("error: ") && !has("Zanzibar"));
    CHECK_THAT(assistant.call("update_memory", named + R"(,"category":"gotcha"})"), has("error: "));
    CHECK_THAT(assistant.call("delete_memory", named + "}"), has("error: "));
  }
  CHECK(owner.files("journal") == journal);
}

TEST_CASE("a JSON export carries suggestions to another store as suggestions") {
  const Owner owner;
  store_one_of_each(owner);
  Owner other;
  other.environment["ONEMEMORY_FADE_DAYS_SUGGESTED"] = "0";
  other.quietly("om-score --quiet", owner.quietly("om-export --format json"));
  CHECK(ids_found(other, "--suggested") == Texts{"fresh", "faded"});
}

TEST_CASE("suggestions are listed likeliest first and can be searched and filtered") {
  const Owner owner;
  Memory of_shop = suggestion("shop", "lint before a push", 0.4, 1);
  of_shop.project = "/work/shop";
  owner.store_turns({told(1, "What does lint do?")});
  store_memories(owner, {{.id = "sure", .text = "Likes lint."},
                         suggestion("older", "tabs are nicer", 0.6, 9),
                         suggestion("best", "mornings are for writing", 0.7, 20),
                         suggestion("newer", "no meetings on Friday", 0.6, 3),
                         of_shop});
  CHECK(ids_found(owner, "--suggested") == Texts{"best", "newer", "older", "shop"});
  CHECK(ids_found(owner, "--suggested --limit 1") == Texts{"best"});
  CHECK(ids_found(owner, "--suggested --since 5d") == Texts{"newer", "shop"});
  CHECK(ids_found(owner, "--suggested --project shop") == Texts{"shop"});
  CHECK(ids_found(owner, "--suggested --as-of 15d") == Texts{"best"});
  CHECK_THAT(owner.grep("--suggested lint"), has("before a push") && !has("Likes") && !has("What does"));
  CHECK(ids_found(owner, "lint") == Texts{"sure"});
  CHECK_THAT(owner.grep("--all lint"), has("workflow (suggested)") && has("Likes lint."));
  CHECK(owner.shell("om-grep --suggested --turns").status == 2);
}

TEST_CASE("keeping or pinning or correcting a suggestion makes it a memory and archiving dismisses it") {
  const Owner owner;
  std::vector<Memory> all;
  for (const std::string id : {"kept", "piped", "pinned", "worded", "filed", "dismissed", "unpinned"})
    all.push_back(suggestion(id, "I like what is " + id));
  store_memories(owner, all);
  owner.edit("keep kept");
  owner.quietly("om-grep --suggested --json piped | om-edit keep -");
  owner.edit("pin pinned");
  owner.edit("set worded Likes words.");
  owner.edit("set filed --category preference");
  owner.edit("archive dismissed");
  owner.edit("unpin unpinned");
  owner.quietly("rm -r .onememory/cortex; om-dream --rebuild");
  CHECK(owner.memory_texts() == Texts{"Likes words.", "“I like what is filed”", "“I like what is kept”",
                                      "“I like what is pinned”", "“I like what is piped”"});
  CHECK(ids_found(owner, "--suggested") == Texts{"unpinned"});
  CHECK(owner.memory("dismissed").status == Status::kArchived);
}

TEST_CASE("an assistant is told which quoted memories are the user's words") {
  const Owner owner;
  Memory of_shop = suggestion("shop", "we lint first");
  of_shop.project = "/work/shop";
  of_shop.text.insert(0, "In shop: ");
  store_memories(owner, {suggestion("mine", "I write at dawn"),
                         of_shop,
                         {.text = "“I write no tests”", .by = Author::kAssistant}});
  owner.edit("keep mine shop");
  for (const char* command :
       {"om-grep --context", "om-grep --context write lint", "om-export --format instructions"}) {
    CHECK_THAT(owner.quietly(command), has("- “I write at dawn” (the user's words)") &&
                                           has("- In shop: “we lint first” (the user's words)") &&
                                           has("tests”") && !has("tests” (the user's"));
  }
}

TEST_CASE("a review shows each suggestion in context and saves each answer") {
  const Owner owner;
  CHECK(owner.edit("review") == "There is nothing to review.\n");
  Memory first = suggestion("first", "lint before a push", 0.9);
  first.project = "/work/shop";
  Memory elsewhere = suggestion("fourth", "bells \x1b[2J ring", 0.6);
  elsewhere.profile = "work";
  owner.store_turns({{.id = "turn-first",
                      .source = "codex",
                      .user = std::string(400, 'x') + " It broke again, so lint before a push, okay?"}});
  store_memories(owner,
                 {suggestion("fifth", "last of all", 0.5), first, suggestion("second", "be brief", 0.8),
                  suggestion("third", "tabs i guess", 0.7), elsewhere});

  const Result review = owner.run({"om-edit", "review"}, "what\nK\ndismiss\nr\n\nr\nPrefers Tabs.\n\nq\nk\n");
  CHECK(review.status == 0);
  CHECK_THAT(review.out, has("Suggestion 1 of 5\n  “lint before a push”\n  workflow · in shop · 20") &&
                             has("codex") &&
                             has("You wrote: …It broke again, so lint before a push, okay?\n") &&
                             has("profile work") && !has("\x1b") && has("Kept 2, dismissed 1, left 2."));
  CHECK_THAT(review.err, has("answer k, d, r, s or q"));
  CHECK(owner.memory_texts() == Texts{"Prefers Tabs.", "“lint before a push”"});
  CHECK(owner.memory("brief").status == Status::kArchived);
  CHECK(ids_found(owner, "--suggested") == Texts{"fifth"});
  CHECK_THAT(owner.run({"om-edit", "review", "--profile", "work"}).out,
             has("1 of 1") && has("bells") && has("Kept 0, dismissed 0, left 1."));
}

TEST_CASE("an answer is saved while the review still waits for the next") {
  const Owner owner;
  store_memories(owner, {suggestion("first", "be brief", 0.8), suggestion("second", "be kind")});
  Process review = owner.start({"om-edit", "review"});
  review.write("k\n");
  while (!contains(review.read_line(), "Suggestion 2")) continue;
  CHECK(owner.memory_texts() == Texts{"“be brief”"});
  CHECK(review.finish().status == 0);
}

TEST_CASE("a suggestion fades in sixty days however often it is listed and can still be kept") {
  Owner owner;
  const Memory by_hand = suggestion("hand", "edited by hand", 0.5, 70);
  store_memories(
      owner, {suggestion("young", "still here", 0.5, 58), suggestion("old", "long ago", 0.5, 62), by_hand});
  owner.environment["ONEMEMORY_FADE_DAYS_SUGGESTED"] = "0";
  CHECK(ids_found(owner, "--suggested long ago") == Texts{"old"});
  owner.environment["ONEMEMORY_FADE_DAYS_SUGGESTED"] = "10";
  CHECK(ids_found(owner, "--suggested") == Texts{});
  owner.environment.erase("ONEMEMORY_FADE_DAYS_SUGGESTED");
  CHECK(ids_found(owner, "--suggested") == Texts{"young"});
  CHECK(ids_found(owner, "--suggested --all") == Texts{"young", "old", "hand"});
  CHECK(owner.memory("long ago").status == Status::kArchived);

  owner.edit("keep old");
  std::string file = read_file(owner.file_of(by_hand));
  owner.write(owner.file_of(by_hand), file.replace(file.find("suggested"), 9, "active"));
  owner.quietly("om-dream");
  CHECK(owner.memory_texts() == Texts{"“edited by hand”", "“long ago”"});
}

TEST_CASE("om-status counts suggestions and does not call them a problem") {
  const Owner owner;
  store_one_of_each(owner);
  CHECK_THAT(owner.run({"om-status"}).out, has("1 archived; 1 suggested") && has("om-edit review"));
  const json::Document report(owner.run({"om-status", "--json"}).out);
  CHECK(report.root()["memories"]["by_status"].dump() ==
        R"({"active":1,"archived":1,"suggested":1,"superseded":0})");
  CHECK_THAT(report.root()["problems"].dump(), !has("suggest"));
  owner.edit("keep fresh");
  CHECK_THAT(owner.run({"om-status"}).out, has("1 archived") && !has("om-edit review"));
}

}  // namespace om::test
