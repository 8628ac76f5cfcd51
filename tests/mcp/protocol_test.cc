#include "tests/support/assistant.h"
#include "tests/support/user.h"

namespace om::test {

TEST_CASE("the server agrees on a revision and survives any message") {
  const User user;
  Assistant assistant(user);
  const auto code = [&](const std::string& message) {
    return assistant.send(message)["error"]["code"].integer().value_or(0);
  };
  CHECK(assistant.request("roots/list", "{}")["error"]["code"].integer() == -32601);
  CHECK(assistant.request("initialize", R"({"protocolVersion":"2024-11-05"})")["result"]["protocolVersion"]
            .str() == "2024-11-05");
  CHECK(assistant.request("initialize", R"({"protocolVersion":7})")["result"]["protocolVersion"].str() ==
        "2025-11-25");
  CHECK(code("{nonsense") == -32700);
  CHECK(code(std::string(100'000, '[')) == -32700);
  CHECK(code("[]") == -32600);
  CHECK(code(R"({"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":["x"]}})") == -32602);
  CHECK(
      assistant
          .send(
              R"([{"jsonrpc":"2.0","method":"notifications/initialized"},{"jsonrpc":"2.0","id":7,"method":"ping"}])")
          .dump() == R"([{"jsonrpc":"2.0","id":7,"result":{}}])");
  CHECK_THAT(assistant.call("search_memory"), has("error: \"query\" must be"));
  CHECK_THAT(assistant.call("remember", R"({"content":"x","category":"misc"})"),
             has("error:") && has("identity"));
  const Result end = assistant.leave();
  CHECK((end.status == 0 && end.out.empty() && end.err.empty()));
}

TEST_CASE("an assistant sees other tools' writes and its own memories persist") {
  const User user;
  Assistant assistant(user);
  CHECK_THAT(assistant.call("get_context"), has("Nothing is known"));
  user.learn({{.source = "chatgpt",
               .conversation = "c1",
               .user = "My name is Ada. How do zeppelins steer?",
               .assistant = "With rudders."}});
  CHECK_THAT(assistant.call("get_context"), has("<onememory>") && has("Ada"));
  CHECK_THAT(assistant.call("search_memory", R"({"query":"zeppelin"})"), has("rudders") && has("chatgpt"));
  CHECK_THAT(assistant.call("get_recent_conversations"), has("zeppelins") && has("c1"));

  for (int twice = 0; twice < 2; ++twice) {
    CHECK_THAT(assistant.call("remember", R"({"content":"Keeps bees.","category":"knowledge"})"),
               has("Remembered"));
  }
  CHECK_THAT(assistant.call("list_memories", R"({"limit":1})"), has("Keeps bees.") && has("offset 1"));
  CHECK_THAT(assistant.call("list_memories", R"({"offset":1})"),
             has("Ada") && !has("bees") && !has("offset"));
  CHECK_THAT(assistant.call("list_memories", R"({"user_id":"work"})"), !has("bees"));
  user.quietly("rm -r .onememory/cortex .onememory/local/index; om-dream");
  CHECK_THAT(assistant.call("search_memory", R"({"query":"bee"})"), has("Keeps bees."));
  CHECK(user.memories("bees").at(0).by == Author::kAssistant);
}

}  // namespace om::test
