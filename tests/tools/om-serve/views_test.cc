// The lists that the page shows, and forgetting from them.
#include <fmt/core.h>

#include "tests/support/suggestions.h"
#include "tests/tools/om-serve/chats.h"

namespace om::test {

TEST_CASE("a list skips nothing when its first items go between two pages") {
  Served user;
  std::vector<Memory> memories;
  std::vector<Turn> turns;
  // All have one time, so that only the key can keep the order.
  for (const std::string word : {"oak", "elm", "ash", "fir", "yew"}) {
    memories.push_back({.id = word, .text = "Owns " + word + '.', .updated = days_ago(1)});
    memories.back().updated = memories.front().updated;
    memories.push_back(suggestion("s" + word, word + "s"));
    turns.push_back(chat("t" + word, 1, word, "Hello"));
  }
  store_memories(user, memories);
  user.learn(turns);
  user.serve();
  const auto check_paging = [&](const std::string& path, std::string_view list, const auto& remove_first) {
    const Answer all = user.ask("GET /api/" + path);
    const Answer first = user.ask("GET /api/" + path + "?limit=2");
    CAPTURE(path, all.body);
    REQUIRE(all["total"].integer() == 5);
    const Answer step = remove_first(first[list][0]);
    const Answer rest = user.ask(fmt::format("GET /api/{}?after={}", path, first["next"].str()));
    CHECK((rest["total"].integer() == 4 && rest[list].size() == 3 && !rest["next"]));
    CHECK(rest[list][0].dump() == all[list][2].dump());
    undo(user, step);
  };
  const auto archive = [&](json::Value memory) {
    return edit(user, {std::string(memory["id"].str())}, R"("action":"archive")");
  };
  check_paging("memories", "memories", archive);
  check_paging("review", "changes", [&](json::Value change) { return archive(change["memory"]); });
  check_paging("suggestions", "groups",
               [&](json::Value group) { return archive(group["suggestions"][0]["memory"]); });
  check_paging("recent", "conversations", [&](json::Value conversation) {
    return user.ask("POST /api/forget", R"({"conversations":[)" + conversation["last"]["id"].dump() + "]}");
  });
}

TEST_CASE("projects are told apart and clones are one project") {
  Served user;
  std::vector<Turn> turns{chat("t1", 4, "codex", "We use PostgreSQL here.", "/a/work/api"),
                          chat("t2", 3, "claude_code", "We use Redis here.", "/mac/checkout"),
                          chat("t3", 2, "cline", "We use SQLite here.", "/u/hobby/api"),
                          chat("t4", 1, "goose", "Hello", "/u/blog")};
  turns[0].repo = turns[1].repo = "example.org/me/api";
  turns[1].commands = {{.run = "make test"}, {.run = "make deploy", .failed = true}};
  user.learn(turns);
  user.serve();
  const Answer projects = user.ask("GET /api/projects");
  CHECK(projects.each("projects", "name") == Texts{"blog", "hobby/api", "work/api"});
  CHECK(projects["projects"][2]["sources"].dump() == R"(["claude_code","codex"])");
  for (const json::Value project : projects["projects"].items()) {
    const std::string query = "?project=" + std::string(project["path"].str());
    CHECK(user.ask("GET /api/recent" + query)["total"].dump() == project["conversations"].dump());
    CHECK(user.ask("GET /api/memories" + query)["total"].dump() == project["memories"].dump());
  }
  CHECK(user.ask("GET /api/overview")["projects"][0].dump() ==
        R"({"name":"/a/work/api","label":"work/api","count":2})");
  CHECK(user.ask("GET /api/commands?project=/a/work/api").each("commands", "run") == Texts{"make test"});
  CHECK(user.ask("POST /api/memories", R"({"text":"Uses Jest.","project":"hobby/api"})")["project"].str() ==
        "/u/hobby/api");

  Turn reply_only = chat("t6", 0, "gemini", "What should I write?");
  reply_only.assistant = "A blog.";
  user.learn({chat("t5", 0, "chatgpt", "Which font for my blog?"), chat("t7", 0, "grok", "Are weblogs dead?"),
              reply_only});
  const Answer timeline = user.ask("GET /api/recent?project=/u/blog&named=true");
  CHECK((timeline["total"].integer() == 2 && timeline["conversations"][0]["last"]["id"].str() == "t5"));

  edit(user, {id_with(user, "PostgreSQL")}, R"("action":"change","pinned":true)");
  CHECK_THAT(user.ask("GET /api/memories?project=/a/work/api").each("memories", "text").at(0),
             has("PostgreSQL"));
  CHECK_THAT(user.ask("GET /api/memories?project=/a/work/api&order=created").each("memories", "text").at(0),
             has("Redis"));

  user.write(".onememory/config.json", R"({"exclude_projects": ["/u/hobby"]})");
  const Answer active = user.ask("GET /api/memories");
  CHECK(active.each("memories", "status") == Texts{"active", "active"});
  CHECK(user.ask("GET /api/overview")["active"].dump() == active["total"].dump());
}

TEST_CASE("forgetting takes by default what om-edit takes") {
  Served user;
  Turn later = chat("t2", 1, "claude", "Any snack ideas?");
  later.assistant = "Since you are allergic to peanuts, try apples.";
  user.learn({chat("t1", 2, "chatgpt", "I'm allergic to peanuts."), later, chat("t3", 1, "codex", "Hello")});
  user.serve();
  const std::string id = id_with(user, "peanuts");
  const Answer plan = user.ask("POST /api/forget", R"({"dry_run":true,"memories":[")" + id + "\"]}");
  CHECK(plan.each("turns", "id") == Texts{"t1", "t2"});
  CHECK(user.quietly("om-edit forget --dry-run --json " + id + " | jq -r .id") == id + "\nt1\nt2\n");
  CHECK(user.ask("DELETE /api/memories/" + id + "?dry_run=true").body == plan.body);
  CHECK(user.ask("POST /api/forget?profile=work", R"({"turns":[{"source":"codex","id":"t3"}]})").status ==
        404);
  CHECK(user.ask("POST /api/forget?profile=work", R"({"conversations":["t3"]})").status == 404);
  user.ask("DELETE /api/memories/" + id);
  CHECK(user.shell("grep -ri peanut .onememory").status == 1);
  CHECK(user.turn_ids("--limit 0") == Texts{"t3"});
}

