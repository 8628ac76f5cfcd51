#include "tests/memory/llm/model_user.h"
#include "tests/support/assistant.h"

namespace om::test {
namespace {

// A user with one turn, which stays pending through each failure and is finally read.
class FailingUser : public ModelUser {
 public:
  FailingUser() { store_turns({said("a", "I live in Oslo. " + kBees.quote + ".")}); }

  std::string warning_for(const Reply& failure, std::string_view outcome, std::size_t attempts = 1) {
    const ScriptedServer server(std::vector<Reply>{failure});
    // Use a new model name each time, because a turn that failed is not retried at once.
    set(fmt::format(R"("url":"{}","name":"m{}","timeout":{})", server.url(), ++models_,
                    failure.held ? 0.1 : 60));
    std::string warning = dream();
    CHECK(server.requests().size() == attempts);
    CHECK_THAT(all_in("dreamlog"), has(fmt::format(R"("model":"m{}","outcome":"{}")", models_, outcome)));
    return warning;
  }

  void recover() const {
    CHECK(memory_texts() == Texts{"Lives in Oslo."});
    CHECK_THAT(run({"om-status"}).out, has("turns pending: 1") && has("Problem: the model"));
    const ScriptedServer server(proposing({kBees}));
    set(fmt::format(R"("url":"{}","name":"m{}")", server.url(), models_));
    quietly("om-dream");
    CHECK(memory_texts() == Texts{"Keeps bees.", "Lives in Oslo."});
  }

