#include "common/base/os/lock.h"
#include "tests/support/suggestions.h"
#include "tests/tools/om-serve/chats.h"

namespace om::test {
namespace {

std::vector<Turn> some_chats() {
  return {chat("t1", 20, "chatgpt", "I live in Leeds."), chat("t2", 10, "chatgpt", "Why is the sky blue?"),
          chat("t3", 5, "codex", "We use PostgreSQL with Redis here.", "/work/shop"),
          chat("t4", 2, "chatgpt", "I moved to Lisbon.")};
}

}  // namespace

TEST_CASE("suggestions are listed only for the user until they are kept") {
  Served user;
  store_memories(user, {{.id = "sure", .text = "Deploys with Ansible."},
                        suggestion("newer", "deploys go to Zanzibar", 0.5, 1),
                        suggestion("likelier", "deploys need a review", 0.7, 9),
                        suggestion("faded", "deploys wait for Zanzibar", 0.9, 90)});
  user.serve();
  CHECK(user.ask("GET /api/memories?status=suggested").each("memories", "id") == Texts{"likelier", "newer"});
  CHECK(user.ask("GET /api/memories?status=archived").each("memories", "id") == Texts{"faded"});
  const Answer counts = user.ask("GET /api/overview");
  CHECK((counts["active"].integer() == 1 && counts["suggested"].integer() == 2 &&
         counts["archived"].integer() == 1));
  for (const std::string path :
       {"context", "context?q=deploys", "search?q=deploys&all=true", "memories", "review"})
    CHECK_THAT(user.ask("GET /api/" + path).body, has("Ansible") && !has("Zanzibar"));

  CHECK(user.ask("POST /api/memories/faded/keep")["status"].str() == "active");
  CHECK(user.ask("PATCH /api/memories/likelier", R"({"pinned":true})")["status"].str() == "active");
  CHECK_THAT(user.ask("GET /api/context").body, has("wait for Zanzibar") && !has("go to Zanzibar"));
  // Suggestions that were just kept do not appear in the review list.
  CHECK(user.ask("GET /api/review")["total"].integer() == 1);
}

TEST_CASE("memories can be listed and searched and traced to their chat") {
  Served user;
  user.environment["TZ"] = "UTC";
  user.learn(some_chats());
  user.serve();

  const Answer first = user.ask("GET /api/memories?limit=1");
  CHECK(first.each("memories", "text") == Texts{"Lives in Lisbon."});
  CHECK((first["total"].integer() == 2 && first["next_offset"].integer() == 1));
  const Answer rest = user.ask("GET /api/memories?offset=1");
  CHECK((rest.each("memories", "project") == Texts{"/work/shop"} && !rest["next_offset"]));
  CHECK(user.ask("GET /api/memories?project=shop").body == user.ask("GET /api/memories?entity=redis").body);
  CHECK(user.ask("GET /api/memories?status=superseded").each("memories", "text") == Texts{"Lives in Leeds."});
  CHECK(user.ask("GET /api/memories?since=3d&category=identity&category=gotcha")["total"].integer() == 1);

  CHECK(user.ask("GET /api/search?q=lisbon").each("results", "kind") == Texts{"memory", "turn"});
  CHECK(user.ask("GET /api/search?q=lisbon&offset=1").each("results", "id") == Texts{"t4"});
  CHECK(user.ask("GET /api/search?q=blue+sky&kind=turn&preview=true")["results"][0]["snippets"]["user"]
            .dump() == R"(["Why is the ","sky"," ","blue","?"])");
  CHECK_THAT(user.ask("GET /api/context?project=/work/shop").body,
             has("<onememory") && has("Redis") && has("Lisbon"));
  CHECK(user.ask("GET /api/recent").each("conversations", "turns") == Texts{"3", "1"});
  CHECK(user.ask("GET /api/turns?turn=t4&limit=2").each("turns", "id") == Texts{"t2", "t4"});

  const std::string id = first.each("memories", "id").at(0);
  const Answer history = user.ask("GET /api/memories/" + id.substr(0, 8) + "/history");
  CHECK(history.each("earlier", "text") == Texts{"Lives in Leeds."});
  CHECK(
      user.ask("GET /api/memories/" + history.each("earlier", "id").at(0) + "/history").each("later", "id") ==
      Texts{id});

  const Answer overview = user.ask("GET /api/overview");
  CHECK((overview["active"].integer() == 2 && overview["superseded"].integer() == 1));
  CHECK(overview["sources"].dump() == R"([{"name":"chatgpt","count":3},{"name":"codex","count":1}])");
  const Answer activity = user.ask("GET /api/activity?days=7");
  CHECK(activity["days"][6].str() == format_date(now()));
  CHECK(activity.each("sources", "turns") == Texts{"[0,0,0,0,1,0,0]", "[0,1,0,0,0,0,0]"});
  const Answer map = user.ask("GET /api/entities?project=shop");
  CHECK((std::ranges::count(map.each("entities", "name"), "Redis") == 1 && map["links"].size() > 0));
  CHECK(user.ask("GET /api/status")["turns"]["total"].integer() == 4);

  // Another profile sees none of it.
  CHECK(user.ask("GET /api/memories?profile=work")["total"].integer() == 0);
  CHECK(user.ask("GET /api/review?profile=work")["total"].integer() == 0);
  CHECK(user.ask("GET /api/turns?turn=t4&profile=work").status == 404);
  CHECK(user.ask("DELETE /api/memories/" + id + "?profile=work").status == 404);
  CHECK(user.stop().status == 0);
}

TEST_CASE("a faded memory counts as archived until it is restored") {
  Served user;
  user.quietly("om-score --quiet", R"(
{"kind":"memory","id":"old","text":"Is learning Elm.","category":"learning","updated":"2015-01-01"}
{"kind":"memory","id":"kept","text":"Is learning Go.","category":"learning","updated":"2015-01-01","pinned":true})");
  user.serve();
  CHECK(user.ask("GET /api/memories").each("memories", "id") == Texts{"kept"});
  CHECK(user.ask("GET /api/memories?status=archived").each("memories", "id") == Texts{"old"});
  CHECK(user.ask("POST /api/memories/old/restore")["status"].str() == "active");
  CHECK(user.ask("GET /api/overview")["active"].integer() == 2);
}

TEST_CASE("a memory can be added and changed and archived") {
  Served user;
  user.serve();
  const Answer added =
      user.ask("POST /api/memories",
               R"({"text":"Logs in at https://me:s3cr3tPassw0rd@db.example.","category":"workflow"})");
  const std::string path = "/api/memories/" + std::string(added["id"].str());
  CHECK((added.status == 201 && added["by"].str() == "user" && contains(added.head, "Location: " + path)));
  CHECK(user.shell("grep -r s3cr3t .onememory").status == 1);

  user.ask("PATCH " + path, R"({"text":"Likes <b>tea</b>.","pinned":true,"project":"/work/shop"})");
  const std::vector<Memory> stored = user.memories();
  REQUIRE(stored.size() == 1);
  CHECK((stored[0].text == "Likes <b>tea</b>." && stored[0].pinned && stored[0].project == "/work/shop"));
  CHECK_THAT(user.ask("GET " + path + "/history")["journal"].dump(), has("Logs in") && has("\"edit\""));
  CHECK(user.ask("GET /api/review")["total"].integer() == 0);

  CHECK(user.ask("POST " + path + "/archive")["status"].str() == "archived");
  CHECK(user.memories().empty());
  CHECK(user.ask("GET /api/search?q=tea&all=true")["results"].size() == 1);
  CHECK(user.ask("POST /api/memories", R"({"text":"Uses Jest.","project":"Shop"})")["project"].str() ==
        "/work/shop");
  CHECK(user.stop().status == 0);
}

TEST_CASE("forgetting does not claim success while an export may hold the words") {
  Served user;
  user.learn(some_chats());
  user.quietly("om-export -q --into AGENTS.md; mv AGENTS.md aside; mkdir AGENTS.md");
  user.serve();
  const std::string path = "/api/memories/" + user.ask("GET /api/memories").each("memories", "id").at(0);
  const Answer answer = user.ask("DELETE " + path);
  CHECK(answer.status == 500);
  CHECK_THAT(answer.body, has("may still hold"));

  const std::string before = user.quietly("rmdir AGENTS.md; mv aside AGENTS.md; cat AGENTS.md");
  CHECK(user.ask("DELETE " + path).status == 404);
  CHECK(user.quietly("cat AGENTS.md").size() < before.size());
}

TEST_CASE("forgetting can preview what it deletes and then deletes it") {
  Served user;
  std::vector<Turn> chats = some_chats();
  chats.push_back(chat("t5", 1, "codex", "Do people who live in Lisbon need a car?"));
  user.learn(chats);
  user.serve();
  const std::string path = "/api/memories/" + user.ask("GET /api/memories").each("memories", "id").at(0);
  const Answer plan = user.ask("DELETE " + path + "?dry_run=true");
  CHECK((plan["forgotten"].is_false() && std::ranges::count(plan.each("turns", "id"), "t4") == 1));
  CHECK(plan.each("mentions", "id") == Texts{"t5"});
  CHECK(user.ask("GET " + path).status == 200);

  CHECK(user.ask("DELETE " + path + "?mentions=all")["forgotten"].is_true());
  CHECK(user.ask("GET " + path).status == 404);
  CHECK(user.ask("POST /api/turns", to_json(chats[3]))["turns"].dump() == "[]");
  CHECK(user.ask("GET /api/search?q=lisbon&all=true")["results"].size() == 0);
  CHECK(user.shell("grep -ri lisbon .onememory").status == 1);
}

TEST_CASE("posted turns are stored once and reach the context") {
  Served user;
  user.write(".onememory/config.json", R"({"mcp": {"wait": 50}, "profiles": {"work": ["/work"]}})");
  user.serve();
  const std::string turn = R"({"id":"a","user":"My name is Noor."})";
  CHECK(user.ask("POST /api/turns", turn).each("turns", "source") == Texts{"rest"});
  CHECK(user.ask("POST /api/turns", "[" + turn + "]").status == 201);
  const Answer lines =
      user.ask("POST /api/turns", "{\"id\":\"b\",\"user\":\"Hi\"}\r\n\n{\"id\":\"b\",\"user\":\"Ho\"}",
               "Content-Type: application/x-ndjson\r\n");
  CHECK(lines["conflicts"].dump() == R"(["b"])");
  CHECK(user.turn_ids("--limit 0").size() == 2);
  CHECK(user.ask("POST /api/turns", R"({"user":"Hi","project":"/work/shop"})").each("turns", "profile") ==
        Texts{"work"});
  CHECK_THAT(user.ask("GET /api/context").body, has("Noor") && has("Who the user is"));
}

TEST_CASE("the review list holds what dreams changed until it is kept") {
  Served user;
  user.learn(some_chats());
  user.serve();
  const Answer waiting = user.ask("GET /api/review");
  REQUIRE(waiting["total"].integer() == 2);
  const json::Value moved = waiting["changes"][0];
  CHECK(moved["replaces"][0]["text"].str() == "Lives in Leeds.");
  CHECK(user.ask("POST /api/review", "{\"memories\":[" + moved["memory"]["id"].dump() + "]}")["kept"]
            .integer() == 1);

  std::filesystem::remove_all(user.store() / "cortex");
  user.learn({chat("t5", 1, "codex", "I live in Lisbon.")});
  CHECK(user.ask("GET /api/review")["total"].integer() == 1);
  user.ask("POST /api/review", R"({"until":")" + format_time(now()) + "\"}");
  user.learn({chat("t6", 0, "codex", "I prefer tabs over spaces.")});
  const Answer later = user.ask("GET /api/review");
  CHECK((later["total"].integer() == 1 && contains(later.body, "tabs")));
}

TEST_CASE("a bad request gets a reason and changes nothing") {
  Served user;
  user.quietly("om-score --quiet", R"({"kind":"memory","id":"ab1","text":"Likes tea.","project":"/p/shop"}
                                      {"kind":"memory","id":"ab2","text":"Likes jazz.","project":"/q/shop"})");
  user.serve();
  user.ask("GET /api/memories");
  const auto before = user.files();
  struct Bad {
    std::string line, body;
    int status;
    std::string named, headers;
  };
  Texts wrong;
  for (const Bad& bad : std::vector<Bad>{
           {"GET /api/nothing", "", 404, "/api/nothing"},
           {"GET /api/memories/zz", "", 404, "may have been forgotten"},
           {"DELETE /api/memories/", "", 404, "nothing at"},
           {"DELETE /api/memories/ab", "", 400, "more of the id"},
           {"DELETE /api/memories/ab1?dryrun=true", "", 400, "dryrun"},
           {"DELETE /api/memories/ab1?dry_run", "", 400, "true or false"},
           {"DELETE /api/memories/ab1", R"({"dry_run":true})", 400, "no body"},
           {"PUT /api/memories", "", 405, "GET, POST"},
           {"GET /api/search", "", 400, "must be given"},
           {"GET /api/search?q=a&q=b", "", 400, "only once"},
           {"GET /api/search?q=a&limit=0", "", 400, "from 1 to 1000"},
           {"GET /api/search?q=a&offset=99999999999999999999", "", 400, "offset"},
           {"GET /api/search?q=a&since=soon", "", 400, "since"},
           {"GET /api/memories?category=gossip", "", 400, "identity, preference"},
           {"POST /api/memories", "text=tea", 415, "application/json", "Content-Type: text/plain\r\n"},
           {"POST /api/memories", "{\"text\":", 400, "line 1"},
           {"POST /api/memories", std::string(100'000, '['), 400, "512"},
           {"POST /api/memories", "[]", 400, "an object"},
           {"POST /api/memories", "{}", 400, "text"},
           {"POST /api/memories", R"({"text":" "})", 400, "the text is empty"},
           {"POST /api/memories", R"({"text":5})", 400, "a string"},
           {"POST /api/memories", R"({"text":")" + std::string(2001, 'a') + "\"}", 400, "2000"},
           {"POST /api/memories", R"({"text":"a","project":"nowhere"})", 400, "absolute path"},
           {"PATCH /api/memories/ab1", R"({"text":"Likes ale.","pinned":"yes"})", 400, "pinned"},
           {"POST /api/memories", R"({"text":"a","project":"shop"})", 400, "/p/shop, /q/shop"},
           {"POST /api/memories", R"({"text":"a","project":"/a\u0000b"})", 400, "control character"},
           {"PATCH /api/memories/ab1", R"({"txt":"a"})", 400, "txt"},
           {"PATCH /api/memories/ab1", "{}", 400, "any of"},
           {"POST /api/turns", R"([{"user":"Fine."},{"user":7}])", 400, "item 2"},
           {"POST /api/turns", R"({"kind":"memory","text":"a"})", 400, "/api/memories"},
           {"POST /api/turns", "[]", 400, "no turn"},
           {"POST /api/review", R"({"until":"soon"})", 400, "RFC 3339"},
           {"POST /api/review", R"({"memories":[1]})", 400, "a string"},
           {"GET /api/memories?after=7", "", 400, "earlier answer"},
           {"POST /api/edits", R"({"memories":[],"action":"keep"})", 400, "at least one"},
           {"POST /api/edits", R"({"memories":["ab1","zz"],"action":"archive"})", 404, "not here"},
           {"POST /api/edits", R"({"memories":["ab1"],"action":"change"})", 400, "needs one"},
           {"POST /api/edits", R"({"memories":["ab1"],"action":"keep","text":"a"})", 400, "go with"},
           {"POST /api/undo", R"({"edits":[{"memory":"ab1","time":"soon"}],"reviewed":[]})", 400,
            "earlier answer"},
           {"POST /api/forget", "{}", 400, "nothing to forget"},
           {"POST /api/forget", R"({"memories":["ab1"],"dryrun":true})", 400, "dryrun"},
           {"POST /api/forget", R"({"memories":["ab1"],"conversations":["zz"]})", 404, "conversation"},
           {"POST /api/forget", R"({"turns":[{"source":"a","id":"zz"}]})", 404, "turn"},
           {"GET /mcp", "", 405, "POST"},
           {"POST /mcp", "{", 400, "-32700"}}) {
    const Answer answer = user.ask(bad.line, bad.body, bad.headers);
    if (answer.status != bad.status || !contains(answer.body, bad.named) || !answer["error"])
      wrong.push_back(bad.line + ": " + std::to_string(answer.status) + " " + answer.body);
  }
  CAPTURE(wrong);
  CHECK(wrong.empty());
  CHECK(user.files() == before);
}

TEST_CASE("reading goes on while a write waits for the store") {
  Served user;
  user.serve();
  std::optional<Lock> busy = Lock::acquire(user.store() / "local/locks/write");
  File writing = user.connect();
  writing.write("POST /api/turns?token=" + user.token +
                " HTTP/1.0\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 13\r\n\r\n"
                R"({"user":"Hi"})");
  CHECK(user.ask("GET /api/search?q=")["results"].dump() == "[]");
  busy.reset();
  CHECK(Served::read_answer(writing).status == 201);
  CHECK(user.ask("GET /api/search?q=")["results"].size() == 1);
}

TEST_CASE("MCP is served in both protocol revisions with the tools of om-mcp") {
  Served user;
  user.serve();
  const std::string list = R"({"jsonrpc":"2.0","id":1,"method":"tools/list"})";
  CHECK(user.ask("POST /mcp", list).body + '\n' == user.quietly("om-mcp", list));
  const Answer noted = user.ask("POST /mcp", R"({"jsonrpc":"2.0","method":"notifications/initialized"})");
  CHECK((noted.status == 202 && noted.body.empty()));

  const std::string call = R"({"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"remember",
      "arguments":{"content":"Likes tea."},"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",
      "io.modelcontextprotocol/clientCapabilities":{}}}})";
  const std::string mirrored = "MCP-Protocol-Version: 2026-07-28\r\nMcp-Method: tools/call\r\nMcp-Name: ";
  const Answer unequal = user.ask("POST /mcp", call, mirrored + "other\r\n");
  CHECK((unequal.status == 400 && unequal["error"]["code"].integer() == -32020 && user.memories().empty()));
  CHECK(user.ask("POST /mcp", call, mirrored + "=?base64?cmVtZW1iZXI=?=\r\n")["result"]["resultType"].str() ==
        "complete");
  CHECK(user.ask("GET /api/review")["changes"][0]["memory"]["text"].str() == "Likes tea.");
}

TEST_CASE("MCP over HTTP is limited to its profile but REST calls can name any") {
  Served user;
  user.quietly("om-edit add --profile work 'Leads the Falcon merger.'");
  user.serve();
  const std::string call = R"({"jsonrpc":"2.0","id":1,"method":"tools/call",
      "params":{"name":"list_memories","arguments":{"user_id":"work"}}})";
  CHECK_THAT(user.ask("POST /mcp", call).body, has("does not serve") && !has("Falcon"));
  CHECK_THAT(user.ask("GET /api/memories?profile=work").body, has("Falcon"));
}

}  // namespace om::test
