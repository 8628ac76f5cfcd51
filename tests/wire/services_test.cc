// Variations of the formats that the stored cases do not cover.
#include "common/wire/protobuf.h"
#include "tests/support/compress.h"
#include "tests/wire/decode.h"

namespace om::test {
namespace {

WireCase post(const std::string& url, std::string request, std::string response) {
  return {.request = {"POST", Url::parse(url).value(), {}, now()},
          .request_body = std::move(request),
          .response_body = std::move(response)};
}

std::string events(const Lines& data, const std::string& name = "") {
  std::string text;
  for (const std::string& each : data)
    text.append(name.empty() ? "" : "event: " + name + "\n").append("data: ").append(each).append("\n\n");
  return text;
}

const std::string kChatgpt = "https://chatgpt.com/backend-api/f/conversation";
const std::string kAsk =
    R"({"action":"next","conversation_id":"chat","messages":[{"id":"prompt-0123456789abcdef","author":{"role":"user"},"content":{"parts":["Q"]}}]})";

std::string added(const std::string& id, const std::string& text, int number = 0) {
  return R"({"p":"","o":"add","c":)" + std::to_string(number) +
         R"(,"v":{"message":{"id":"reply-0123456789abcdef-)" + id +
         R"(","author":{"role":"assistant"},"content":{"parts":[")" + text + R"("]}}}})";
}

std::string appended(const std::string& text) {
  return R"({"p":"/message/content/parts/0","o":"append","v":")" + text + "\"}";
}

// Returns the prompt that is decoded from a request with these `messages`, or "-" if there is no turn.
std::string prompt_of(const std::string& messages) {
  const auto turns =
      Decoding().turns(post("https://api.anthropic.com/v1/messages", R"({"messages":[)" + messages + "]}",
                            R"({"content":[{"type":"text","text":"A"}]})"));
  return turns.empty() ? "-" : turns[0].user;
}

std::string said(const Lines& parts) {
  Lines blocks;
  for (const std::string& part : parts) blocks.push_back(R"({"type":"text","text":")" + part + "\"}");
  return R"({"role":"user","content":[)" + join(blocks, ",") + "]}";
}

}  // namespace

TEST_CASE("a delta can edit an earlier message but not an index far beyond the end of an array") {
  const std::string stream = events({added("a", "One"), added("b", "Two", 1),
                                     R"({"c":0,"p":"/message/content/parts/0","o":"append","v":"!"})",
                                     R"({"p":"/message/content/parts/99999999999","o":"add","v":"x"})",
                                     R"({"c":1,"p":"/message/content/parts/0","o":"add","v":"And "})"},
                                    "delta");
  CHECK(summaries(Decoding().turns(post(kChatgpt, kAsk, stream))) == Lines{"chatgpt: Q => One!\n\nAnd Two"});
}

TEST_CASE("a stream that is handed off midway continues in another exchange") {
  Decoding decoding;
  const std::string handoff =
      R"({"type":"stream_handoff","conversation_id":"chat","options":[{"topic_id":"t"}]})";
  CHECK(decoding
            .turns(post(kChatgpt, kAsk,
                        events({added("a", ""), appended("Half")}, "delta") + events({handoff, "[DONE]"})))
            .empty());
  SECTION("from a later offset") {
    const WireCase rest =
        post(kChatgpt + "/resume", R"({"conversation_id":"chat","offset":2})",
             events({"\"v1\""}, "delta_encoding") + events({R"({"v":" and half"})"}, "delta"));
    CHECK(summaries(decoding.turns(rest)) == Lines{"chatgpt: Q => Half and half"});
  }
  SECTION("from its start") {
    const WireCase rest = post(kChatgpt + "/resume", R"({"conversation_id":"chat","offset":0})",
                               events({added("a", ""), appended("Half and half")}, "delta"));
    CHECK(summaries(decoding.turns(rest)) == Lines{"chatgpt: Q => Half and half"});
  }
  SECTION("on the socket") {
    WireCase rest = wire_case("ws-chatgpt-handoff");
    rest.response_body =
        R"([{"topic_id":"t","payload":{"type":"conversation-turn-stream","payload":{"encoded_item":"event: delta\ndata: {\"v\":\" more\"}\n\n"}}}])";
    CHECK(summaries(decoding.turns(framed(rest))) == Lines{"chatgpt: Q => Half more"});
  }
}

