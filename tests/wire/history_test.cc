// Conversations that a page opens again.
#include "tests/wire/history.h"

#include "common/store/records/future_dates.h"
#include "tests/wire/decode.h"

namespace om::test {
namespace {

std::string grok_message(const std::string& id, const std::string& parent, int second) {
  return R"({"responseId":")" + id + R"(","parentResponseId":")" + parent + R"(","sender":")" +
         (id.starts_with('q') ? "human" : "assistant") + R"(","message":")" + id +
         R"(","createTime":"2026-10-01T10:00:0)" + std::to_string(second) + "Z\"}";
}

}  // namespace

TEST_CASE("a conversation that is opened again gives the turn that was seen live") {
  const std::string grok_messages = kGrokReply + ',' + kGrokPrompt;
  for (const auto& [name, page] : {std::pair{"gemini-web", gemini_page(kGeminiTurn)},
                                   {"perplexity-markdown", perplexity_page()},
                                   {"grok-new", grok_page("load-responses", grok_messages)},
                                   {"claude-ai-timeline", timeline_replay()}}) {
    const std::string live = name;
    CAPTURE(live);
    const Turn seen = Decoding().turns(wire_case(live)).at(0);
    for (const std::size_t piece : {1, 7, 1 << 20}) {
      const std::vector<wire::DecodeResult> results = Decoding().results(page, piece);
      REQUIRE(results.size() == 1);
      const Turn& turn = results[0].turn;
      CHECK(results[0].kind == wire::ResultKind::kHistory);
      CHECK(summaries(std::vector{turn}) == summaries(std::vector{seen}));
      CHECK(turn.id == seen.id);
      CHECK(turn.conversation == seen.conversation);
      CHECK(is_misdated(turn) == (live == "claude-ai-timeline"));
      if (!is_misdated(turn)) CHECK(format_time(*turn.time).starts_with("2026-10-01T10:00:00"));
    }
  }
}

TEST_CASE("Gemini's history comes out oldest first, and its other calls are not read") {
  const std::string later =
      R"([["c_00aa11bb22cc33dd","r_2"],null,[["Thanks"]],[[["rc",["Welcome"]]]],[1790848900]])";
  const std::vector<Turn> turns = Decoding().turns(gemini_page(later + ',' + kGeminiTurn));
  REQUIRE(turns.size() == 2);
  CHECK(turns[1].user == "Thanks");
  const WireCase other =
      exchange_at("POST", "https://gemini.google.com/_/BardChatUi/data/batchexecute?rpcids=MaZiqc", "");
  CHECK(wire::find_endpoint(other.request) == nullptr);
}

TEST_CASE("Grok's tree and its batches of texts may come in any order") {
  const std::string orphan =
      R"({"responseId":"a1","sender":"assistant","message":"a1","createTime":"2026-10-01T10:00:02Z"})";
  const std::vector<WireCase> parts{
      grok_page("response-node",
                R"({"responseId":"q1","sender":"human"},{"responseId":"a1","parentResponseId":"q1"})"),
      grok_page("load-responses", grok_message("q1", "", 1)), grok_page("load-responses", orphan)};
  std::vector<std::size_t> order{0, 1, 2};
  do {
    Decoding decoding;
    std::vector<Turn> turns;
    for (const std::size_t at : order)
      std::ranges::copy(decoding.turns(parts[at]), std::back_inserter(turns));
    CHECK(summaries(turns) == Lines{"grok: q1 => a1"});
  } while (std::ranges::next_permutation(order).found);
}

TEST_CASE("Grok's history leaves out control messages and abandoned branches") {
  const Lines messages{grok_message("q1", "", 0),
                       grok_message("a1 old", "q1", 1),
                       grok_message("q2 old", "a1 old", 2),
                       grok_message("a2 old", "q2 old", 3),
                       grok_message("a1", "q1", 4),
                       grok_message("q2", "a1", 5),
                       grok_message("a control", "q2", 6).insert(1, R"("isControl":true,)"),
                       grok_message("a2", "a control", 7)};
  CHECK(summaries(Decoding().turns(grok_page("load-responses", join(messages, ",")))) ==
        Lines{"grok: q1 => a1", "grok: q2 => a2"});
}

TEST_CASE("an old turn whose date cannot be read does not count as new") {
  CHECK(is_misdated(Decoding().turns(with_text(perplexity_page(), "2026-10-01T", "01/10/2026 ")).at(0)));
}

TEST_CASE("an incognito thread of Perplexity is marked as temporary") {
  CHECK(Decoding().results(perplexity_page(R"("privacy_state":"INCOGNITO",)")).at(0).temporary == true);
}

TEST_CASE("history in an unknown shape is reported, but a side request on the same path is not") {
  const std::string id = "a4201977-b736-4f8f-8f58-b275fa25d716";
  const auto results = [](const std::string& url) {
    return Decoding().results(exchange_at("GET", url, R"({"v2":[]})"));
  };
  for (const std::string path :
       {"https://chatgpt.com/backend-api/conversations/", "https://www.perplexity.ai/rest/thread/",
        "https://claude.ai/api/organizations/o/chat_conversations/"}) {
    CHECK(results(path + id).at(0).kind == wire::ResultKind::kUnreadable);
    CHECK(results(path + "list_recent").empty());
  }
  CHECK(results("https://grok.com/rest/app-chat/conversations/" + id + "/response-node").at(0).kind ==
        wire::ResultKind::kUnreadable);
  CHECK(Decoding().results(gemini_page("{}")).at(0).kind == wire::ResultKind::kUnreadable);
}

}  // namespace om::test
