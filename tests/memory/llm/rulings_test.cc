// A language model rules on what the rules have made.
#include "tests/memory/llm/model_user.h"

namespace om::test {
namespace {

Turn in_shop(std::string id, std::string words, int days = 1) {
  Turn turn = said(std::move(id), std::move(words), days);
  turn.project = "/code/shop";
  return turn;
}

}  // namespace

TEST_CASE("a model's rulings survive a rebuild and reach other devices") {
  const ScriptedServer server(ruling({"Oslo", "snapshot"}));
  const ModelUser user(server);
  user.store_turns({in_shop("a", "I live in Oslo.", 4), in_shop("b", "I am a teapot designer.", 3),
                    in_shop("c", "I don't want to see snapshot tests", 2),
                    in_shop("d", "the banner should always be blue")});
  user.quietly("om-dream --no-model");
  REQUIRE(user.memory_texts() == Texts{"Is a teapot designer.", "Lives in Oslo."});
  REQUIRE(user.memories("--suggested").size() == 2);

  user.quietly("om-dream");
  CHECK(user.memory_texts("--all") ==
        Texts{"In shop: “I don't want to see snapshot tests”", "Lives in Oslo."});
  CHECK(user.memories().size() == 2);
  CHECK(user.quietly("om-dream --rebuild --json").empty());
  CHECK(user.run({"om-status", "--verify"}).out.find("verdict") == std::string::npos);

  const User other;
  other.copy(user.store() / "hippocampus", ".onememory/hippocampus");
  other.quietly("om-dream");
  other.copy(user.store() / "journal", ".onememory/journal");
  other.quietly("om-dream");
  CHECK(other.files("cortex") == user.files("cortex"));
}

TEST_CASE("dropping a memory restores the one that it had superseded") {
  const ScriptedServer server(ruling({"Oslo"}));
  const ModelUser user(server);
  user.learn({said("a", "I live in Oslo.", 4), said("b", "I live in Narnia.", 3)});
  CHECK(user.memory_texts("--all") == Texts{"Lives in Oslo."});
  CHECK(user.memories().size() == 1);
}

TEST_CASE("a model's proposal replaces a suggestion and leaves no duplicate") {
  const Idea better{
      .quote = "don't want to see snapshot tests", .text = "Avoid snapshot tests.", .scope = "project"};
  const ScriptedServer server(GENERATE(false, true) ? ruling({}, {better}) : proposing({better}));
  const ModelUser user(server);
  user.learn({in_shop("a", "I don't want to see snapshot tests")});
  CHECK(user.memory_texts("--all") == Texts{"In shop: avoid snapshot tests."});
}

TEST_CASE("an uncertain proposal is suggested as a quote unless the quote is a question") {
  const ScriptedServer server(proposing({
      {.quote = "Plan it first", .text = "Wants a plan first.", .confidence = 0.6},
      {.quote = "Can you add a test for this?", .text = "Wants tests.", .confidence = 0.6},
  }));
  const ModelUser user(server);
  user.learn({in_shop("a", "Plan it first. Can you add a test for this?")});
  CHECK(user.memories().empty());
  CHECK(user.memory_texts("--suggested") == Texts{"In shop: “Plan it first”"});
}

TEST_CASE("verdicts do not affect memories that the user kept or pinned or that their own rules made") {
  const ScriptedServer server(ruling({}));
  const ModelUser user(server);
  user.write(".onememory/amygdala/own.rules", "fact knowledge: ^aboard the (ketch)$ => I sail a $1\n");
  user.store_turns({said("a", "I live in Oslo."), in_shop("b", "I don't want to see snapshot tests"),
                    said("c", "aboard the ketch"), said("d", "I am vegan.")});
  user.quietly("om-dream --no-model");
  user.quietly("om-edit pin " + user.memories("Oslo").at(0).id);
  user.quietly("om-edit keep " + user.memories("--suggested").at(0).id);
  user.quietly("om-dream");
  CHECK(user.memory_texts() ==
        Texts{"In shop: “I don't want to see snapshot tests”", "Lives in Oslo.", "Sails a ketch."});
}

TEST_CASE("a verdict's quote is removed when its turn is forgotten or redacted") {
  const ScriptedServer server(ruling({}));
  const ModelUser user(server);
  user.learn({said("turn1", "I live in Qzxvik.")});
  REQUIRE_THAT(user.all_in("journal"), has("Qzxvik") && has(R"("kind":"verdict")"));
  if (GENERATE(false, true)) {
    user.quietly("om-edit forget --yes turn1");
  } else {
    user.write(".onememory/config.json", R"({"redact":{"patterns":["Qz[x]vik"]}})");
    user.quietly("om-edit redact --yes");
  }
  CHECK_THAT(user.all_in(""), !has("Qzxvik"));
}

TEST_CASE("an instruction from a model stays in its project and a gotcha needs a working fix") {
  const ScriptedServer server(proposing({
      {.quote = "checks come ahead of pushes", .text = "Lint before each push.", .category = "workflow"},
      {.quote = "my wrists are bad", .text = "Has bad wrists."},
      {.quote = "The proxy caps bodies", .text = "The proxy caps bodies.", .category = "gotcha"},
      {.quote = "The runner lacks libvips", .text = "The runner lacks libvips.", .category = "gotcha"},
  }));
  const ModelUser user(server);
  std::vector<Turn> turns{in_shop("a", "checks come ahead of pushes, as my wrists are bad"),
                          in_shop("b", "uploads break"), in_shop("c", "the build breaks")};
  turns[1].assistant = "The proxy caps bodies. It works now.";
  turns[2].assistant = "The runner lacks libvips.";
  turns[2].commands = {{"make", true}, {"make", false}};
  user.learn(turns);
  CHECK(user.memory_texts() ==
        Texts{"Has bad wrists.", "In shop: Lint before each push.", "In shop: the runner lacks libvips."});
}

}  // namespace om::test
