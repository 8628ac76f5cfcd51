#include <fmt/core.h>

#include "common/mcp/dispatcher.h"
#include "tests/support/assistant.h"
#include "tests/support/user.h"

namespace om::test {
namespace {

// On a busy machine a dream may take longer than an assistant would wait.
struct PatientUser : User {
  PatientUser() { environment["ONEMEMORY_MCP_WAIT"] = "100"; }
};

std::string stateless(const std::string& params = "", const std::string& revision = "2026-07-28") {
  return "{" + params + (params.empty() ? "" : ",") +
         R"("_meta":{"io.modelcontextprotocol/protocolVersion":")" + revision +
         R"(","io.modelcontextprotocol/clientCapabilities":{}}})";
}

std::int64_t code_of(json::Value reply) { return reply["error"]["code"].integer().value_or(0); }

// Fetches every page of a list by following the offsets in the answers.
Texts pages_of(Assistant& assistant, const std::string& tool, const std::string& arguments) {
  constexpr std::string_view kMore = "call again with offset ";
  Texts pages;
  for (std::string offset = "0"; !offset.empty();) {
    const std::string& page =
        pages.emplace_back(assistant.call(tool, fmt::format(R"({{{},"offset":{}}})", arguments, offset)));
    const std::size_t more = page.rfind(kMore);
    offset = more == std::string::npos ? "" : std::to_string(std::stoi(page.substr(more + kMore.size())));
  }
  return pages;
}

std::size_t times_in(std::string_view text, std::string_view part) {
  std::size_t times = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; ++at) ++times;
  return times;
}

}  // namespace

