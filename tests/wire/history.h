// The responses that a page gets when it opens a conversation again. Each has the turn of one case in cases/.
#pragma once

#include <string>
#include <string_view>

#include "common/base/json/writer.h"
#include "tests/wire/cases.h"

namespace om::test {

inline WireCase exchange_at(const std::string& method, const std::string& url, std::string response) {
  return {.url = url,
          .request = {.method = method, .url = *Url::parse(url), .time = now()},
          .response_body = std::move(response)};
}

// `turns` are JSON, newest first.
inline WireCase gemini_page(const std::string& turns) {
  return exchange_at(
      "POST", "https://gemini.google.com/u/1/_/BardChatUi/data/batchexecute?rpcids=other%2ChNvQHb&hl=en",
      ")]}'\n\n99\n[[\"wrb.fr\",\"other\",\"[1]\"],[\"wrb.fr\",\"hNvQHb\"," +
          json::Writer().value("[[" + turns + "],\"next page\"]").take() + "]]\n");
}

// The turn of "gemini-web", said at 2026-10-01T10:00:00Z.
inline const std::string kGeminiTurn =
    R"([["c_00aa11bb22cc33dd","r_44ee55ff66007711"],null,[["Suggest a dessert & a drink."]],)"
    R"([[["rc_01",["Crème brûlée 🍮\nwith \"café\"."]],["rc_02",["Another draft."]]]],[1790848800,5000]])";

// The turn of "perplexity-markdown". `fields` are added to it.
inline WireCase perplexity_page(const std::string& fields = "") {
  return exchange_at("GET", "https://www.perplexity.ai/rest/thread/how-deep-is-Ab3",
                     R"({"has_next_page":true,"entries":[{)" + fields +
                         R"("backend_uuid":"f43b7e09-9789-4db9-9ed7-1c7ff7451a09","read_write_token":"TOKEN",
      "context_uuid":"435af9e5-8cbe-4a3b-a820-7a6cd57dbbe7","query_str":"How deep is Þingvallavatn?",
      "updated_datetime":"2026-10-01T10:00:00.123456","blocks":[{"intended_usage":"ask_text",
      "markdown_block":{"answer":"About 114 m at its deepest.[1]"}}]},{"query_str":"And now?","blocks":[]}]})");
}

// `call` is "response-node" or "load-responses".
inline WireCase grok_page(const std::string& call, const std::string& messages) {
  const bool is_tree = call == "response-node";
  return exchange_at(
      is_tree ? "GET" : "POST",
      "https://grok.com/rest/app-chat/conversations/a4201977-b736-4f8f-8f58-b275fa25d716/" + call,
      std::string(is_tree ? R"({"responseNodes":[)" : R"({"responses":[)") + messages + "]}");
}

// The two messages of "grok-new".
inline const std::string kGrokPrompt =
    R"({"responseId":"4c426195-fdba-41f0-a974-fa48fe62a540","sender":"human","message":"İstanbul hangi kıtada?",)"
    R"("createTime":"2026-10-01T10:00:00Z"})";
inline const std::string kGrokReply =
    R"({"responseId":"3c5d59d2-01b6-4c7c-99cc-72977d8c9ee1","sender":"ASSISTANT","createTime":"2026-10-01T10:00:02Z",)"
    R"("parentResponseId":"4c426195-fdba-41f0-a974-fa48fe62a540","message":"Hem Avrupa’da hem Asya’da.<grok:render/>"})";

// The case "claude-ai-timeline" as a later connection replays it: its reply is complete when first seen.
inline WireCase timeline_replay() {
  // A tag is the field's number, times eight, plus 2 for bytes.
  const auto field = [](char tag, const std::string& bytes) {
    std::string encoded(1, tag);
    std::size_t size = bytes.size();
    for (; size >= 0x80; size >>= 7) encoded += static_cast<char>(size | 0x80);
    return encoded + static_cast<char>(size) + bytes;
  };
  const auto frame = [&](const std::string& update) {
    const std::string event = field('\x0A', field('\x0A', update));
    return std::string(3, '\0') + static_cast<char>(event.size() >> 8) + static_cast<char>(event.size()) +
           event;
  };
  const auto message = [&](const std::string& id, const std::string& parent, char role) {
    return field('\x1A', field('\x0A', id) + field('\x12', "10cb83a7-0625-47ae-90a3-84a7c1c06424") + '\x18' +
                             role + "\x30\x01" + field('\x5A', parent));
  };
  const auto text = [&](const std::string& id, const std::string& words) {
    return field('\x22', field('\x0A', "group " + id) + field('\x12', id) + "\x20\x01") +
           field('\x2A', field('\x0A', "block " + id) + field('\x12', "group " + id) + field('\x4A', words));
  };
  const std::string prompt = "15eb710b-2458-4020-9597-5feb537b8ad9";
  const std::string reply = "14826f29-24b7-4049-b82d-8f3b4a27a44f";
  WireCase replay = wire_case("claude-ai-timeline");
  replay.response_body = frame(message(prompt, "root", 1) + message(reply, prompt, 2)) +
                         frame(text(prompt, replay.expected->user) + text(reply, replay.expected->assistant));
  return replay;
}

}  // namespace om::test
