// Downloading a model, from a mock of the Hugging Face hub on loopback.
#include "common/search/embedding/sha256.h"
#include "tests/support/scripted_server.h"
#include "tests/support/terminal.h"
#include "tests/support/tiny_model.h"
#include "tests/support/user.h"

namespace om::test {
namespace {

// A user with a mock hub that serves one tiny model, named `model`, and some/reranker, at each of
// `revisions`.
struct UserWithHub : User {
  UserWithHub(std::string name, Texts served) : model(std::move(name)), revisions(std::move(served)) {
    write_topic_model(home() / "hub");
    write_cross_encoder(home() / "reranker", {"cook", "dinner"}, {32, 64, 2, 1});
    environment["HF_ENDPOINT"] = hub.url();
  }

  ScriptedServer::Reply answer(std::string_view path) const {
    for (const std::string& revision : revisions) {
      const bool is_reranker = consume(path, "/some/reranker/resolve/" + revision + "/");
      if (!is_reranker && !consume(path, "/" + model + "/resolve/" + revision + "/")) continue;
      const std::string file = read_file(home() / (is_reranker ? "reranker" : "hub") / path);
      return {.body = file + read_file_if_exists(home() / "damage").value_or(""),
              .headers = {"X-Repo-Commit: " + std::string(40, 'c'),
                          "X-Linked-Etag: \"" + embedding::sha256(file) + '"'},
              .cut = is_reranker && path == "model.safetensors" && stamp_of(home() / "cut")};
    }
    return {.status = 403};
  }

  std::string model;
  Texts revisions;
  ScriptedServer hub{[this](const ScriptedServer::Request& request) { return answer(request.path); }};
};

}  // namespace

TEST_CASE("SHA-256 matches the standard test vectors") {
  CHECK(embedding::sha256("") == "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  CHECK(embedding::sha256("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq") ==
        "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
  CHECK(embedding::sha256(std::string(1'000'000, 'a')) ==
        "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

TEST_CASE("a model is fetched once and at one revision") {
  const UserWithHub user("some/model", {"main", std::string(40, 'c')});
  CHECK_THAT(user.shell("om-init --embeddings some/other").err, has("does not serve"));
  CHECK_THAT(user.shell("om-init --embeddings some/model").out, has("on: some/model"));
  CHECK_THAT(user.hub.requests().back().path, has(std::string(40, 'c') + "/model.safetensors"));
  const std::size_t requests = user.hub.requests().size();
  user.learn({{.user = "I am vegetarian."}});
  user.quietly("om-init --embeddings");
  CHECK(user.memory_texts("dinner") == Texts{"Is vegetarian."});
  CHECK(user.hub.requests().size() == requests);
  CHECK(user.files("local/models").size() == 1);
}

TEST_CASE("a mirror with only the main branch works and a damaged file is rejected") {
  const UserWithHub user("some/model", {"main"});
  user.write("damage", " ");
  CHECK_THAT(user.shell("om-init --embeddings some/model").err, has("has the wrong checksum"));
  CHECK_FALSE(stamp_of(user.store() / "local/models"));
  user.write("damage", "");
  CHECK(user.shell("om-init --embeddings some/model").status == 0);
}

TEST_CASE("a download that breaks off installs neither model and says what to do") {
  const UserWithHub user("some/model", {"main"});
  const std::string command = "om-init --embeddings some/model --reranker some/reranker";
  user.write("cut", "");
  const Result broken = user.shell(command);
  CHECK(broken.status == 2);
  CHECK_THAT(broken.err, has("cannot fetch some/reranker") && has("try again"));
  for (const char* name : {"config.json", "local/models", "local/reranker", "local/downloads"})
    CHECK_FALSE(stamp_of(user.store() / name));

  remove_file(user.home() / "cut");
  CHECK_THAT(user.shell(command).err, has("fetching some/reranker") && has("100% of") && !has("\r"));
  CHECK_THAT(user.run({"om-status", "--json"}).out, has(R"("reranker":true)"));
  CHECK_FALSE(stamp_of(user.store() / "local/downloads"));
}

TEST_CASE("a download draws a bar on a terminal") {
  const UserWithHub user("some/model", {"main"});
  Terminal terminal;
  CHECK(user.shell("om-init --embeddings some/model 2>" + terminal.name()).status == 0);
  CHECK_THAT(terminal.shown(), has("\r  [" + std::string(30, '#') + "] 100% of"));
}

TEST_CASE("a reranker comes from a folder, is reported when damaged, and goes with the embeddings") {
  const UserWithHub user("some/model", {});
  const std::string command = "om-init --embeddings hub --reranker reranker";
  const Path installed = user.store() / "local/reranker/model";
  user.quietly(command);
  replace_file(installed, read_file(installed).substr(0, 999));
  CHECK_THAT(user.run({"om-status"}).out, has("Problem: the reranker is damaged"));
  for (const char* off : {"om-init --embeddings --reranker off", "om-init --embeddings off"}) {
    user.quietly(command);
    CHECK_THAT(user.run({"om-status"}).out, has("with a reranker"));
    user.quietly(off);
    CHECK_FALSE(stamp_of(installed));
  }
  CHECK(user.hub.requests().empty());
}

TEST_CASE("a kept download is used only if its checksum is right") {
  const UserWithHub user("some/model", {});
  user.copy(user.home() / "hub", ".onememory/local/downloads/sentence-transformers+all-minilm-l6-v2");
  CHECK_THAT(user.shell("om-init --embeddings --yes").err, has("does not serve the file tokenizer.json"));
  CHECK_FALSE(stamp_of(user.store() / "local/downloads"));
}

TEST_CASE("the default model is requested at its pinned revision and checked by pinned checksums") {
  const UserWithHub user("sentence-transformers/all-MiniLM-L6-v2", {"main"});
  const Result result = user.shell("om-init --embeddings");
  CHECK(result.status == 2);
  CHECK_THAT(result.err, has("has the wrong checksum"));
  CHECK_THAT(user.hub.requests().front().path, has("all-MiniLM-L6-v2/resolve/1110a243"));
  CHECK_FALSE(stamp_of(user.store() / "local/models"));
}

TEST_CASE("no other model is tried when the hub lacks the default one") {
  const UserWithHub user("some/model", {"main"});
  CHECK_THAT(user.shell("om-init --embeddings").err, has("does not serve"));
  REQUIRE_FALSE(user.hub.requests().empty());
  for (const auto& request : user.hub.requests()) CHECK_THAT(request.path, has("all-MiniLM-L6-v2"));
}

}  // namespace om::test