 private:
  int models_ = 0;
};

Reply refused_parameter(std::string_view name) {
  return {400, fmt::format(R"({{"error":{{"message":"Unsupported.","param":"{}"}}}})", name)};
}

}  // namespace

TEST_CASE("a failing server leaves turns pending and is reported while the rules still run") {
  FailingUser user;
  const Texts soon{"retry-after-ms: 1"};
  CHECK_THAT(user.warning_for({429, R"({"error":{"type":"insufficient_quota"}})"}, "quota"),
             has("is exhausted; turns pending: 1"));
  CHECK_THAT(user.warning_for({429, "", soon}, "rate_limit", 4), has("429"));
  CHECK_THAT(user.warning_for({500, "", soon}, "server", 4), has("500"));
  CHECK_THAT(user.warning_for({401}, "key"), has("ONEMEMORY_KEY_127_0_0_1"));
  CHECK_THAT(user.warning_for({.held = true}, "timeout"), has("model.timeout"));
  user.recover();
}

TEST_CASE("an unusable answer is not taken for an empty one") {
  FailingUser user;
  CHECK_THAT(
      user.warning_for({200, R"({"choices":[{"message":{"content":null,"refusal":"No."}}]})"}, "refusal"),
      has("declined"));
  CHECK_THAT(user.warning_for(completion(R"({"proposals":[]})", "length"), "cut"), has("cut short"));
  CHECK_THAT(user.warning_for(completion(R"(<think>{"proposals":[]})"), "cut"), has("cut short"));
  CHECK_THAT(user.warning_for(completion("Nothing to add."), "malformed"), has("not the JSON"));
  CHECK_THAT(user.warning_for(completion(R"({"proposals":[{"turn":"t1","action":"delete"}]})"), "malformed"),
             has("not the JSON"));
  user.recover();
}

TEST_CASE("a temporary failure is retried and a rejected parameter is dropped") {
  const ScriptedServer server([failures = 0](const Request& request) mutable {
    if (++failures <= 2) return Reply{failures == 1 ? 429 : 503, "", {"Retry-After: 0.01"}};
    for (const char* name : {"max_tokens", "temperature", "reasoning_effort", "response_format"}) {
      if (json::Document(request.body).root()[name]) return refused_parameter(name);
    }
    return completion("<think>{hm}</think>\n```json\n" + answer_to(request, {kBees}) + "\n```");
  });
  const ModelUser user(server);
  user.learn({said("a", kBees.quote)});
  CHECK(user.memory_texts() == Texts{"Keeps bees."});
  CHECK_THAT(server.requests().back().body, has("max_completion_tokens"));
}

TEST_CASE("a rejection that names no parameter is retried with fewer parameters") {
  const ScriptedServer server([](const Request& request) {
    if (!contains(request.body, "reasoning_effort")) return proposing({kBees})(request);
    return Reply{400, R"([{"error":{"code":400,"message":"Request contains an invalid argument."}}])"};
  });
  const ModelUser user(server);
  user.learn({said("a", kBees.quote)});
  CHECK(user.memory_texts() == Texts{"Keeps bees."});
  CHECK_THAT(server.requests().back().body, has("json_schema") && has("temperature"));
}

TEST_CASE("a rejected turn is reported and later requests keep all their parameters") {
  const ScriptedServer server([](const Request& request) {
    if (!contains(request.body, "poison")) return proposing({kBees})(request);
    return Reply{400, R"([{"error":{"code":400,"message":"Not that."}}])"};
  });
  const ModelUser user(server);
  user.store_turns({said("a", "Name a poison.", 1), said("b", kBees.quote, 2)});
  CHECK_THAT(user.dream(), has("answered 400: Not that.; turns pending: 1"));
  for (const Request& request : server.requests()) {
    if (!contains(request.body, "poison"))
      CHECK_THAT(request.body, has("json_schema") && has("reasoning_effort"));
  }
  CHECK(user.memory_texts() == Texts{"Keeps bees."});
}

TEST_CASE("a cloud model behind loopback is used only on a device that approved it") {
  const ScriptedServer server(proposing({kBees}));
  const ModelUser user;
  user.set(fmt::format(R"("url":"{}","name":"gpt-oss:120b-cloud")", server.url()));
  user.store_turns({said("a", kBees.quote)});
  CHECK_THAT(user.dream(), has("has not agreed to send turns to Ollama's cloud"));
  CHECK(server.requests().empty());
  user.quietly("om-dream --allow-model; om-dream");
  CHECK(user.memory_texts() == Texts{"Keeps bees."});
}

TEST_CASE("a turn that always fails delays no other turn and is not retried for ever") {
  const ScriptedServer server([](const Request& request) {
    return contains(request.body, "poison") ? completion("", "content_filter")
                                            : proposing({kBees, kCello})(request);
  });
  const ModelUser user(server);
  user.store_turns({said("a", "Name a poison.", 1), said("b", kBees.quote, 2), said("c", kCello.quote, 3)});
  CHECK_THAT(user.dream(), has("turns pending: 1"));
  CHECK(user.memory_texts() == Texts{"Keeps bees.", "Plays the cello."});
  const std::size_t asked = server.requests().size();
  user.shell("for run in 1 2 3 4; do om-dream; done");
  CHECK(server.requests().size() == asked + 2);
  CHECK(user.pending() == 1);
}

TEST_CASE("a prompt that the server silently truncated is sent again in parts") {
  const ScriptedServer server(proposing({}));
  const ModelUser user(server, R"(,"context":16384)");
  std::vector<Turn> turns;
  turns.reserve(8);
  for (int n = 0; n < 8; ++n)
    turns.push_back(said(std::to_string(n), join(Texts(100, "Paint the fence."), " ")));
  user.learn(turns);
  CHECK_THAT(user.all_in("dreamlog"), has("too_long"));
  CHECK((server.requests().size() == 3 && user.pending() == 0));
}

TEST_CASE("a missing key is reported before any work and the rules still run") {
  // This proxy catches any request, so nothing leaves the machine.
  const ScriptedServer proxy(std::vector<Reply>{{403}});
  ModelUser user;
  user.environment["https_proxy"] = proxy.url();
  user.set(R"("url":"https://api.openai.com/v1","name":"any")");
  user.store_turns({said("a", "I live in Oslo.")});
  CHECK_THAT(user.dream(), has("has not agreed to send turns to"));
  user.quietly("om-dream --allow-model");
  CHECK_THAT(user.run({"om-dream", "--dry-run"}).err, has("OPENAI_API_KEY is not set"));
  CHECK_THAT(user.dream(), has("OPENAI_API_KEY is not set"));
  CHECK(user.memory_texts() == Texts{"Lives in Oslo."});
  CHECK_THAT(user.run({"om-status"}).out, has("Problem: OPENAI_API_KEY is not set"));
  CHECK(proxy.requests().empty());
}

TEST_CASE("a slow model blocks no other tool and is not asked twice") {
  ScriptedServer server([](const Request& request) {
    Reply reply = proposing({kBees})(request);
    reply.held = true;
    return reply;
  });
  const ModelUser user(server, "", R"(,"mcp":{"wait":60})");
  user.store_turns({said("turn1", kBees.quote)});
  Process slow = user.start({"om-dream"});
  server.await(1);

  user.learn({said("turn2", "I live in Oslo.")});
  user.quietly("om-edit forget --yes turn1");
  CHECK(user.memory_texts() == Texts{"Lives in Oslo."});
  server.release();
  CHECK(slow.finish().status == 0);
  CHECK_THAT(user.all_in(""), !has("bees"));

  user.store_turns({said("turn3", "I am vegetarian.")});
  CHECK_THAT(Assistant(user).call("get_context"), has("Is vegetarian"));
  CHECK(server.requests().size() == 1);
}

}  // namespace om::test
