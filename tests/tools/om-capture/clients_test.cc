// Tests real clients against a mock. clients.sh installs them and runs these tests with only loopback
// available.
#include <fmt/format.h>
#include <unistd.h>

#include "common/base/json/document.h"
#include "common/wire/websocket.h"
#include "tests/support/test.h"
#include "tests/tools/om-capture/rig.h"

namespace om::test {
namespace {

constexpr std::string_view kPrompt = "What is in notes.txt? We use pnpm here.";
constexpr std::string_view kAnswer = "The notes say hello.";

// Real clients contact other hosts on their own, so this throws if there is any network but loopback.
std::string real_client(std::string_view name) {
  const std::string devices = read_file("/proc/net/route") + read_file("/proc/net/ipv6_route");
  for (const std::string_view line : split(trim(devices), '\n')) {
    if (!line.starts_with("Iface") && !line.ends_with(" lo"))
      throw Error("there is a network; use make test-capture-clients");
  }
  return find_program(name).value();
}

std::string server_sent(const Words& events) {
  std::string text;
  for (const std::string& event : events) {
    text += fmt::format("event: {}\ndata: {}\n\n", json::Document(event).root()["type"].str(), event);
  }
  return text;
}

void answer_as_anthropic(const Server::CallPointer& call, const std::string& id) {
  if (!call->head.target.starts_with("/v1/messages")) return respond(*call->stream, 404, "");
  const bool has_result = contains(call->body, "\"tool_use_id\"");
  respond(
      *call->stream, 200,
      server_sent(
          {R"({"type":"message_start","message":{"id":")" + id + (has_result ? "2" : "1") +
               R"(","type":"message","role":"assistant","model":"mock","content":[],"usage":{"input_tokens":1,"output_tokens":1}}})",
           has_result
               ? R"({"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}})"
               : R"({"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"toolu_1","name":"Bash","input":{}}})",
           has_result
               ? R"({"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":")" +
                     std::string(kAnswer) + "\"}}"
               : R"({"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"{\"command\":\"cat notes.txt\"}"}})",
           R"({"type":"content_block_stop","index":0})",
           fmt::format(
               R"({{"type":"message_delta","delta":{{"stop_reason":"{}"}},"usage":{{"output_tokens":1}}}})",
               has_result ? "end_turn" : "tool_use"),
           R"({"type":"message_stop"})"}),
      "text/event-stream");
}

Words openai_events(std::string_view request) {
  const bool has_result = contains(request, "\"custom_tool_call_output\"");
  const bool is_warm_up = json::Document(request).root()["generate"].is_false();
  const std::string id = is_warm_up ? "resp_0" : has_result ? "resp_2" : "resp_1";
  const std::string item =
      has_result
          ? R"({"type":"message","id":"msg_2","role":"assistant","content":[{"type":"output_text","text":")" +
                std::string(kAnswer) + "\"}]}"
          : R"json({"type":"custom_tool_call","id":"ctc_1","call_id":"call_1","name":"exec","input":"text(await tools.exec_command({cmd: 'cat notes.txt'}))"})json";
  Words events{R"({"type":"response.created","response":{"id":")" + id + "\"}}"};
  if (!is_warm_up)
    events.push_back(R"({"type":"response.output_item.done","output_index":0,"item":)" + item + "}");
  events.push_back(R"({"type":"response.completed","response":{"id":")" + id +
                   R"(","usage":{"input_tokens":1,"output_tokens":1,"total_tokens":2}}})");
  return events;
}

struct OpenAiSocket final : capture::Stream::Listener {
  void on_data(std::string_view bytes) override {
    frames.feed(bytes, [this](std::string_view request) {
      stream->send_data(websocket_frames(join(openai_events(request), "\n"), {}));
    });
  }
  void on_end(const Headers& /*trailers*/) override {}
  void on_closed(capture::Closure /*closure*/) override {}

  std::shared_ptr<capture::Stream> stream;
  wire::WebSocketReader frames;
};

