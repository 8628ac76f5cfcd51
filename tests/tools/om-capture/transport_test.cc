#include "tests/support/compress.h"
#include "tests/support/test.h"
#include "tests/tools/om-capture/rig.h"

namespace om::test {
namespace {

// Starts a client that sends raw bytes over TLS, through the proxy.
Process raw_client(const Rig& rig, const std::string& host) {
  return rig.sandbox.start({"openssl", "s_client", "-quiet", "-verify_return_error", "-x509_strict",
                            "-CAfile", rig.certificate(), "-proxy", rig.address, "-connect", host + ":443"});
}

// Answers the first request with status 407, and stops the loop.
struct RefusingProxy final : Channel::Listener {
  explicit RefusingProxy(Loop& on) : loop(on) {}
  void on_data(std::string_view bytes) override {
    if (request.append(bytes).ends_with("\r\n\r\n")) channel->write("HTTP/1.1 407 Login\r\n\r\n");
  }
  void on_end(const std::string& /*failure*/) override { loop.stop(); }

  Loop& loop;
  std::shared_ptr<Channel> channel;
  std::string request;
};

}  // namespace

TEST_CASE("a WebSocket is relayed untouched and its copy decoded") {
  const WireCase given = wire_case(GENERATE("ws-codex-responses", "ws-chatgpt-handoff", "ws-grok-gateway"));
  const std::string host = given.request.url.address.host;
  const std::string sent = websocket_frames(given.request_body, {.masked = true, .deflated = true});
  const std::string answered = websocket_frames(given.response_body, {.deflated = true, .fragment = 100});
  Rig rig(host);
  rig.start();
  Process client = raw_client(rig, host);
  client.write("GET " + given.request.url.target + " HTTP/1.1\r\nHost: " + host +
               "\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
               "Sec-WebSocket-Extensions: permessage-deflate\r\n\r\n");
  const auto call = rig.server.next();
  CHECK(call->head.is_websocket);
  CHECK(call->head.headers.get("sec-websocket-extensions") == "permessage-deflate");
  rig.server.start(call, 101);
  CHECK_THAT(client.read_line(), has("101"));
  client.write(sent);
  rig.server.until([&] { return call->body == sent; });
  rig.server.send(call, answered);
  CHECK(summaries(rig.next_turn()) == summaries(given.expected));
  rig.server.run([&] { call->stream->reset(capture::Closure::kDone); });
  CHECK(client.finish().out.ends_with("\r\n\r\n" + answered));
}

TEST_CASE("compressed bodies pass unchanged in both directions") {
  Rig rig("api.openai.com");
  rig.start();
  for (const auto& [name, compression] :
       {std::pair{"gzip", Compression::kGzip}, {"br", Compression::kBrotli}, {"zstd", Compression::kZstd}}) {
    WireCase given = wire_case("openai-responses-stream");
    given.request.headers.add("Content-Encoding", name);
    given.response_headers.add("Content-Encoding", name);
    given.request_body = compress(compression, given.request_body);
    given.response_body = compress(compression, given.response_body);
    rig.chat(given);
    CHECK(summaries(rig.next_turn()) == summaries(given.expected));
  }
}

TEST_CASE("large bodies and headers arrive whole between any two versions of HTTP") {
  const std::string version = GENERATE("--http1.1", "--http2");
  Rig rig("claude.ai", GENERATE(Protocol::kHttp1, Protocol::kHttp2),
          [](Loop&, const Server::CallPointer& call) {
            respond(*call->stream, 200, std::string(call->head.headers.get("cookie")) + call->body);
          });
  rig.start();
  std::string body;
  for (int line = 0; body.size() < 6 * kMiB; ++line) body += std::to_string(line);
  const std::string cookie = "a=" + std::string(30000, 'x') + "; b=2";
  const Words arguments{version,
                        "-H",
                        "Cookie: " + cookie,
                        "-H",
                        "Expect:",
                        "-H",
                        "Transfer-Encoding: chunked",
                        "--data-binary",
                        "@" + rig.sandbox.write("upload", body).string(),
                        "https://claude.ai/a",
                        "https://claude.ai/b"};
  CHECK((rig.curl(arguments).finish().out == cookie + body + cookie + body));
  const Result heads =
      rig.curl({version, "-I", "-w", "%{num_connects} ", "https://claude.ai/a", "https://claude.ai/b"})
          .finish();
  CHECK(heads.status == 0);
  CHECK_THAT(heads.out, has("\n1 HTTP") && has("\n0 "));
}

TEST_CASE("a client that does not read slows the server down") {
  const std::string version = GENERATE("--http1.1", "--http2");
  Rig rig("claude.ai", GENERATE(Protocol::kHttp1, Protocol::kHttp2));
  rig.start();
  Process client = rig.curl({version, "https://claude.ai/file"});
  const auto call = rig.server.next();
  rig.server.start(call);
  // Nothing reads curl's output, so the buffers fill and the server's backlog stops draining.
  const std::string piece(kMiB, 'x');
  std::size_t sent = 0;
  int stalled_polls = 0;
  rig.server.until([&] {
    if (call->stream->backlog() > 0) return ++stalled_polls > 200;
    call->stream->send_data(piece);
    stalled_polls = 0;
    return (sent += piece.size()) > 100 * kMiB;
  });
  CHECK(sent < 100 * kMiB);
  rig.server.end(call);
  CHECK(client.finish().out.size() == sent);
}

TEST_CASE("a disconnect on either side reaches the other and the partial reply is recorded") {
  const std::string version = GENERATE("--http1.1", "--http2");
  const WireCase given = wire_case("chatgpt-stopped");
  Rig rig("chatgpt.com", GENERATE(Protocol::kHttp1, Protocol::kHttp2));
  rig.start();
  Process client = rig.ask(given, {version});
  const auto call = rig.server.next();
  rig.server.start(call);
  rig.server.send(call, given.response_body + "\n");
  for (std::size_t lines = split(given.response_body, '\n').size(); lines > 0; --lines) client.read_line();
  SECTION("the server disconnects") {
    rig.server.run([&] { call->stream->reset(capture::Closure::kBroken); });
    CHECK(client.finish().status != 0);
  }
  SECTION("the client disconnects") {
    client.signal(SIGKILL);
    rig.server.until([&] { return call->closed; });
  }
  SECTION("the proxy stops") { rig.proxy->signal(SIGTERM); }
  CHECK(summaries(rig.next_turn()) == summaries(given.expected));
}

TEST_CASE("base URLs lead to each API without a CA") {
  const auto [name, path, target] = GENERATE(table<std::string, std::string, std::string>(
      {{"anthropic-stream", "/anthropic/v1/messages?beta=true", "/v1/messages?beta=true"},
       {"anthropic-stream", "/anthropic/messages", "/v1/messages"},
       {"openai-chat-stream", "/openai/v1/chat/completions", "/v1/chat/completions"},
       {"openai-chat-stream", "/openai/chat/completions", "/v1/chat/completions"},
       {"gemini-api-sse", "/gemini/v1beta/models/m:streamGenerateContent?key=hush",
        "/v1beta/models/m:streamGenerateContent?key=hush"},
       {"ollama-chat", "/ollama/api/chat", "/api/chat"},
       {"openai-chat-json", "/mine/chat/completions", "/api/v1/chat/completions"}}));
  WireCase given = wire_case(name);
  const Url server = given.request.url;
  Rig rig(server.address.host, server.secure ? Protocol::kHttp2 : Protocol::kPlain);
  rig.sandbox.write(".onememory/config.json",
                    R"({"capture":{"routes":{"mine":"https://api.openai.com/api/v1/"}}})");
  rig.start({"--verbose", "--profile", "work"});
  given.url = rig.url(path);
  Process client = rig.ask(given, {"--noproxy", "*", "--http2"});
  const auto call = rig.server.replay(given);
  CHECK(call->head.target == target);
  CHECK(call->head.authority == server.authority());
  CHECK(client.finish().out == given.response_body);
  const Result result = rig.stop();
  CHECK(summaries(turns_in(result.out)) == summaries(given.expected));
  CHECK(turns_in(result.out).at(0).profile == "work");
  CHECK_THAT(result.err,
             has("POST " + server.authority() + target.substr(0, target.find('?')) + ": 200, 1 turn\n"));
  CHECK_THAT(result.out + result.err, !has("hush"));
}

TEST_CASE("the PAC file names only the hosts that are decrypted") {
  Rig rig("chatgpt.com");
  rig.start({"--tunnel", "grok.com"});
  const std::string pac = rig.curl({"--noproxy", "*", rig.url("/proxy.pac")}).finish().out;
  CHECK_THAT(pac, has("(host === \"chatgpt.com\") return \"PROXY " + rig.address + "; DIRECT\";") &&
                      has("return \"DIRECT\";"));
  CHECK_THAT(pac, !has("grok.com"));
}

TEST_CASE("an upstream proxy is asked for a tunnel with its login") {
  Rig rig("api.anthropic.com");
  SECTION("and the chat goes through it") {
    // The upstream proxy is another om-capture, which tunnels the redirected address.
    Rig company("unused.example");
    company.start({"--verbose", "--connect-to", rig.server.address() + ":" + rig.server.address()});
    rig.start({"--upstream-proxy", company.url("")});
    rig.chat(wire_case("anthropic-json"));
    CHECK(rig.next_turn().source == "anthropic_api");
    CHECK_THAT(company.stop().err, has("CONNECT " + rig.server.address() + ": tunnelled"));
  }
  SECTION("and a refusal is explained") {
    Loop loop;
    const auto company = std::make_shared<RefusingProxy>(loop);
    const Address address = loop.listen({"127.0.0.1", 0}, [&](const auto& channel, const std::string&) {
      company->channel = channel;
      channel->listen(company);
    });
    rig.sandbox.environment["ONEMEMORY_CAPTURE_UPSTREAM_PROXY"] = "http://me:p%40ss@" + address.text();
    rig.start();
    Process client = rig.ask(wire_case("anthropic-json"));
    loop.run();
    CHECK_THAT(company->request,
               has("CONNECT " + rig.server.address()) && has("Proxy-Authorization: Basic bWU6cEBzcw==\r\n"));
    CHECK_THAT(client.finish().out, has("wants a login"));
    CHECK_THAT(rig.stop().err, has("wants a login") && !has("p%40ss") && !has("p@ss"));
  }
}

TEST_CASE("a request that is not HTTP gets status 400 and does not affect others") {
  Rig rig("claude.ai");
  rig.start();
  for (const char* request : {"\x01\x02 nonsense\r\n\r\n",
                              "POST / HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n"}) {
    Process client = raw_client(rig, "claude.ai");
    client.write(request);
    CHECK_THAT(client.read_line(), has("400"));
  }
  CHECK_NOTHROW(rig.chat(wire_case("claude-ai-thinking-tool")));
}

}  // namespace om::test
