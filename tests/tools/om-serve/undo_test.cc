// Settling suggestions and changes, and taking that back.
#include "tests/tools/om-serve/chats.h"

namespace om::test {
namespace {

constexpr const char* kAboutDeploys = "we deploy everything through the staging cluster";

// Two memories, of which one has replaced a third, and a suggestion.
void learn_and_serve(Served& user) {
  user.learn({chat("t1", 20, "chatgpt", "I live in Leeds."), chat("t2", 9, "chatgpt", "I moved to Lisbon."),
              chat("t3", 8, "claude", "My name is Ada."),
              chat("t4", 5, "codex", kAboutDeploys, "/work/shop")});
  user.serve();
  REQUIRE(user.ask("GET /api/suggestions")["suggested"].integer() == 1);
}

std::string all_views(const Served& user) {
  std::string views;
  for (const std::string path :
       {"memories?status=all", "suggestions", "review", "overview", "context?project=/work/shop"})
    views += user.ask("GET /api/" + path).body;
  return views;
}

// Copies the record files, as a sync tool would, and lets the other device dream.
void sync_to(const Served& from, const Served& to) {
  from.quietly("mkdir -p .onememory/journal");
  to.quietly("mkdir -p .onememory && cp -R " + (from.store() / "journal").string() + ' ' +
             (from.store() / "hippocampus").string() + " .onememory && om-dream");
}

}  // namespace

TEST_CASE("every step is undone to the byte on this device and another and after a rebuild") {
  Served user, other;
  learn_and_serve(user);
  sync_to(user, other);
  other.serve();
  const std::string before = all_views(user);
  const std::string all = "GET /api/memories?status=all";
  const std::string memories = user.ask(all).body;

  for (const std::string part : {"deploy", "Lisbon"}) {
    for (const std::string fields : {R"("action":"keep")", R"("action":"dismiss")", R"("action":"archive")",
                                     R"("action":"change","pinned":true)",
                                     R"("action":"change","text":"Ships on Fridays.","category":"gotcha")",
                                     R"("action":"change","project":"/work/blog")"}) {
      CAPTURE(part, fields);
      const Answer step = edit(user, {id_with(user, part)}, fields);
      CHECK(all_views(user) != before);
      sync_to(user, other);
      CHECK(other.ask(all).body == user.ask(all).body);
      CHECK(undo(user, step).status == 200);
      CHECK(all_views(user) == before);
      sync_to(user, other);
      CHECK(other.ask(all).body == memories);
    }
  }
  user.quietly("rm -r .onememory/cortex .onememory/local/index && om-dream");
  CHECK(user.ask(all).body == memories);
}

TEST_CASE("steps are undone from the latest back and only once") {
  Served user;
  learn_and_serve(user);
  const std::string before = all_views(user);
  const Texts id{id_with(user, "deploy")};
  const Answer dismissed = edit(user, id, R"("action":"dismiss")");
  CHECK(!edit(user, id, R"("action":"dismiss")")["undo"]);
  const Answer restored = edit(user, id, R"("action":"restore")");
  const Answer moved = edit(user, id, R"("action":"change","project":"")");
  CHECK_THAT(moved.each("memories", "text").at(0), !has("In shop"));

  CHECK(undo(user, dismissed).status == 409);
  for (const Answer* step : {&moved, &restored, &dismissed, &moved}) CHECK(undo(user, *step).status == 200);
  CHECK(all_views(user) == before);
  CHECK(edit(user, id, R"("action":"keep")").each("memories", "status") == Texts{"active"});
}

TEST_CASE("dismissing a wrong change brings back the fact that it replaced") {
  Served user;
  learn_and_serve(user);
  const Answer step = edit(user, {id_with(user, "Lisbon")}, R"("action":"dismiss")");
  CHECK(step.each("memories", "status") == Texts{"archived", "active"});
  CHECK_THAT(user.ask("GET /api/context").body, has("Lives in Leeds") && !has("Lisbon"));
  CHECK_THAT(user.ask("GET /api/review").body, !has("Leeds"));
  undo(user, step);
  CHECK_THAT(user.quietly("om-edit dismiss " + id_with(user, "Lisbon")), has("Leeds"));
  CHECK_THAT(user.ask("GET /api/memories").body, has("Lives in Leeds"));
}

TEST_CASE("a dismissed suggestion is not made in another project until that is undone") {
  Served user, other;
  learn_and_serve(user);
  const std::string id = id_with(user, "deploy");
  user.learn({chat("t5", 4, "codex", kAboutDeploys, "/work/waiting")});
  const Answer step = edit(user, {id}, R"("action":"dismiss")");
  user.learn({chat("t6", 3, "codex", kAboutDeploys, "/work/blog"),
              chat("t7", 3, "codex", kAboutDeploys, "/work/stated"),
              chat("t8", 1, "cline", kAboutDeploys, "/work/stated")});
  const auto check = [&](const Served& device, std::size_t waiting) {
    const Texts suggested = device.memory_texts("--suggested");
    CHECK(suggested.size() == waiting);
    CHECK(std::ranges::count(suggested, std::string("In waiting: “") + kAboutDeploys + "”") == 1);
    CHECK_THAT(device.grep("--memories deploy"), has("In stated: "));
  };
  const auto check_everywhere = [&](std::size_t waiting) {
    check(user, waiting);
    sync_to(user, other);
    check(other, waiting);
    user.quietly("rm -r .onememory/cortex .onememory/local/index && om-dream");
    check(user, waiting);
  };
  check_everywhere(1);
  REQUIRE(undo(user, step).status == 200);
  check_everywhere(3);
}

TEST_CASE("archiving a kept memory hides no suggestion in another project") {
  Served user;
  learn_and_serve(user);
  const std::string id = id_with(user, "deploy");
  user.quietly("om-edit keep " + id + " && om-edit archive " + id);
  user.learn({chat("t5", 3, "codex", kAboutDeploys, "/work/blog")});
  CHECK(user.memories("--suggested").size() == 1);
}

TEST_CASE("a dismissed suggestion never returns") {
  Served user, other;
  learn_and_serve(user);
  // The other device hears it twice before it learns of the dismissal.
  other.learn({chat("o1", 4, "opencode", kAboutDeploys, "/work/shop"),
               chat("o2", 2, "cline", kAboutDeploys, "/work/shop")});
  REQUIRE(other.memories().size() == 1);
  edit(user, {id_with(user, "deploy")}, R"("action":"dismiss")");

  user.learn({chat("t5", 3, "cursor", kAboutDeploys, "/work/shop"),
              chat("t6", 0, "goose", "we only deploy through the staging cluster", "/work/shop")});
  sync_to(user, other);
  other.serve();
  for (const std::string command :
       {"om-dream", "rm -r .onememory/cortex .onememory/local/index && om-dream"}) {
    for (const Served* device : {&user, &other}) {
      device->quietly(command);
      for (const std::string path : {"suggestions", "memories", "review"})
        CHECK_THAT(device->ask("GET /api/" + path).body, has("total") && !has("deploy"));
    }
  }
}

TEST_CASE("forgetting a turn removes what undone edits left in the journal") {
  Served user;
  learn_and_serve(user);
  const Answer step =
      edit(user, {id_with(user, "deploy")}, R"("action":"change","text":"Deploys on merge.")");
  undo(user, step);
  user.ask("POST /api/forget", R"({"turns":[{"source":"codex","id":"t4"}]})");
  CHECK(user.shell("grep -ri deploy .onememory").status == 1);
  CHECK(undo(user, step)["memories"].dump() == "[]");
}

TEST_CASE("an undone wording counts as a mention of what is forgotten") {
  Served user;
  learn_and_serve(user);
  undo(user, edit(user, {id_with(user, "Ada")}, R"("action":"change","text":"Is Ada and has diabetes.")"));
  const Answer added = user.ask("POST /api/memories", R"({"text":"Has diabetes."})");
  const Answer plan =
      user.ask("POST /api/forget", R"({"mentions":"all","memories":[)" + added["id"].dump() + "]}");
  CHECK(plan["mentions"].size() == 1);
  CHECK(user.shell("grep -ri diabet .onememory").status == 1);
}

TEST_CASE("like suggestions are grouped and can be merged in one step") {
  Served user;
  user.learn({chat("t1", 5, "codex", std::string("The release is late. ") + kAboutDeploys + ". Is that wise?",
                   "/work/api"),
              chat("t2", 4, "cline", kAboutDeploys, "/hobby/api"),
              chat("t3", 3, "goose", "we only do squash merges", "/work/api")});
  user.serve();
  const Answer listed = user.ask("GET /api/suggestions");
  CAPTURE(listed.body);
  REQUIRE((listed["total"].integer() == 2 && listed["suggested"].integer() == 3));
  const json::Value like =
      listed["groups"][listed["groups"][0]["suggestions"].size() == 2 ? 0 : 1]["suggestions"];
  CHECK(like[0]["project"]["name"].str() == "hobby/api");
  const json::Value said = like[1]["said"];
  CHECK((said["before"].str() == "The release is late. " && said["turn"].str() == "t1"));
  CHECK_THAT(std::string(said["quote"].str()), has(kAboutDeploys));
  CHECK_THAT(std::string(said["after"].str()), has("Is that wise?"));

  const Texts ids{std::string(like[0]["memory"]["id"].str()), std::string(like[1]["memory"]["id"].str())};
  // A new text alone must not take the rule away from one of the projects.
  for (const auto& [fields, second] : {std::pair<std::string, std::string>{R"("project":"")", "archived"},
                                       {R"("project":"","text":"Deploys on merge.")", "archived"},
                                       {R"("text":"Deploys on merge.")", "active"}}) {
    const Answer step = edit(user, ids, R"("action":"change",)" + fields);
    CHECK(step.each("memories", "status") == Texts{"active", second});
    undo(user, step);
    CHECK(user.ask("GET /api/suggestions").body == listed.body);
  }
}

TEST_CASE("a standing rule is suggested before a newer wish for the task at hand") {
  Served user;
  user.learn({chat("t1", 5, "codex", kAboutDeploys, "/work/shop"),
              chat("t2", 1, "cline", "I want to use a darker green for the button", "/work/shop")});
  user.serve();
  const Answer listed = user.ask("GET /api/suggestions");
  REQUIRE(listed["total"].integer() == 2);
  CHECK_THAT(listed["groups"][0].dump(), has("deploy"));
}

TEST_CASE("the history has every change and a contradiction is no support") {
  Served user;
  learn_and_serve(user);
  const std::string id = id_with(user, "Ada");
  const Answer corrected =
      edit(user, {id}, R"("action":"change","text":"Their name is Ida.","category":"knowledge")");
  undo(user, edit(user, {id}, R"("action":"archive")"));
  Turn again = chat("t5", 0, "gemini", "My name is Ada.");
  again.time = now();
  user.learn({again});

  const Answer history = user.ask("GET /api/memories/" + id + "/history");
  CHECK(history.each("events", "text") == Texts{"Their name is Ada.", "Their name is Ida."});
  CHECK(history.each("events", "category") == Texts{"identity", "knowledge"});
  CHECK(history.each("events", "by") == Texts{"rules", "user"});
  const json::Value memory = history["memory"];
  CHECK((memory["evidence"][0]["differs"].is_true() && memory["evidence"][1]["differs"].is_true()));
  for (const std::string_view field : {"confidence", "updated"})
    CHECK(memory[field].dump() == corrected["memories"][0][field].dump());

  const Answer reworded =
      edit(user, {id_with(user, "Lisbon")}, R"("action":"change","text":"Lives in Lisbon, Portugal.")");
  CHECK_THAT(reworded.body, has("I moved to Lisbon") && !has("differs"));
}

}  // namespace om::test