void answer_as_openai(const Server::CallPointer& call, bool takes_sockets) {
  if (call->head.target != "/v1/responses") return respond(*call->stream, 404, "");
  if (!call->head.is_websocket)
    return respond(*call->stream, 200, server_sent(openai_events(call->body)), "text/event-stream");
  if (!takes_sockets) return respond(*call->stream, 426, "");
  const std::string key =
      std::string(call->head.headers.get("sec-websocket-key")) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::array<unsigned char, 20> digest{};
  std::array<unsigned char, 29> accept{};
  EVP_Digest(key.data(), key.size(), digest.data(), nullptr, EVP_sha1(), nullptr);
  EVP_EncodeBlock(accept.data(), digest.data(), digest.size());
  Head head{.status = 101, .is_websocket = true};
  head.headers.add("Sec-WebSocket-Accept", reinterpret_cast<const char*>(accept.data()));
  call->stream->send_head(head);
  const auto socket = std::make_shared<OpenAiSocket>();
  socket->stream = call->stream;
  call->stream->listen(socket);
}

// Runs `command` in a repository, in a shell set up by --env. Checks that the captured turn and the
// transcript's turn count as the same turn.
void check_one_turn(Rig& rig, const std::string& command, const std::string& outcome) {
  rig.sandbox.write("shop/notes.txt", "hello\n");
  rig.sandbox.write("shop/.git/HEAD", "ref: refs/heads/main\n");
  rig.start({"--verbose"});
  const Result client = rig.sandbox.shell(
      fmt::format("cd shop && eval \"$(om-capture --env)\" && {} '{}' </dev/null", command, kPrompt));
  const Result proxy = rig.stop();
  INFO(client.err << proxy.err);
  CHECK(client.status == 0);
  CHECK_THAT(client.out, has(kAnswer));
  CHECK_THAT(proxy.err, has(outcome));
  const std::vector<Turn> captured = turns_in(proxy.out);
  REQUIRE(captured.size() == 1);
  CHECK(captured[0].user == kPrompt);
  CHECK(captured[0].assistant == kAnswer);

  const std::vector<Turn> parsed = turns_in(rig.sandbox.quietly("om-parse"));
  REQUIRE(parsed.size() == 1);
  CHECK(parsed[0].commands.size() == 1);
  CHECK(captured[0].conversation == parsed[0].conversation);
  CHECK(captured[0].project == parsed[0].project);
  CHECK(captured[0].unattended == parsed[0].unattended);
  CHECK(are_one_turn(captured[0], parsed[0]));
}

constexpr std::string_view kPage = R"html(<!doctype html><p id=reply></p><script type=module>
  const response = await fetch('/backend-api/f/conversation', {method: 'POST', body: JSON.stringify({action: 'next',
    messages: [{id: crypto.randomUUID(), author: {role: 'user'}, content: {content_type: 'text', parts: ['Count']}}]})});
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    for (const [, word] of text.matchAll(/"v":"([^"]*)"/g)) {
      reply.textContent += word;
      await fetch('/shown', {method: 'POST', body: performance.getEntriesByType('navigation')[0].nextHopProtocol + ':' + reply.innerText});
    }
  }
</script>)html";

}  // namespace

