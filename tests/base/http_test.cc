#include "common/base/http/endpoint.h"

#include <cstdlib>

#include "common/base/http/download.h"
#include "common/base/util/limits.h"
#include "tests/support/scripted_server.h"
#include "tests/support/test.h"

namespace om::test {
namespace {

using namespace std::chrono_literals;
using Replies = std::vector<ScriptedServer::Reply>;

constexpr Retries kBrisk{.first_wait = 1ms};

class Variable {
 public:
  Variable(const char* name, const std::string& value) : name_(name) { ::setenv(name, value.c_str(), 1); }
  ~Variable() { ::unsetenv(name_); }

 private:
  const char* name_;
};

json::Document post_to(const std::string& url, std::chrono::milliseconds timeout = 60s) {
  return Endpoint(*BaseUrl::parse(url + "/v1/"), {timeout, kBrisk}).post("/ask", R"({"q":1})");
}

EndpointError thrown_by(const std::function<void()>& work) {
  try {
    work();
  } catch (const EndpointError& error) {
    return error;
  }
  throw Error("it did not fail");
}

// Returns the failure from a server that always sends `reply`, and the number of requests that it got.
std::pair<Failure, std::size_t> outcome_of(const ScriptedServer::Reply& reply) {
  const ScriptedServer server(Replies{reply});
  const Failure failure = thrown_by([&] { post_to(server.url()); }).failure();
  return {failure, server.requests().size()};
}

bool fails(const ScriptedServer::Reply& reply, Failure failure, std::size_t attempts) {
  return outcome_of(reply) == std::pair(failure, attempts);
}

TEST_CASE("a request is JSON with our user agent and bypasses proxies on loopback") {
  const ScriptedServer server(Replies{{.body = R"({"a":2})"}});
  const ScriptedServer proxy(Replies{{.status = 502}});
  const Variable through("http_proxy", proxy.url());
  CHECK(post_to(server.url()).root()["a"].integer() == 2);
  auto request = server.requests().at(0);
  CHECK(request.method + " " + request.path + " " + request.body == R"(POST /v1/ask {"q":1})");
  CHECK(request.headers["content-type"] == "application/json");
  CHECK(request.headers["user-agent"].starts_with("onememory/"));
}

TEST_CASE("failures are classified and only transient ones are retried") {
  using enum Failure;
  CHECK(fails({429, R"({"error":{"type":"requests"}})"}, kRateLimit, 3));
  CHECK(fails({429, "", {"Retry-After: 121"}}, kRateLimit, 1));
  CHECK(fails({429, "", {"Retry-After: Fri, 01 Jan 2100 00:00:00 GMT"}}, kRateLimit, 1));
  CHECK(fails({429, R"({"error":{"type":"insufficient_quota","code":"other"}})"}, kQuota, 1));
  CHECK(fails({503, "<html>"}, kServer, 3));
  CHECK(fails({503, "", {"x-should-retry: false"}}, kServer, 1));
  CHECK(fails({500, R"({"error":{"code":500,"message":"input is too large to process"}})"}, kTooLong, 1));
  CHECK(fails({400, R"({"error":{"type":"exceed_context_size_error"}})"}, kTooLong, 1));
  CHECK(fails({400}, kRejected, 1));
  CHECK(fails({401}, kKey, 1));
  CHECK(fails({404, R"({"error":"no such model"})"}, kNotFound, 1));
  CHECK(fails({307, "", {"Location: /elsewhere"}}, kRejected, 1));
  CHECK(fails({.body = R"({"a":2})", .cut = true}, kBroken, 3));
  CHECK(fails({200, "<html>"}, kMalformed, 1));
  CHECK(fails({200, "{}" + std::string(kMaxRecordBytes, ' ')}, kMalformed, 1));

  const ScriptedServer silent(Replies{{.held = true}});
  CHECK(thrown_by([&] { post_to(silent.url(), 50ms); }).failure() == kTimeout);
  const std::string gone = ScriptedServer(Replies{{}}).url();
  CHECK(thrown_by([&] { post_to(gone); }).failure() == kUnreachable);
}

TEST_CASE("a retry waits as long as the server asks") {
  const ScriptedServer server(Replies{
      {429, "", {"Retry-After: 0.1"}}, {503, "", {"retry-after-ms: 80", "Retry-After: 999"}}, {200, "{}"}});
  post_to(server.url());
  const auto requests = server.requests();
  CHECK(requests.at(1).time - requests.at(0).time >= 100ms);
  CHECK(requests.at(2).time - requests.at(1).time >= 80ms);
}

TEST_CASE("an API key goes only to its own host and never appears in a message") {
  const ScriptedServer server(Replies{{400, R"({"error":{"message":"bad header: Bearer dummy-local"}})"}});
  const auto sent = [&] {
    const std::string message = thrown_by([&] { post_to(server.url()); }).what();
    return server.requests().back().headers["authorization"] + " / " + message.substr(message.find("bad"));
  };
  const Variable openai("OPENAI_API_KEY", "dummy-openai");
  CHECK(sent().starts_with(" / "));
  const Variable local("ONEMEMORY_KEY_127_0_0_1", "dummy-local\n");
  CHECK(sent() == "Bearer dummy-local / bad header: Bearer ");
  const Variable base("OPENAI_BASE_URL", server.url() + "/v1");
  CHECK(sent().starts_with("Bearer dummy-openai / "));

  const auto variable = [](const char* url) { return BaseUrl::parse(url)->key_variable(); };
  CHECK(variable("https://API.openai.com:443/v1") == "OPENAI_API_KEY");
  CHECK(variable("http://api.openai.com/v1") == "ONEMEMORY_KEY_API_OPENAI_COM");
  CHECK(variable("https://llm-example.test/v1") != variable("https://llm.example.test/v1"));
  CHECK_FALSE(BaseUrl::parse("https://api.openai.com:x@example.test/v1"));
  CHECK_FALSE(BaseUrl::parse("https://api.openai.com\\.example.test/v1"));
  CHECK_FALSE(BaseUrl::parse("file:///v1"));
  CHECK(variable("https://[fd00::1]/v1") == "ONEMEMORY_KEY__FD00__1_");
}

TEST_CASE("only localhost and valid loopback addresses count as loopback") {
  for (const std::string host : {"localhost", "LocalHost", "127.0.0.1", "127.255.1.1", "[::1]"}) {
    CHECK(is_loopback(Address::parse(host, 80)->host));
    CHECK(BaseUrl::parse("http://" + host + ":8080/v1")->is_loopback());
  }
  for (const std::string host :
       {"127.999.1.1", "127.0.0.1.2", "127.example.test", "localhost.test", "[::]"}) {
    CHECK_FALSE(is_loopback(Address::parse(host, 80)->host));
    CHECK_FALSE(BaseUrl::parse("http://" + host + ":8080/v1")->is_loopback());
  }
}

TEST_CASE("a query string is split into decoded fields") {
  CHECK(parse_form("q=caf%C3%A9+au%2Blait&&flag&a%20b=x=y") ==
        Form{{"q", "café au+lait"}, {"flag", ""}, {"a b", "x=y"}});
}

TEST_CASE("a key that is missing or would be sent unencrypted is reported before any request") {
  const auto refusal = [](const char* url) {
    return std::string(thrown_by([&] { const Endpoint endpoint(*BaseUrl::parse(url), {}); }).what());
  };
  const Variable none("OPENAI_API_KEY", "");
  CHECK_THAT(refusal("https://api.openai.com/v1"), has("OPENAI_API_KEY is not set"));
  const Variable key("ONEMEMORY_KEY_LLM_TEST", "dummy");
  CHECK_THAT(refusal("http://llm.test/v1"), has("unencrypted"));
}

TEST_CASE("a download follows redirects and never leaves a partial file") {
  const Sandbox sandbox;
  const Path file = sandbox.home() / "model/weights";
  const ScriptedServer store(Replies{{.body = "0123456789", .cut = true}, {.body = "0123456789"}});
  const ScriptedServer hub(Replies{{302, "moved", {"Location: " + store.url() + "/blob?signed=1"}}});
  CHECK(download(hub.url() + "/weights", file, 100, kBrisk).size == 10);

  const auto failure = [&](const ScriptedServer::Reply& reply) {
    const ScriptedServer server(Replies{reply});
    return thrown_by([&] { download(server.url() + "/weights", file, 100, kBrisk); }).failure();
  };
  CHECK(failure({404, "gone"}) == Failure::kNotFound);
  CHECK(failure({200, std::string(101, 'x')}) == Failure::kMalformed);
  CHECK(failure({302, "", {"Location: /again"}}) == Failure::kRejected);
  CHECK(failure({302, "", {"Location: file://" + file.string()}}) == Failure::kRejected);
  CHECK(read_file(file) == "0123456789");
  CHECK(std::distance(std::filesystem::directory_iterator(file.parent_path()), {}) == 1);
}

}  // namespace
}  // namespace om::test
