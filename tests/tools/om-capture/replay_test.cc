#include <map>

#include "tests/support/test.h"
#include "tests/tools/om-capture/load.h"
#include "tests/tools/om-capture/rig.h"

namespace om::test {
namespace {

// Replays through CONNECT with curl. WebSockets have their own test.
void replay_through_proxy(const std::vector<WireCase>& cases) {
  std::map<std::string, std::vector<WireCase>> by_host;
  for (const WireCase& given : cases) {
    if (given.status != 101) by_host[given.request.url.address.host].push_back(given);
  }
  for (const auto& [host, group] : by_host) {
    Rig rig(host, group[0].request.url.secure ? Protocol::kHttp2 : Protocol::kPlain);
    rig.start({"--temporary-chats"});  // Needed for claude.ai's timeline.
    std::vector<Turn> expected;
    for (const WireCase& given : group) {
      CAPTURE(given.name);
      CHECK_NOTHROW(rig.chat(given));
      if (given.expected) expected.push_back(*given.expected);
    }
    const Result result = rig.stop();
    CHECK(result.status == 0);
    CHECK(summaries(turns_in(result.out)) == summaries(expected));
    CHECK_THAT(result.out + result.err, !has("Bearer") && !has("beta=true"));
  }
}

}  // namespace

TEST_CASE("every case is relayed unchanged and gives its turn") { replay_through_proxy(wire_cases()); }

TEST_CASE("every sample is relayed unchanged and gives its turn", "[.samples]") {
  replay_through_proxy(wire_cases(samples_directory() / "wire"));
}

TEST_CASE("each piece of a reply reaches the client before the next is sent") {
  const std::string version = GENERATE("1.1", "2");
  const Protocol upstream = GENERATE(Protocol::kHttp1, Protocol::kHttp2);
  CAPTURE(version, upstream);
  const WireCase given = wire_case("anthropic-stream");
  Rig rig("api.anthropic.com", upstream);
  rig.start();
  Process client = rig.ask(given, {"--http" + version, "-w", "%{http_version}"});
  const auto call = rig.server.next();
  rig.server.start(call, 200, given.response_headers);
  for (const std::string_view line : split(given.response_body, '\n')) {
    rig.server.send(call, std::string(line) + "\n");
    REQUIRE(client.read_line() == line);
  }
  CHECK(rig.next_turn().assistant == given.expected->assistant);
  rig.server.end(call);
  CHECK(client.finish().out == version);
}

TEST_CASE("a chat piped into om-score is found once although history and an export repeat it") {
  Rig rig("chatgpt.com");
  rig.start_in_shell("| om-score");
  const WireCase history = wire_case("chatgpt-history-tree");
  rig.chat(history);
  CHECK(rig.next_turn().salience);
  rig.chat(wire_case("chatgpt-history-paged"));
  rig.chat(wire_case("chatgpt-v1-basic"));
  while (!contains(rig.next_turn().user, "Zürich")) continue;
  rig.sandbox.write("conversations.json", "[" + history.response_body + "]");
  const std::string found =
      rig.sandbox.quietly("om-parse conversations.json | om-score --quiet && om-grep --turns --json cat");
  CHECK(summaries(turns_in(found)) == summaries(history.expected));
}

TEST_CASE("500 streams at once lose no turn") {
  Rig rig("chatgpt.com", Protocol::kHttp2, serve_load);
  rig.start();
  const Route route{Address::parse(rig.address).value(), rig.certificate(), "chatgpt.com:443"};
  run_load(route, {.chats = 500, .at_once = 500, .events = 5, .gap = std::chrono::milliseconds(20)});
  CHECK(turns_in(rig.stop().out).size() == 500);
}

TEST_CASE("a port in use gets a message with the remedy") {
  Rig rig("chatgpt.com");
  const Result result = rig.sandbox.run({"om-capture", "--listen", rig.server.address()});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, has(rig.server.address()) && has("already in use") && has("--listen"));
}

}  // namespace om::test