TEST_CASE("a regenerated or continued reply finds its prompt among recent turns") {
  Decoding decoding;
  const Turn first = decoding.turns(post(kChatgpt, kAsk, events({added("a", "Old")}, "delta"))).at(0);
  const auto again = [&](const std::string& request) {
    return decoding.turns(post(kChatgpt, request, events({added("b", "New")}, "delta")));
  };
  CHECK(again(R"({"action":"variant","parent_message_id":"unknown"})").empty());
  const Turn second = again(R"({"action":"variant","parent_message_id":"prompt-0123456789abcdef"})").at(0);
  CHECK(second.user == "Q");
  CHECK(second.id == first.id);
  const WireCase more =
      post(kChatgpt, R"({"action":"continue","parent_message_id":"reply-0123456789abcdef-b"})",
           events({added("c", "More")}, "delta"));
  CHECK(summaries(decoding.turns(more)) == Lines{"chatgpt: Q => New\n\nMore"});

  const Turn asked = decoding.turns(wire_case("claude-ai-thinking-tool")).at(0);
  const WireCase retry = with_text(wire_case("claude-ai-retry-unknown-parent"),
                                   "856dbcc9-13e1-4572-af09-11b4e30273e3", asked.id);
  CHECK(decoding.turns(retry).at(0).user == asked.user);
}

TEST_CASE("claude.ai's timeline survives a reconnect at any frame and tells a replay from a new reply") {
  const WireCase whole = wire_case("claude-ai-timeline");
  const std::string_view frames = whole.response_body;
  std::size_t last_update = 0;
  for (std::size_t at = 0; at < frames.size(); at += 5 + wire::big_endian(frames.substr(at + 1, 4))) {
    if (frames[at] != 2) last_update = at;
    WireCase before = whole;
    WireCase after = whole;
    before.response_body = frames.substr(0, at);
    after.response_body = frames.substr(at);
    Decoding decoding;
    std::vector<Turn> turns = decoding.turns(before);
    for (const Turn& turn : decoding.turns(after)) turns.push_back(turn);
    CHECK(summaries(turns) == summaries(whole.expected));
  }
  WireCase replay = whole;
  replay.response_body = frames.substr(last_update);
  Decoding decoding;
  const Turn live = decoding.turns(whole).at(0);
  const std::vector<wire::DecodeResult> replayed = decoding.results(replay);
  REQUIRE(replayed.size() == 1);
  CHECK(replayed[0].kind == wire::ResultKind::kHistory);
  CHECK(are_one_turn(replayed[0].turn, live));
}

TEST_CASE("only what a person typed counts as an agent's prompt") {
  const std::string step = R"(,{"role":"assistant","content":[{"type":"tool_use"}]},)";
  const std::string answer = R"(,{"role":"assistant","content":"Earlier"},)";
  const std::string picture = R"({"role":"user","content":[{"type":"image"}]})";
  CHECK(prompt_of(said({"One", "Two"}) + R"(,{"role":"system","content":"hook"})") == "One\nTwo");
  CHECK(prompt_of(said({"What is <environment_context> for?"})) == "What is <environment_context> for?");
  CHECK(prompt_of(said({"<skill> is a tag that I never close"})) == "<skill> is a tag that I never close");
  CHECK(prompt_of(said({"<ide_selection>x</ide_selection>Fix it<system-reminder>r</system-reminder>"})) ==
        "Fix it");
  CHECK(prompt_of(said({"Old"}) + step +
                  said({R"(The user sent a new message while you were working:\nStop\n\nAddress it.)"})) ==
        "Stop");
  CHECK(prompt_of(said({"[Fri 2026-12-25 11:42 UTC] Hi"}) + "," +
                  said({"<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>x<<<END_OPENCLAW_INTERNAL_CONTEXT>>>"})) ==
        "Hi");
  CHECK(prompt_of(said({"<command-name>/model</command-name>",
                        "<local-command-stdout>ok</local-command-stdout>", "Go"})) == "Go");
  CHECK(prompt_of(said({"Old"}) + answer +
                  said({"<command-message>init</command-message>", "Please analyse"})) == "-");
  CHECK(prompt_of(said({"Old"}) + answer + said({"[SUGGESTION MODE: guess]"})) == "-");
  CHECK(prompt_of(said({"Old"}) + answer + said({"CRITICAL: Respond with TEXT ONLY."})) == "-");
  CHECK(prompt_of(said({"Old"}) + answer + picture) == "-");
  CHECK(prompt_of(said({"Look"}) + step + picture) == "Look");
}

