// Embeddings from a server, which is played on loopback.
#include <atomic>

#include "tests/support/scripted_server.h"
#include "tests/support/tiny_model.h"
#include "tests/support/user.h"

namespace om::test {
namespace {

using Reply = ScriptedServer::Reply;
using Request = ScriptedServer::Request;

enum class Mood { kWell, kOtherModel, kSilent, kFussy, kShort, kRagged, kNoNumbers, kDown };

// Like most real models, it gives all its vectors something in common. It answers in reverse order.
Reply answer(const Request& request, Mood mood) {
  if (mood == Mood::kSilent) return {.held = true};
  if (mood == Mood::kDown) return {.status = 404, .body = R"({"error": {"message": "no such model"}})"};
  const json::Document document(request.body);
  const json::Value inputs = document.root()["input"];
  const std::string_view model = mood == Mood::kOtherModel ? "other" : "";
  json::Writer out;
  out.begin_object().key("data").begin_array();
  for (std::size_t at = inputs.size() - (mood == Mood::kShort ? 1 : 0); at-- > 0;) {
    if (mood == Mood::kFussy && inputs[at].str().size() > 200)
      return {.status = 500, .body = R"({"error": {"message": "input is too large to process"}})"};
    Numbers vector = topic_vector(inputs[at].str(), model);
    for (const Numbers& part : {noise(model, vector.size(), 3), noise(inputs[at].str(), vector.size(), 0.3F)})
      std::ranges::transform(vector, part, vector.begin(), std::plus());
    if (mood == Mood::kRagged && at == 0) vector.pop_back();
    if (mood == Mood::kNoNumbers) vector.back() = NAN;
    out.begin_object()
        .field("index", at)
        .key("embedding")
        .list(std::vector<double>(vector.begin(), vector.end()));
    out.end_object();
  }
  return {.body = out.end_array().end_object().take()};
}

struct Served : User {
  Served() {
    quietly("om-init --embeddings tiny --url " + server.url() + "/v1");
    learn({{.id = "food", .user = "Soak the lentils", .assistant = std::string(900, '.')},
           {.id = "dog", .user = "I have a beagle.", .assistant = std::string(900, ',')}});
  }

  std::string sent_since(std::size_t requests) const {
    std::string sent;
    const std::vector<Request> all = server.requests();
    for (const Request& request : std::span(all).subspan(requests)) sent += request.body;
    return sent;
  }

  std::atomic<Mood> mood = Mood::kWell;
  ScriptedServer server{[this](const Request& request) { return answer(request, mood); }};
};

}  // namespace

TEST_CASE("a server embeds each text once and never sees a secret") {
  const Served user;
  const std::size_t before = user.server.requests().size();
  CHECK(user.turn_ids("dinner with password=hunter2hunter2") == Texts{"food"});
  CHECK(user.memory_texts("my pet") == Texts{"Has a beagle."});
  user.quietly("om-dream; om-dream --rebuild; om-dream --dry-run");
  CHECK(user.server.requests().back().path == "/v1/embeddings");
  CHECK_THAT(user.sent_since(before), has(R"("model":"tiny")") && has("dinner") && !has("hunter2") &&
                                          !has("lentils") && !has("beagle"));
}

TEST_CASE("forgetting leaves no vector of the text and needs no server to keep the others") {
  Served user;
  const auto vector_of_turn = [&](std::size_t row) {
    constexpr std::size_t kBits = 16;
    constexpr std::size_t kNumbers = 132;
    return user.files("local/index/vectors").rbegin()->second.substr(2 * kBits + row * kNumbers, kNumbers);
  };
  const Texts vectors{vector_of_turn(0), vector_of_turn(1)};
  user.mood = Mood::kDown;
  CHECK(user.shell("om-edit forget --yes food").status == 0);
  std::string all;
  for (const auto& [name, bytes] : user.files()) all += bytes;
  CHECK(contains(all, vectors[0]) != contains(all, vectors[1]));

  user.mood = Mood::kWell;
  CHECK(user.turn_ids("dinner").empty());
  CHECK(user.turn_ids("my pet") == Texts{"dog"});
}

TEST_CASE("a server that fails leaves the search to words until it is back") {
  Served user;
  std::string errors;
  std::string found;
  for (const Mood mood : {Mood::kShort, Mood::kRagged, Mood::kNoNumbers, Mood::kDown}) {
    user.mood = mood;
    const Result search = user.run({"om-grep", "lentils"});
    found += contains(search.out, "Soak") && contains(search.err, "searching by words alone") ? 'y' : 'n';
    errors += search.err;
  }
  CHECK(found == "yyyy");
  CHECK_THAT(errors, has("did not answer with one vector a text"));
  user.store_turns({{.id = "new", .user = "I play the violin.", .assistant = std::string(900, '.')}});
  CHECK(user.run({"om-dream"}).status == 0);
  CHECK_THAT(user.run({"om-status"}).out, has("embeddings last failed"));

  user.mood = Mood::kFussy;
  user.quietly("om-dream");
  CHECK(user.turn_ids("which instrument") == Texts{"new"});
  CHECK_THAT(user.run({"om-status"}).out, has("Embeddings") && !has("embeddings last failed"));
}

TEST_CASE("a silent server keeps one prompt waiting briefly and the next not at all") {
  Served user;
  user.environment["ONEMEMORY_EMBEDDINGS_WAIT"] = "600";
  user.mood = Mood::kSilent;
  const std::size_t before = user.server.requests().size();
  const auto prompt = [&](const std::string& session) {
    const std::string event =
        R"({"hook_event_name": "UserPromptSubmit", "prompt": "My beagle", "session_id": ")";
    return user.run({"om-grep", "--hook"}, event + session + "\"}").out;
  };
  CHECK_THAT(prompt("one"), has("Has a beagle."));
  CHECK_THAT(prompt("two"), has("Has a beagle."));
  user.server.await(before + 1);
  CHECK(user.server.requests().size() == before + 1);
}

TEST_CASE("another model behind the same name is noticed") {
  Served user;
  user.mood = Mood::kOtherModel;
  CHECK_THAT(user.run({"om-grep", "dinner"}).err, has("the server has another model"));
  user.quietly("om-dream");
  CHECK(user.turn_ids("dinner") == Texts{"food"});
}

TEST_CASE("a server that only a synced config names gets nothing") {
  User user;
  const ScriptedServer proxy({Reply{.status = 404}});
  user.environment["http_proxy"] = proxy.url();
  user.write(".onememory/config.json",
             R"({"embeddings": {"model": "m", "url": "http://models.invalid/v1"}})");
  user.store_turns({{.user = "I am vegetarian."}});
  CHECK_THAT(user.shell("om-dream").err, has("has not agreed"));
  CHECK_THAT(user.shell("om-grep vegetarian").err, has("has not agreed"));
  CHECK_THAT(user.shell("om-init --embeddings").err, has("config.json names the server"));
  CHECK(proxy.requests().empty());
}

}  // namespace om::test
