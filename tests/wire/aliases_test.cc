// Gives the real om-parse the same exchanges as a transcript, an export or a HAR file.
#include "common/base/json/writer.h"
#include "tests/wire/decode.h"

namespace om::test {
namespace {

void write_headers(json::Writer& out, const Headers& headers) {
  out.key("headers").begin_array();
  for (const auto& [name, value] : headers)
    out.begin_object().field("name", name).field("value", value).end_object();
  out.begin_object().field("name", "Content-Encoding").field("value", "br").end_object().end_array();
}

// Returns a HAR file as Chrome saves it.
std::string har_of(const std::vector<WireCase>& cases, json::Layout layout = json::Layout::kIndented) {
  json::Writer out(layout);
  out.begin_object()
      .key("log")
      .begin_object()
      .field("version", "1.2")
      .key("pages")
      .raw(R"([{"title":"\"entries\": ["}])");
  out.key("entries").begin_array();
  for (const WireCase& given : cases) {
    const bool is_socket = given.status == 101;
    out.begin_object().field("startedDateTime", "2026-10-01T10:00:00.000Z");
    out.key("request").begin_object().field("method", given.request.method).field("url", given.url);
    write_headers(out, given.request.headers);
    out.key("postData")
        .begin_object()
        .field("text", is_socket ? "" : given.request_body)
        .end_object()
        .end_object();
    out.key("response").begin_object().field("status", given.status);
    write_headers(out, given.response_headers);
    out.key("content").begin_object();
    if (contains(given.name, "timeline")) {
      out.field("encoding", "base64").field("text", base64_of(given.response_body));
    } else if (!is_socket) {
      out.field("text", given.response_body);
    }
    out.end_object().end_object().key("_webSocketMessages").begin_array();
    for (const auto& [type, body] :
         {std::pair{"send", &given.request_body}, {"receive", &given.response_body}}) {
      for (const std::string_view line : split(is_socket ? trim(*body) : "", '\n')) {
        if (!line.empty()) out.begin_object().field("type", type).field("data", line).end_object();
      }
    }
    out.end_array().end_object();
  }
  return out.end_array().field("comment", "").end_object().end_object().take();
}

Result parse(const std::string& text) {
  const Sandbox sandbox;
  return sandbox.run({"om-parse", sandbox.write("file.json", text)});
}

}  // namespace

TEST_CASE("a HAR file gives the turn of every case") {
  for (const WireCase& given : wire_cases()) {
    CAPTURE(given.name);
    const Result result = parse(har_of({given}));
    CHECK(result.status == 0);
    const bool may_be_incognito = contains(given.name, "timeline");
    CHECK(summaries(turns_in(result.out)) == summaries(may_be_incognito ? std::nullopt : given.expected));
    CHECK(contains(result.err, "incognito") == may_be_incognito);
  }
}

TEST_CASE("a truncated or damaged HAR file gives the turns that it has and a message about the rest") {
  const WireCase chat = wire_case("chatgpt-v1-basic");
  const std::string two = har_of({chat, wire_case("grok-new")}, json::Layout::kCompact);
  CHECK(turns_in(parse(two).out).size() == 2);
  const Result cut = parse(two.substr(0, two.size() - 200));
  CHECK(cut.status == 2);
  CHECK(summaries(turns_in(cut.out)) == summaries(chat.expected));
  CHECK_THAT(parse(har_of({})).err, has("no request to a known chat service"));
  std::string damaged = two;
  const Result skipped = parse(damaged.insert(two.rfind("\"status\""), "?"));
  CHECK(summaries(turns_in(skipped.out)) == summaries(chat.expected));
  CHECK_THAT(skipped.err, has("skipped") && !has("ends before"));
  WireCase unsaved = chat;
  unsaved.response_body.clear();
  CHECK_THAT(parse(har_of({unsaved})).err, has("did not save the response"));
}

TEST_CASE("a temporary chat in a HAR file is not imported even if its WebSocket comes first") {
  const WireCase asked = with_text(wire_case("chatgpt-handoff"), R"("action")",
                                   R"("history_and_training_disabled":true,"action")");
  CHECK(parse(har_of({wire_case("ws-chatgpt-handoff"), asked})).out.empty());
}

TEST_CASE("an exchange and its transcript or export are one turn") {
  WireCase given;
  std::string file;
  SECTION("ChatGPT") {
    given = wire_case("chatgpt-history-paged");
    file = "[" + wire_case("chatgpt-history-tree").response_body + "]";
  }
  SECTION("Claude Code") {
    const std::string id = GENERATE("msg_01d70820fe119a72d1", "msg_1");
    given = with_text(wire_case("claude-code-tool-final"), "msg_01d70820fe119a72d1", id);
    file =
        R"({"type":"user","uuid":"u","sessionId":"s","message":{"content":"Which compiler does the café project use?"}})"
        "\n"
        R"({"type":"assistant","message":{"id":")" +
        id +
        R"(","content":"It uses `clang++`."}})"
        "\n";
  }
  SECTION("Codex") {
    given = wire_case("codex-responses-sse");
    file = R"({"type":"session_meta","payload":{"id":"8562a5ab-593a-4743-94c4-45c6de19ec02"}})"
           "\n";
    if (GENERATE(false, true)) {
      given.request.headers.add("x-codex-turn-metadata", R"({"turn_id":"01a2ad7c-b857-7c33-ba39"})");
      file += R"({"type":"event_msg","payload":{"type":"task_started","turn_id":"01a2ad7c-b857-7c33-ba39"}})"
              "\n";
    }
    file +=
        R"({"type":"event_msg","payload":{"type":"user_message","message":"Is main.cpp encoded as UTF-8? It contains “µs”."}})"
        "\n";
  }
  SECTION("Gemini CLI") {
    given = wire_case("gemini-code-assist");
    given.request.time = parse_time("2026-10-01T10:00:04.5Z").value();
    file =
        R"({"sessionId":"s","projectHash":"h","messages":[{"id":"1","type":"user","timestamp":"2026-10-01T10:00:02Z",
           "content":"What does ½ + ¼ equal?"},{"id":"2","type":"gemini","content":"I will check.\n\nIt equals ¾."}]})";
  }
  SECTION("Google Takeout") {
    given = wire_case("gemini-web");
    given.request.time = parse_time("2026-10-01T10:00:00Z").value();
    file =
        R"([{"header":"Gemini Apps","title":"Prompted Suggest a dessert & a drink.","time":"2026-10-01T10:00:03Z",
           "products":["Gemini Apps"],"safeHtmlItem":[{"html":"<p>Crème brûlée 🍮<br>with &quot;<b>café</b>&quot;.</p>"}]}])";
  }
  const Result parsed = parse(file);
  INFO(parsed.err);
  CHECK(are_one_turn(Decoding().turns(given).at(0), turns_in(parsed.out).at(0)));
}

}  // namespace om::test