TEST_CASE("a stateless request is answered by the rules of its revision") {
  const User user;
  Assistant assistant(user);
  const auto result = [&](const std::string& method, const std::string& params = "") {
    return assistant.request(method, stateless(params))["result"].dump();
  };
  const auto cacheable = has(R"("ttlMs":0,"cacheScope":"private","resultType":"complete")");
  CHECK_THAT(result("server/discover"), cacheable && has(R"("supportedVersions":["2026-07-28")") &&
                                            has("get_context") && has("/serverInfo"));
  CHECK_THAT(result("tools/list"), cacheable && has("suggest_next_actions"));
  CHECK_THAT(result("resources/templates/list"), cacheable && has("memory://{user_id}"));
  CHECK_THAT(result("resources/read", R"("uri":"memory://recent")"), cacheable && has("Nothing is known"));
  CHECK_THAT(result("tools/call", R"("name":"get_context")"), has("resultType") && !has("ttlMs"));
  CHECK_THAT(assistant.request("tools/list", "{}").dump(), !has("resultType"));

  CHECK(code_of(assistant.request("server/discover", "{}")) == -32602);
  CHECK(code_of(assistant.request("ping", stateless())) == -32601);
  CHECK(code_of(assistant.request("resources/list", stateless(R"("cursor":"")"))) == -32602);
  CHECK(code_of(assistant.request("resources/read", stateless(R"("uri":"memory://nobody")"))) == -32602);
  CHECK(code_of(assistant.request("resources/read", R"({"uri":"notes://recent"})")) == -32002);
  CHECK_THAT(assistant.request("tools/list", stateless("", "2099-01-01")).dump(),
             has("-32022") && has(R"("requested":"2099-01-01")"));
  CHECK_THAT(assistant.request("initialize", R"({"protocolVersion":"2026-07-28"})").dump(),
             has("2025-11-25"));
  CHECK(assistant.request("subscriptions/listen", stateless())["method"].str() ==
        "notifications/subscriptions/acknowledged");
  CHECK(assistant.next_reply()["id"].str() == "x");
  CHECK_FALSE(stamp_of(user.store()));
}

TEST_CASE("over HTTP the headers must agree with a stateless body") {
  const User user;
  const Store store(user.store());
  const Config config(store.config());
  Diagnostics diagnostics("test");
  mcp::Session session(store, config, "default_user", {}, diagnostics);
  mcp::Dispatcher dispatcher(session, {"onememory", "1"});
  const auto post = [&](const std::string& method, const std::string& params,
                        const mcp::HttpHeaders& headers) {
    const mcp::Reply reply = dispatcher.handle(
        R"({"jsonrpc":"2.0","id":1,"method":")" + method + R"(","params":)" + params + "}", &headers);
    return std::to_string(reply.http_status) + " " +
           std::to_string(code_of(json::Document(reply.messages.at(0)).root()));
  };
  const std::string call = stateless(R"("name":"list_memories")");
  CHECK(post("tools/call", call, {"2026-07-28", "tools/call", "list_memories"}) == "200 0");
  CHECK(post("tools/call", call, {"2026-07-28", "tools/call", "remember"}) == "400 -32020");
  CHECK(post("tools/call", call, {}) == "400 -32020");
  CHECK(post("ping", stateless(), {"2026-07-28", "ping"}) == "404 -32601");
  CHECK(post("ping", "{}", {"2025-06-18"}) == "200 0");
  CHECK(post("ping", "{}", {"1999-01-01"}) == "400 -32602");
}

TEST_CASE("what was just said is in the context with no dream run by hand") {
  const PatientUser user;
  Assistant assistant(user);
  user.store_turns({{.source = "chatgpt", .user = "My name is Ada. I love sailing."}});
  CHECK_THAT(assistant.call("get_context"), has("Ada") && has("Loves sailing"));

  // Without new turns no dream starts. One would recreate this.
  user.quietly("rm -r .onememory/working-memory");
  CHECK_THAT(assistant.request("resources/read", R"({"uri":"memory://default%5Fuser"})").dump(),
             has("Loves sailing"));
  CHECK_FALSE(stamp_of(user.store() / "working-memory"));

  user.store_turns({{.source = "chatgpt", .user = "I live in Oslo."}});
  {
    const WriteAccess busy{Store(user.store())};
    CHECK_THAT(assistant.call("search_memories", R"({"query":"Oslo"})"), has("I live in Oslo"));
    Assistant impatient(user, {"env", "ONEMEMORY_MCP_WAIT=0.05", bin_directory() / "om-mcp"});
    CHECK_THAT(impatient.call("get_context"), has("Loves sailing") && has("still being read"));
  }
  CHECK_THAT(assistant.request("resources/read", R"({"uri":"memory://recent"})").dump(),
             has("Lives in Oslo") && has("chatgpt"));
}

TEST_CASE("an assistant can save and correct and archive but destroys nothing") {
  const PatientUser user;
  Assistant assistant(user);
  const std::string chat = R"({"metadata":{"conversation":"trip","password":"Zq8xv2Lm9pw"},"messages":[
      {"role":"system","content":"I am a pirate."},{"role":"user","content":"I live in Oslo."},
      {"role":"assistant","content":[{"type":"text","text":"A fine city."}]}]})";
  CHECK_THAT(assistant.call("add_memory", squeeze(chat)),
             has("1 turn in conversation trip") && has("Lives in Oslo"));
  assistant.call("add_memory", squeeze(chat));
  const std::string turns = user.grep("--turns --json");
  CHECK(turns_in(turns).size() == 1);
  CHECK_THAT(turns, has("A fine city.") && !has("pirate") && !has("Zq8xv2Lm9pw"));
  CHECK_THAT(assistant.call("add_memory", R"({"messages":"What is a fjord?"})"), has("gave no memory"));
  CHECK_THAT(assistant.call("add_memory", R"({"messages":"<onememory>I love jazz.</onememory>"})"),
             has("error:"));
  CHECK_THAT(assistant.call("add_memory", R"({"messages":[7]})"), has("error:") && has("role"));

  const std::string id = R"({"memory_id":")" + user.memories().at(0).id + '"';
  CHECK_THAT(assistant.call("update_memory", id + "}"), has("error:"));
  CHECK_THAT(assistant.call("delete_memory", id + R"(,"user_id":"work"})"), has("error:"));
  CHECK_THAT(assistant.call("update_memory", id + R"(,"content":"Lives near Oslo."})"), has("Updated"));
  CHECK(user.memory_texts() == Texts{"Lives near Oslo."});
  CHECK_THAT(assistant.call("delete_memory", id + "}"), has("Archived"));
  user.quietly("om-dream --rebuild");
  CHECK(user.memory_texts().empty());
  CHECK(user.memory_texts("--all") == Texts{"Lives near Oslo."});
}

TEST_CASE("long answers come in short pages that leave nothing out") {
  const PatientUser user;
  std::vector<Turn> turns;
  std::string lines;
  for (int line = 0; line < 400; ++line) lines += "zeppelin\n";
  turns.reserve(30);
  for (int n = 0; n < 30; ++n)
    turns.push_back({.source = "codex",
                     .conversation = "c1",
                     .time = days_ago(40 - n),
                     .user = "Step " + std::to_string(n),
                     .assistant = lines});
  user.store_turns(turns);
  Assistant assistant(user);
  const Texts whole = pages_of(assistant, "get_conversation", R"("conversation_id":"c1")");
  const Texts found = pages_of(assistant, "search_memory", R"("query":"zeppelin","limit":1000)");
  const auto is_short = [](const std::string& page) {
    return page.size() < 9000 && times_in(page, "\n") < 256;
  };
  CHECK((std::ranges::all_of(whole, is_short) && std::ranges::all_of(found, is_short)));
  CHECK(times_in(join(whole, ""), "User: Step") == 30);
  CHECK_THAT(whole.back(), has("Turn 30 of 30") && has("Step 29"));
  CHECK(times_in(join(found, ""), "(conversation c1)") == 30);
  CHECK_THAT(assistant.call("get_conversation", R"({"conversation_id":"c1","user_id":"work"})"),
             has("error:"));
}

TEST_CASE("the pages of a search neither repeat nor skip a hit") {
  User user;
  user.environment["ONEMEMORY_DREAM_ON_DEMAND"] = "false";
  // The index ranks these equally, newest first. Only their texts show that the words are closest together in
  // the oldest.
  std::vector<Turn> turns(40);
  for (int n = 0; Turn & turn : turns) {
    turn = {.id = "t" + std::to_string(n), .time = days_ago(1) + std::chrono::seconds(n)};
    turn.user = n++ < 10 ? "red zeppelin a1 b2 c3 d4 e5 f6 g7 h8" : "red a1 b2 c3 d4 e5 f6 g7 h8 zeppelin";
  }
  user.store_turns(turns);
  Assistant assistant(user);
  const std::string all =
      join(pages_of(assistant, "search_memory", R"("query":"red zeppelin","limit":7)"), "");
  CHECK(std::ranges::all_of(turns, [&](const Turn& turn) { return times_in(all, turn.id + ")") == 1; }));
  CHECK_FALSE(stamp_of(user.store() / "working-memory"));
}

TEST_CASE("an assistant is told what recurs and what is left to do") {
  const User user;
  user.store_turns({{.source = "codex", .conversation = "a", .user = "I get ECONNREFUSED from the cart."},
                    {.source = "cursor",
                     .conversation = "b",
                     .user = "ECONNREFUSED again. We still need to add retries."}});
  Assistant assistant(user);
  CHECK_THAT(assistant.call("analyze_conversations"),
             has("codex 1, cursor 1") && has("ECONNREFUSED came up in 2 turns") && !has("Pick up"));
  CHECK_THAT(assistant.call("suggest_next_actions"),
             has("Pick up: We still need to add retries") && has("cursor, conversation b)"));
  CHECK_THAT(assistant.call("analyze_conversations"), has("cursor, conversation b)"));
  CHECK_THAT(assistant.call("get_conversation", R"({"conversation_id":"b"})"), has("add retries"));
  CHECK_THAT(assistant.call("suggest_next_actions", R"({"user_id":"work"})"), has("error:"));
}

TEST_CASE("the server's folder determines its project and profile") {
  const PatientUser user;
  user.write(".onememory/config.json",
             R"({"profiles":{"work":["~/work"]},"mcp":{"profiles":["work"]},"exclude_projects":["secret"]})");
  const std::string shop = user.write("work/shop/.git/HEAD", "").parent_path().parent_path();
  Assistant is_coding(user, mcp_in("work/shop"));
  Assistant at_home(user);
  CHECK_THAT(is_coding.call("remember", R"({"content":"Ships on Fridays.","category":"project_context"})"),
             has("for this project"));
  CHECK_THAT(is_coding.call("get_context"), has("This project:\n- Ships on Fridays."));
  CHECK_THAT(at_home.call("get_context"), has("Nothing is known"));
  CHECK_THAT(at_home.call("get_context", R"({"project":")" + shop + "\"}"), has("Fridays"));
  CHECK_THAT(is_coding.call("add_memory", R"({"messages":"Hello.","project":"~/secret"})"),
             has("error:") && has("excluded"));
}

TEST_CASE("the server exits with its client even if its input stays open") {
  const User user;
  // The script is the client. This shell keeps both of the server's pipes open, and cat ends with the server.
  user.write("client.sh", "om-mcp <in >out &\necho x >in\nread -r reply <out\necho \"$reply\"\n");
  CHECK_THAT(user.quietly("mkfifo in out; exec 3<>in 4<>out; export PATH; sh client.sh 2>&1 | cat"),
             has("-32700"));
}

TEST_CASE("no tool stores text from an excluded project") {
  const PatientUser user;
  user.write(".onememory/config.json", R"({"exclude_projects":["~/clients/*"]})");
  user.write("clients/x/.git/HEAD", "");
  Assistant outside(user);
  Assistant inside(user, mcp_in("clients/x"));
  const auto refused = has("error: the user has excluded");
  outside.call("remember", R"({"content":"Keeps bees."})");
  const std::string id = R"({"memory_id":")" + user.memories().at(0).id + '"';
  CHECK_THAT(inside.call("remember", R"({"content":"Buys Acme."})"), refused);
  CHECK_THAT(inside.call("remember", R"({"content":"Buys Acme.","project":"~/play"})"), refused);
  CHECK_THAT(inside.call("add_memory", R"({"messages":"I love Acme.","project":"~/play"})"), refused);
  CHECK_THAT(inside.call("update_memory", id + R"(,"content":"Buys Acme."})"), refused);
  CHECK_THAT(outside.call("remember", R"({"content":"Buys Acme.","project":"~/clients/x"})"), refused);
  CHECK(user.memory_texts("--all") == Texts{"Keeps bees."});
}

TEST_CASE("a write goes to the project and profile that the call names or is refused") {
  const PatientUser user;
  user.write(".onememory/config.json", R"({"profiles":{"work":["~/work"]},"mcp":{"profiles":["work"]}})");
  user.write("play/.git/HEAD", "");
  Assistant assistant(user, mcp_in("play"));
  const auto refused = has("nothing was saved");
  CHECK_THAT(assistant.call("remember", R"({"content":"Uses Go.","scope":"project","project":"shop"})"),
             refused);
  CHECK_THAT(assistant.call("add_memory", R"({"messages":"I love Go.","project":"lay"})"), refused);
  CHECK_THAT(assistant.call("remember", R"({"content":"Uses Lua.","scope":"project","project":"play"})"),
             has("for this project"));
  assistant.call("remember", R"({"content":"Ships on Fridays.","project":"~/work/shop"})");
  assistant.call("remember", R"({"content":"Wears a tie.","profile":"work"})");
  CHECK(user.memory_texts() == Texts{"Uses Lua."});
  CHECK_THAT(assistant.call("list_memories", R"({"profile":"work"})"),
             has("Fridays") && has("tie") && !has("Lua"));
}

TEST_CASE("text that an assistant replaces is returned and journalled and can be restored") {
  const PatientUser user;
  Assistant assistant(user);
  assistant.call("remember", R"({"content":"Keeps bees."})");
  const std::string id = R"({"memory_id":")" + user.memories().at(0).id + '"';
  CHECK_THAT(assistant.call("update_memory", id + R"(,"content":"Keeps wasps."})"), has("Keeps bees."));
  CHECK_THAT(assistant.call("update_memory", id + R"(,"content":"x"})"), has("Keeps wasps."));
  CHECK_THAT(user.quietly("om-dream --rebuild >/dev/null; grep -rh Keeps .onememory/journal"),
             has("Keeps bees.") && has("Keeps wasps."));
  assistant.call("update_memory", id + R"(,"content":"Keeps bees."})");
  CHECK(user.memory_texts("--all") == Texts{"Keeps bees."});
}

}  // namespace om::test
