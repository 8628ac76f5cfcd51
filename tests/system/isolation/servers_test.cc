// Who may use our servers, what the proxy does not record, and what is sent to an embeddings server.
#include "common/base/util/hash.h"
#include "tests/support/scripted_server.h"
#include "tests/support/served.h"
#include "tests/system/isolation/worker.h"
#include "tests/tools/om-capture/rig.h"

namespace om::test {
namespace {

ScriptedServer::Reply some_vectors(const ScriptedServer::Request& request) {
  const json::Document document(request.body);
  json::Writer out;
  out.begin_object().key("data").begin_array();
  std::size_t at = 0;
  for (const json::Value input : document.root()["input"].items()) {
    out.begin_object().field("index", at++).key("embedding").begin_array();
    for (std::uint64_t seed = 0; seed < 64; ++seed) out.value(hash(input.str(), seed) % 100);
    out.end_array().end_object();
  }
  return {.body = out.end_array().end_object().take()};
}

std::string all_sent_to(const ScriptedServer& server) {
  std::string sent;
  for (const ScriptedServer::Request& request : server.requests()) sent += request.body;
  return sent;
}

}  // namespace

TEST_CASE("the proxy and om-serve serve only the user who runs them") {
  Rig rig("chatgpt.com");
  rig.start({"--listen", GENERATE("127.0.0.1:0", "127.0.0.2:0")});
  Served user;
  user.serve();
  for (const std::string& url :
       {rig.url("/proxy.pac"), "http://" + user.address + "/api/memories?token=" + user.token}) {
    const std::string curl = "curl -qgs -o /dev/null -w '%{http_code}' '" + url + "'";
    CHECK(user.quietly(curl) == "200");
    // Only root can be two users.
    if (::geteuid() == 0 && find_program("setpriv"))
      CHECK(user.quietly("setpriv --reuid=65534 " + curl) == "403");
  }
}

TEST_CASE("a format that does not mark incognito chats is recorded only when asked for") {
  const bool is_asked_for = GENERATE(false, true);
  Rig rig("claude.ai");
  rig.start(is_asked_for ? Words{"--temporary-chats"} : Words{});
  rig.chat(wire_case("claude-ai-timeline"));
  const Result result = rig.stop();
  CHECK(turns_in(result.out).size() == (is_asked_for ? 1 : 0));
  CHECK(contains(result.err, "incognito") != is_asked_for);
}

TEST_CASE("Gemini chats in a format that no decoder reads are reported") {
  const std::string host = "geminiweb-pa.clients6.google.com";
  Rig rig(host);
  rig.start();
  CHECK_THAT(rig.sandbox.run({"curl", "-qs", rig.url("/proxy.pac")}).out, has(host));
  rig.curl({"https://" + host + "/v1/processSession"}).finish();
  CHECK_THAT(rig.stop().err, has("Gemini chats are not recorded") && has("Takeout"));
}

TEST_CASE("a running proxy obeys a new privacy setting and goes on relaying") {
  Rig rig("chatgpt.com");
  rig.start();
  rig.sandbox.write(".onememory/config.json",
                    GENERATE(R"({"exclude_projects":["/srv/app"]})", R"({"exclude":["/srv/app"]})"));
  rig.chat(wire_case("codex-responses-sse"));
  rig.chat(with_text(wire_case("codex-responses-sse"), "/srv/app", ""));
  CHECK(rig.stop().out.empty());
}

TEST_CASE("an embeddings server is sent nothing of an excluded project") {
  const Worker user;
  const ScriptedServer server(some_vectors);
  const std::string acme = user.project("acme");
  const std::string embeddings = R"({"embeddings":{"model":"tiny","url":")" + server.url() + "/v1\"}";
  user.learn({{.user = "I live in Lisbon.", .project = acme}, {.user = "About walruses"}});
  user.configure(embeddings + R"(,"exclude_project":["~/acme"]})");
  user.shell("om-dream; om-grep seals");
  CHECK(server.requests().empty());

  user.configure(embeddings + R"(,"exclude_projects":["~/acme"]})");
  user.quietly("om-dream");
  user.grep("seals");
  user.shell("cd acme && om-grep Falcon");
  CHECK_THAT(all_sent_to(server), has("walruses") && has("seals") && !has("Lisbon") && !has("Falcon"));
  user.configure(embeddings + "}");
  user.quietly("om-dream");
  CHECK_THAT(all_sent_to(server), has("I live in Lisbon"));
}

TEST_CASE("a cloud model behind a loopback server needs approval") {
  const Worker user;
  const ScriptedServer server(some_vectors);
  user.store_turns({{.user = "About walruses"}});
  user.configure(R"({"embeddings":{"model":"big:8b-cloud","url":")" + server.url() + "/v1\"}}");
  CHECK_THAT(user.run({"om-dream"}).err, has("has not agreed"));
  CHECK(user.run({"om-init", "--embeddings"}).status == 2);
  CHECK(server.requests().empty());
  user.quietly("om-init --embeddings big:8b-cloud --url " + server.url() + "/v1");
  CHECK_THAT(all_sent_to(server), has("walruses"));
}

}  // namespace om::test
