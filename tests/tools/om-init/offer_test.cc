// The offer of the models for search by meaning.
#include "tests/support/machine.h"
#include "tests/support/scripted_server.h"
#include "tests/support/terminal.h"
#include "tests/support/test.h"
#include "tests/support/tiny_model.h"

namespace om::test {
namespace {

// Its hub serves nothing.
struct OfferedMachine : Machine {
  OfferedMachine() {
    environment["HF_ENDPOINT"] = hub.url();
    chat("s", "I am vegetarian.");
  }

  Result init_typing(std::string_view answers) const {
    Terminal terminal;
    terminal.type(answers);
    return run(
        {"/bin/sh", "-c", (bin_directory() / "om-init").string() + " --skip judge <" + terminal.name()});
  }

  ScriptedServer hub{std::vector<ScriptedServer::Reply>{{.status = 404}}};
};

}  // namespace

TEST_CASE("offer: the models are offered with their size, and not again after a no") {
  const OfferedMachine machine;
  const Result declined = machine.init_typing("y\nn\n");
  CHECK(declined.status == 0);
  CHECK_THAT(declined.out, has("182 MB") && has("Fetch them?") && has("--embeddings --yes"));
  CHECK_THAT(machine.init_typing("y\ny\n").out, !has("182 MB"));
  CHECK_THAT(machine.init({}), !has("182 MB"));
  CHECK(machine.hub.requests().empty());
}

TEST_CASE("offer: neither --yes nor piped answers agree to a download") {
  const OfferedMachine machine;
  CHECK_THAT(machine.init({"--skip", "embeddings"}), !has("182 MB"));
  CHECK_THAT(machine.run({"om-init", "--skip", "judge"}, "y\ny\ny\n").out,
             has("182 MB") && !has("Fetch them?"));
  CHECK_THAT(machine.init({}), !has("182 MB"));
  CHECK(machine.hub.requests().empty());
  CHECK_THAT(machine.init_typing("y\nn\n").out, has("Fetch them?"));
}

TEST_CASE("offer: if the download fails, the rest works and the offer stands") {
  const OfferedMachine machine;
  const Result failed = machine.init_typing("y\ny\n");
  CHECK(failed.status == 2);
  CHECK_THAT(failed.out, has("To try again: ") && has("Is vegetarian."));
  CHECK_THAT(machine.read(".onememory/config.json"), !has("embeddings"));
  CHECK(machine.run({"om-grep", "vegetarian"}).err.empty());
  CHECK_THAT(machine.init_typing("y\nn\n").out, has("Fetch them?"));
}

TEST_CASE("offer: a store with embeddings is offered the reranker alone") {
  const OfferedMachine machine;
  write_topic_model(machine.home() / "model");
  CHECK_THAT(machine.init({"--embeddings", "model"}), has("om-init --embeddings --yes"));
  CHECK(machine.run({"om-init", "--embeddings"}).status == 0);
  CHECK_THAT(machine.run({"om-status"}).out, has("no reranker") && has("--embeddings --yes"));
  CHECK_THAT(machine.init_typing("y\nn\n").out, has("A reranker") && has("91 MB"));
  CHECK(machine.hub.requests().empty());

  CHECK(machine.run({"om-init", "--embeddings", "--yes"}).status == 2);
  CHECK_THAT(machine.hub.requests().front().path,
             has("cross-encoder/ms-marco-MiniLM-L6-v2/resolve/233902d2"));
  CHECK_THAT(machine.read(".onememory/config.json"), has("/model"));
}

}  // namespace om::test
