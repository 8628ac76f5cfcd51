// What assistants are told, compared with what the hook really gives.
#include <fmt/core.h>

#include "tests/support/suggestions.h"
#include "tests/tools/om-serve/chats.h"

namespace om::test {
namespace {

std::string given_by_hook(const User& user, const std::string& session, const std::string& folder,
                          const std::string& prompt = "") {
  json::Writer event;
  event.begin_object().field("hook_event_name", prompt.empty() ? "SessionStart" : "UserPromptSubmit");
  event.field("session_id", session)
      .field("cwd", folder)
      .field("source", "startup")
      .optional_field("prompt", prompt);
  const json::Document reply(user.quietly("om-grep --hook", event.end_object().take()));
  return std::string(reply.root()["hookSpecificOutput"]["additionalContext"].str());
}

void learn_some_work(Served& user) {
  Turn request = chat("t3", 1, "codex", "Add pagination to the orders endpoint, please.", "/work/shop");
  request.commands = {{.run = "make test"}};
  Turn last = chat("t4", 0, "codex", "yes", "/work/shop");
  last.todos = Todos{{.text = "Write the cursor tests"}};
  user.learn({chat("t1", 9, "chatgpt", "I'm allergic to peanuts."),
              chat("t2", 8, "cline", "We use PostgreSQL here.", "/work/shop"), request, last});
}

}  // namespace

TEST_CASE("the briefing is what the hook gives byte for byte") {
  Served user;
  learn_some_work(user);
  std::vector<Memory> many{
      {.id = "tag", .text = "Closes </div> and <onememory> by hand.", .category = Category::kIdentity},
      {.id = "job", .text = "Leads the merger.", .profile = "job"}};
  for (int n = 0; n < 200; ++n)
    many.push_back({.id = fmt::format("m{}", n),
                    .text = fmt::format("Знает наизусть длинное правило номер {} из большой книги.", n)});
  store_memories(user, many);
  user.serve();
  int session = 0;
  for (const std::string config : {R"({"exclude_projects": ["/secret"], "profiles": {"job": ["/job"]}})",
                                   R"({"context_budget": 90000})"}) {
    user.write(".onememory/config.json", config);
    for (const std::string folder : {"/work/shop", "/work/shop/src", "/job/x", "/secret", ""}) {
      CAPTURE(config, folder);
      const Answer shown = user.ask("GET /api/briefing?project=" + folder);
      CHECK(shown["text"].str() ==
            given_by_hook(user, std::to_string(++session),
                          folder.empty() ? user.store().parent_path().string() : folder));
      CHECK(join(shown.each("lines", "text"), "\n") == shown["text"].str());
      CHECK(shown["text"].str().empty() == shown["excluded"].is_true());
    }
  }
}

TEST_CASE("each line of the briefing has its source and goes when that is removed") {
  Served user;
  learn_some_work(user);
  user.serve();
  const Answer shown = user.ask("GET /api/briefing?project=/work/shop");
  const auto source_of = [&](std::string_view part) {
    for (const json::Value line : shown["lines"].items()) {
      if (contains(line["text"].str(), part))
        return fmt::format("{} {}", line["kind"].str(),
                           line["memory"]["text"].str(line["turns"][0]["id"].str()));
    }
    return shown.body;
  };
  CHECK(source_of("peanuts") == "memory Is allergic to peanuts.");
  CHECK(source_of("Add pagination") == "work t3");
  CHECK(source_of("cursor tests") == "work t4");
  CHECK(source_of("make test") == "commands t3");
  CHECK(source_of("Who the user is") == "heading ");

  edit(user, {id_with(user, "peanuts")}, R"("action":"archive")");
  user.ask("POST /api/forget", R"({"turns":[{"source":"codex","id":"t3"}]})");
  CHECK_THAT(given_by_hook(user, "new", "/work/shop"),
             has("PostgreSQL") && !has("peanuts") && !has("pagination") && !has("make test"));
}

TEST_CASE("sessions show what they were given and keep no text") {
  Served user;
  learn_some_work(user);
  user.serve();
  given_by_hook(user, "one", "/work/shop");
  given_by_hook(user, "one", "/work/shop", "continue");
  user.quietly(
      "om-mcp",
      R"({"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"search_memory","arguments":{"query":"peanuts"}}})");
  user.learn({chat("t5", 0, "one", "continue", "/work/shop")});
  edit(user, {id_with(user, "PostgreSQL")}, R"("action":"change","text":"Uses MariaDB.")");

  const Answer listed = user.ask("GET /api/sessions");
  REQUIRE(listed.each("sessions", "agent") == Texts{"mcp", "claude_code"});
  CHECK_THAT(listed["sessions"][0].dump(), has("allergic") && !has("MariaDB"));
  const json::Value hooked = listed["sessions"][1];
  CHECK((hooked["project"]["name"].str() == "shop" && hooked["first"]["id"].str() == "t5"));
  CHECK_THAT(hooked["given"][0].dump(),
             has("allergic") && has(R"("was":"In shop: )") && has("Add pagination"));
  CHECK_THAT(hooked["given"][1].dump(),
             has(R"("occasion":"prompt")") && has("Add pagination") && !has("allergic"));
  CHECK(user.ask("GET /api/sessions?project=/work/shop")["total"].integer() == 1);
  CHECK(user.ask("GET /api/sessions?profile=job")["total"].integer() == 0);

  user.ask("DELETE /api/memories/" + id_with(user, "peanuts"));
  CHECK(user.ask("GET /api/sessions")["sessions"][1]["given"][0]["forgotten"].integer() == 1);
  CHECK(user.shell("grep -ri peanut .onememory || grep shop .onememory/local/given.ndjson").status == 1);
}

TEST_CASE("the record of what was given is bounded") {
  Served user;
  learn_some_work(user);
  user.serve();
  for (const std::string session : {"one", "two", "three"}) {
    given_by_hook(user, session, "/work/shop");
    user.quietly("yes damaged | head -n 40000 >>.onememory/local/given.ndjson");
  }
  CHECK(user.ask("GET /api/sessions")["total"].integer() == 2);
}

}  // namespace om::test