TEST_CASE("subagents and background requests give no turn") {
  const auto [name, header, value] = GENERATE(table<std::string, std::string, std::string>(
      {{"claude-code-tool-final", "x-claude-code-agent-id", "a1"},
       {"codex-responses-sse", "x-openai-subagent", "review"},
       {"codex-responses-sse", "x-codex-turn-metadata", R"({"thread_source":"system"})"},
       {"codex-responses-sse", "x-codex-turn-metadata", R"({"request_kind":"compaction"})"},
       {"openai-chat-stream", "x-opencode-session-id", "ses_1"},
       {"openai-chat-stream", "user-agent", "OneMemory/0.1"}}));
  WireCase given = wire_case(name);
  given.request.headers.add(header, value);
  CHECK(Decoding().results(given).at(0).kind == wire::ResultKind::kBackground);
}

TEST_CASE("a response that continues an earlier one takes its prompt and its time") {
  Decoding decoding;
  const std::string url = "https://api.openai.com/v1/responses";
  WireCase step = post(url, R"({"input":"Q"})", R"({"id":"r1","output":[{"type":"function_call"}]})");
  step.request.time -= std::chrono::minutes(5);
  CHECK(decoding.turns(step).empty());
  const Turn turn =
      decoding
          .turns(
              post(url, R"({"previous_response_id":"r1","input":[{"type":"function_call_output"}]})",
                   R"({"output":[{"type":"web_search_call"},{"type":"message","content":[{"text":"A"}]}]})"))
          .at(0);
  CHECK(turn.user == "Q");
  CHECK(turn.time == step.request.time);
}

TEST_CASE("a cut stream keeps the text of its complete events") {
  for (const auto& [name, mark] : {std::pair{"openai-responses-stream", "event: response.output_text.done"},
                                   {"anthropic-stream", "event: message_delta"},
                                   {"grok-new", "</grok:render>"},
                                   {"perplexity-markdown", "COMPLETED"},
                                   {"perplexity-workflow", "COMPLETED"}}) {
    WireCase given = wire_case(name);
    given.response_body.resize(given.response_body.find(mark));
    CHECK(summaries(Decoding().turns(given)) == summaries(given.expected));
  }
}

TEST_CASE("Perplexity's reconnect completes the dropped answer") {
  WireCase dropped = wire_case("perplexity-markdown");
  WireCase rest = dropped;
  const std::size_t cut = dropped.response_body.rfind("event:", dropped.response_body.find("/chunks/1"));
  dropped.response_body.resize(cut);
  rest.response_body.erase(0, cut);
  rest.request_body = "{}";
  Decoding decoding;
  const Turn start = decoding.turns(dropped).at(0);
  rest.request.url.target += "/reconnect/" + start.id;
  const std::vector<Turn> turns = decoding.turns(rest);
  CHECK(summaries(turns) == summaries(rest.expected));
  CHECK(turns.at(0).id == start.id);
}

TEST_CASE("server-sent events may end their lines in any way") {
  for (const char* ending : {"\r", "\r\n"}) {
    WireCase given = wire_case("anthropic-stream");
    given.response_body = ": comment\n" + given.response_body;
    given = with_text(with_text(given, R"(,"delta":)", ",\ndata:\"delta\":"), "\n", ending);
    CHECK(summaries(Decoding().turns(given, 1)) == summaries(given.expected));
  }
}

TEST_CASE("a short id never becomes an alias") {
  const Turn turn = Decoding().turns(wire_case("openai-chat-stream")).at(0);
  CHECK(turn.id.empty());
  CHECK(turn.aliases.empty());
}

TEST_CASE("a body that expands beyond the limit is refused with a message that names the limit") {
  WireCase given = wire_case("anthropic-json");
  given.response_headers.add("content-encoding", "zstd");
  given.response_body.clear();
  const std::string mebibyte = compress(Compression::kZstd, std::string(kMiB, 'x'));
  for (int count = 0; count < 65; ++count) given.response_body += mebibyte;
  CHECK_THAT(Decoding().results(given).at(0).reason, has("64 MiB"));
}

TEST_CASE("too deep a request and too slow an edit are refused with a message that names the limit") {
  WireCase deep = wire_case("anthropic-json");
  deep.request_body = std::string(100'000, '[');
  CHECK_THAT(Decoding().results(deep).at(0).reason, has("limit of 512 levels"));

  WireCase wide = wire_case("chatgpt-v1-basic");
  wide.response_body.clear();
  for (int count = 0; count < 1002; ++count)
    wide.response_body += "data: {\"o\":\"add\",\"p\":\"/list/0\",\"v\":1}\n\n";
  CHECK_THAT(Decoding().results(wide).at(0).reason, has("more than 1,000"));
}

}  // namespace om::test