TEST_CASE("Claude Code's turn with a tool call is recorded once", "[.clients]") {
  const bool by_base_url = GENERATE(true, false);
  CAPTURE(by_base_url);
  const std::string id = by_base_url ? "msg_01XFDUDYJgAACzvnptvVoYE" : "msg_";
  Rig rig("api.anthropic.com", Protocol::kHttp2,
          [&](Loop&, const auto& call) { answer_as_anthropic(call, id); });
  rig.sandbox.environment.insert(
      {{"ANTHROPIC_API_KEY", "dummy"}, {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"}});
  rig.sandbox.write(".claude/settings.json", R"json({"permissions":{"allow":["Bash(cat:*)"]}})json");
  check_one_turn(
      rig,
      fmt::format(
          "{}{} -p",
          by_base_url
              ? "export ANTHROPIC_BASE_URL=$HTTPS_PROXY/anthropic && unset HTTPS_PROXY https_proxy && "
              : "",
          real_client("claude")),
      "POST api.anthropic.com/v1/messages: 200, 1 turn");
}

TEST_CASE("Codex's turn with a tool call is recorded once", "[.clients]") {
  const bool by_socket = GENERATE(true, false);
  CAPTURE(by_socket);
  Rig rig("api.openai.com", Protocol::kHttp2,
          [&](Loop&, const auto& call) { answer_as_openai(call, by_socket); });
  rig.sandbox.environment["CODEX_API_KEY"] = "dummy";
  check_one_turn(rig, real_client("codex") + " exec --skip-git-repo-check -s danger-full-access",
                 by_socket ? "GET api.openai.com/v1/responses: 101, 1 turn"
                           : "POST api.openai.com/v1/responses: 200, 1 turn");
}

TEST_CASE("Chromium shows a reply word by word over HTTP/2", "[.clients]") {
  Rig rig("chatgpt.com");
  rig.start();
  // The browser's trust store is really changed, in the scratch home. The system's commands are stubs.
  const Path stand_ins = write_stand_ins(rig.sandbox, {"sudo", "install", "rm", "update-ca-certificates"});
  for (const char* real : {"certutil", "mkdir"})
    std::filesystem::create_symlink(real_client(real), stand_ins / real);
  rig.sandbox.environment["PATH"] = stand_ins;
  REQUIRE(rig.sandbox.run({"om-capture", "--trust", "--yes"}).status == 0);

  Words command{real_client("chromium"),
                "--headless",
                "--disable-gpu",
                "--no-first-run",
                "--disable-background-networking",
                "--user-data-dir=profile",
                "--proxy-pac-url=" + rig.url("/proxy.pac"),
                "--remote-debugging-port=0",
                "https://chatgpt.com/"};
  if (::geteuid() == 0) command.emplace_back("--no-sandbox");
  rig.sandbox.environment["PATH"] = "/usr/bin:/bin";
  Process browser = rig.sandbox.start(command);
  const auto next_for = [&](std::string_view path) {
    auto call = rig.server.next();
    while (call->head.target != path) call = rig.server.next();
    return call;
  };
  const auto page = next_for("/");
  rig.server.run([&] { respond(*page->stream, 200, kPage, "text/html"); });
  const auto chat = next_for("/backend-api/f/conversation");
  Headers headers;
  headers.add("Content-Type", "text/event-stream");
  rig.server.start(chat, 200, headers);
  rig.server.send(chat,
                  "event: delta\ndata: "
                  R"({"v":{"message":{"author":{"role":"assistant"},"content":{"parts":[""]}}}})"
                  "\n\n");
  std::string shown;
  for (const char* word : {"one", " two", " three", " four"}) {
    rig.server.send(chat, fmt::format("event: delta\ndata: "
                                      R"({{"p":"/message/content/parts/0","o":"append","v":"{}"}})"
                                      "\n\n",
                                      word));
    const auto report = next_for("/shown");
    CHECK(report->body == "h2:" + (shown += word));
    rig.server.run([&] { respond(*report->stream, 200, ""); });
  }
  rig.server.end(chat);
  CHECK(summaries(rig.next_turn()) == Words{"chatgpt: Count => one two three four"});

  const Words list{real_client("certutil"), "-d", "sql:.pki/nssdb", "-L"};
  CHECK_THAT(rig.sandbox.run(list).out, has("OneMemory CA"));
  rig.sandbox.environment["PATH"] = stand_ins;
  CHECK(rig.sandbox.run({"om-capture", "--untrust", "--yes"}).status == 0);
  CHECK_THAT(rig.sandbox.run(list).out, !has("OneMemory CA"));
}

}  // namespace om::test
