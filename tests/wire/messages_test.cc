#include "common/wire/chatgpt_messages.h"
#include "common/wire/claude_ai_messages.h"
#include "tests/support/test.h"

namespace om::test {

TEST_CASE("ChatGPT's markers give names and labels but no citations") {
  using wire::resolve_chatgpt_markers;
  CHECK(resolve_chatgpt_markers("In \uE200entity\uE202[\"city\",\"Oslo\",0]\uE201.") == "In Oslo.");
  CHECK(resolve_chatgpt_markers("See \uE200url\uE202docs\uE202https://a.example\uE201") == "See docs");
  CHECK(resolve_chatgpt_markers("True.  \uE200cite\uE202turn0\uE202turn1\uE201 So") == "True. So");
  CHECK(resolve_chatgpt_markers("Cut\uE200cite\uE202tu") == "Cut");
  CHECK(resolve_chatgpt_markers("Old 【5†source】. 【注意】\uE000") == "Old. 【注意】\uE000");
}

TEST_CASE("a ChatGPT tree gives its newest branch and survives a cycle") {
  const auto node = [](const std::string& id, const std::string& parent, const std::string& role, int time) {
    return '"' + id + R"(":{"parent":")" + parent + R"(","message":{"id":")" + id + R"(","create_time":)" +
           std::to_string(1790000000 + time) + R"(,"author":{"role":")" + role +
           R"("},"content":{"content_type":"text","parts":["text of )" + id + R"("]}}})";
  };
  const std::string nodes = node("new", "ask", "assistant", 9) + "," + node("old", "ask", "assistant", 2) +
                            "," + node("ask", "loop", "user", 1) + "," + node("loop", "ask", "system", 0);
  const json::Document tree(R"({"id":"c","mapping":{)" + nodes + "}}");
  const std::vector<Turn> turns = wire::chatgpt_turns(tree.root());
  REQUIRE(turns.size() == 1);
  CHECK(turns[0].id == "ask");
  CHECK(turns[0].conversation == "c");
  CHECK(turns[0].assistant == "text of new");
  CHECK(turns[0].aliases == std::vector<std::string>{"new"});
  CHECK(turns[0].time == from_unix_time(1790000001));
}

TEST_CASE("a claude.ai conversation gives the text blocks of its current branch") {
  const json::Document conversation(R"({"uuid":"c","current_leaf_message_uuid":"a1","chat_messages":[
    {"uuid":"u","sender":"human","text":"flat","content":[
      {"type":"injected_prompt_block","text":"memory"},{"type":"text","text":"Hi"}]},
    {"uuid":"a1","parent_message_uuid":"u","sender":"assistant","content":[
      {"type":"text","text":"One "},{"type":"tool_use"},{"type":"text","text":"Two"}]},
    {"uuid":"a2","parent_message_uuid":"u","sender":"assistant","text":"Abandoned"}]})");
  const std::vector<Turn> turns = wire::claude_ai_turns(conversation.root());
  REQUIRE(turns.size() == 1);
  CHECK(turns[0].user == "Hi");
  CHECK(turns[0].assistant == "One\n\nTwo");
  CHECK(turns[0].aliases == std::vector<std::string>{"a1"});
}

}  // namespace om::test
