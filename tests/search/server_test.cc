// Embeddings from a mock server on loopback.
#include <atomic>

#include "common/base/util/hash.h"
#include "common/search/index/bytes.h"
#include "tests/support/scripted_server.h"
#include "tests/support/tiny_model.h"
#include "tests/support/user.h"

namespace om::test {
namespace {

using Reply = ScriptedServer::Reply;
using Request = ScriptedServer::Request;

enum class Behaviour {
  kNormal,
  kOtherModel,
  kHangs,
  kRejectsLongInput,
  kOmitsVector,
  kUnevenSizes,
  kNoNumbers,
  kDown,
  kHoldsSoup
};

// As with most real models, all vectors share a common component. The items are returned in reverse order.
Reply answer(const Request& request, Behaviour behaviour) {
  if (behaviour == Behaviour::kHangs) return {.held = true};
  if (behaviour == Behaviour::kDown)
    return {.status = 404, .body = R"({"error": {"message": "no such model"}})"};
  const json::Document document(request.body);
  const json::Value inputs = document.root()["input"];
  const std::string_view model = behaviour == Behaviour::kOtherModel ? "other" : "";
  json::Writer out;
  out.begin_object().key("data").begin_array();
  for (std::size_t at = inputs.size() - (behaviour == Behaviour::kOmitsVector ? 1 : 0); at-- > 0;) {
    if (behaviour == Behaviour::kRejectsLongInput && inputs[at].str().size() > 200)
      return {.status = 500, .body = R"({"error": {"message": "input is too large to process"}})"};
    Numbers vector = topic_vector(inputs[at].str(), model);
    for (const Numbers& part : {noise(model, vector.size(), 3), noise(inputs[at].str(), vector.size(), 0.3F)})
      std::ranges::transform(vector, part, vector.begin(), std::plus());
    if (behaviour == Behaviour::kUnevenSizes && at == 0) vector.pop_back();
    if (behaviour == Behaviour::kNoNumbers) vector.back() = NAN;
    out.begin_object()
        .field("index", at)
        .key("embedding")
        .list(std::vector<double>(vector.begin(), vector.end()));
    out.end_object();
  }
  return {.body = out.end_array().end_object().take(),
          .held = behaviour == Behaviour::kHoldsSoup && contains(request.body, "soup")};
}

struct UserWithServer : User {
  UserWithServer() {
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

  std::atomic<Behaviour> behaviour = Behaviour::kNormal;
  ScriptedServer server{[this](const Request& request) { return answer(request, behaviour); }};
};

}  // namespace

TEST_CASE("a server embeds each text once and never sees a secret") {
  const UserWithServer user;
  const std::size_t before = user.server.requests().size();
  CHECK(user.turn_ids("dinner with password=hunter2hunter2") == Texts{"food"});
  CHECK(user.memory_texts("my pet") == Texts{"Has a beagle."});
  user.quietly("om-dream; om-dream --rebuild; om-dream --dry-run");
  CHECK(user.server.requests().back().path == "/v1/embeddings");
  CHECK_THAT(user.sent_since(before), has(R"("model":"tiny")") && has("dinner") && !has("hunter2") &&
                                          !has("lentils") && !has("beagle"));
}

TEST_CASE("forgetting deletes the text's vector and keeps the others without calling the server") {
  UserWithServer user;
  const auto vector_of_turn = [&](std::size_t row) {
    constexpr std::size_t kStartsAndBits = 3 * 4 + 2 * 16;
    constexpr std::size_t kNumbers = 132;
    return user.files("local/index/vectors")
        .rbegin()
        ->second.substr(kStartsAndBits + row * kNumbers, kNumbers);
  };
  const Texts vectors{vector_of_turn(0), vector_of_turn(1)};
  user.behaviour = Behaviour::kDown;
  CHECK(user.shell("om-edit forget --yes food").status == 0);
  std::string all;
  for (const auto& [name, bytes] : user.files()) all += bytes;
  CHECK(contains(all, vectors[0]) != contains(all, vectors[1]));

  user.behaviour = Behaviour::kNormal;
  CHECK(user.turn_ids("dinner").empty());
  CHECK(user.turn_ids("my pet") == Texts{"dog"});
}

TEST_CASE("a turn that is forgotten while it is being embedded leaves no vector") {
  UserWithServer user;
  user.store_turns({{.id = "soup", .user = "Cook the soup"}, {.id = "tune", .user = "Tune the violin"}});
  user.behaviour = Behaviour::kHoldsSoup;
  const std::size_t before = user.server.requests().size();
  Process writer = user.start({"om-dream", "--embed"});
  user.server.await(before + 2);  // The first request checks that the model is the same.
  REQUIRE_THAT(user.server.requests().back().body, has("soup"));
  CHECK(user.shell("om-edit forget --yes soup").status == 0);
  user.server.release();
  CHECK(writer.finish().status == 0);

  // Each row ends with a hash of its text.
  std::string cache;
  for (const auto& [name, bytes] : user.files("local/index/vectors")) cache += bytes;
  CHECK(contains(cache, index::bytes_of(hash("Tune the violin", 0))));
  CHECK_FALSE(contains(cache, index::bytes_of(hash("Cook the soup", 0))));
  CHECK_THAT(user.sent_since(before), !has("lentils"));
  CHECK_THAT(user.run({"om-status", "--json"}).out, has(R"("waiting":0)"));
}

TEST_CASE("the newest turns are embedded first in whatever order they came, and om-score calls no server") {
  const UserWithServer user;
  const std::size_t before = user.server.requests().size();
  for (const int age : {20, 5, 40}) {
    std::vector<Turn> turns;
    for (int n = 0; n < 400; ++n) {
      const std::string name = "aged" + std::to_string(age) + "x" + std::to_string(n);
      turns.push_back({.id = name, .time = days_ago(age), .user = name + " days"});
    }
    user.store_turns(turns);
  }
  CHECK(user.run({"om-dream", "--embed", "--background"}).status == 0);
  CHECK(user.server.requests().size() == before);
  user.quietly("om-dream --embed");
  const std::string sent = user.sent_since(before);
  CHECK(sent.find("aged5x200 ") < sent.find("aged20x200 "));
  CHECK(sent.find("aged20x200 ") < sent.find("aged40x200 "));
  CHECK_THAT(sent, has("aged40x200 "));
}

TEST_CASE("search falls back to words while the server fails") {
  UserWithServer user;
  std::string errors;
  std::string found;
  for (const Behaviour behaviour :
       {Behaviour::kOmitsVector, Behaviour::kUnevenSizes, Behaviour::kNoNumbers, Behaviour::kDown}) {
    user.behaviour = behaviour;
    const Result search = user.run({"om-grep", "lentils"});
    found += contains(search.out, "Soak") && contains(search.err, "searching by words alone") ? 'y' : 'n';
    errors += search.err;
  }
  CHECK(found == "yyyy");
  CHECK_THAT(errors, has("did not return one vector for each text"));
  user.store_turns({{.id = "new", .user = "I play the violin.", .assistant = std::string(900, '.')}});
  CHECK(user.run({"om-dream"}).status == 0);
  CHECK_THAT(user.run({"om-status"}).out, has("embeddings last failed"));

  user.behaviour = Behaviour::kRejectsLongInput;
  user.quietly("om-dream");
  CHECK(user.turn_ids("which instrument") == Texts{"new"});
  CHECK_THAT(user.run({"om-status"}).out, has("Embeddings") && !has("embeddings last failed"));
}

TEST_CASE("a server that hangs delays one prompt briefly and is skipped for the next") {
  UserWithServer user;
  user.environment["ONEMEMORY_EMBEDDINGS_WAIT"] = "600";
  user.behaviour = Behaviour::kHangs;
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

TEST_CASE("a change of the server's model under the same name is detected") {
  UserWithServer user;
  user.behaviour = Behaviour::kOtherModel;
  CHECK_THAT(user.run({"om-grep", "dinner"}).err, has("the server's model has changed"));
  user.quietly("om-dream");
  CHECK(user.turn_ids("dinner") == Texts{"food"});
}

TEST_CASE("nothing is sent to a remote server that was not approved on this device") {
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