TEST_CASE("a missing conversation is told apart from an ambiguous one") {
  Served user;
  user.learn({chat("t1", 3, "codex", "Fix the roof."), chat("t1", 2, "cline", "Plan the party.")});
  user.serve();
  CHECK(user.ask("POST /api/forget", R"({"conversations":["t1"]})").status == 400);
  CHECK(user.ask("POST /api/forget", R"({"conversations":["t2"]})").status == 404);
}

TEST_CASE("only the preview of forgetting shows anything of another profile") {
  Served user;
  Turn at_work = chat("t1", 3, "codex", "Plan the merger.");
  at_work.assistant = "Since you are allergic to shellfish, the merger dinner is vegan.";
  at_work.profile = "work";
  user.learn({at_work, chat("t2", 2, "codex", "we only do squash merges", "/u/shop"),
              chat("t3", 1, "chatgpt", "I am allergic to shellfish.")});
  user.quietly("om-grep --hook",
               R"({"hook_event_name":"SessionStart","session_id":"codex","cwd":"/u/shop"})");
  user.serve();
  for (const std::string path : {"suggestions", "sessions"})
    CHECK_THAT(user.ask("GET /api/" + path).body, has("squash") && !has("merger"));
  const Answer plan = user.ask("POST /api/forget", R"({"memories":[")" + id_with(user, "shellfish") + "\"]}");
  CHECK((plan.each("mentions", "profile") == Texts{"work"} && plan.each("turns", "id") == Texts{"t3"}));
}

TEST_CASE("adding a known fact says so and leaves its category") {
  Served user;
  user.learn({chat("t1", 2, "chatgpt", "I live in Leeds.")});
  user.serve();
  const Answer again = user.ask("POST /api/memories", R"({"text":"Lives in Leeds."})");
  CHECK((again["known"].is_true() && again["category"].str() == "identity"));
  CHECK(!user.ask("POST /api/memories", R"({"text":"Likes tea."})")["known"]);
}

TEST_CASE("matches are marked however far into a turn and a search says what it left out") {
  Served user;
  Turn turn = chat("t1", 2, "codex", "I live in Leeds.");
  for (int line = 0; line < 4000; ++line) turn.assistant += "\nat line é " + std::to_string(line);
  turn.assistant += " the walruses end";
  turn.commands = {{.run = "ls"}, {.run = "feed walrus"}};
  user.learn({turn});
  user.serve();
  const Answer shown = user.ask("GET /api/turns?turn=t1&q=walrus");
  const json::Value matches = shown["turns"][0]["matches"];
  REQUIRE(matches["assistant"].size() == 3);
  CHECK(fmt::format("{}walruses end", matches["assistant"][0].str()) == shown["turns"][0]["assistant"].str());
  CHECK((!matches["user"] && matches["commands"].dump() == R"([["ls"],["feed ","walrus",""]])"));

  edit(user, {id_with(user, "Leeds")}, R"("action":"archive")");
  CHECK(user.ask("GET /api/search?q=leeds&preview=true")["archived"].integer() == 1);
}

}  // namespace om::test
