// What --reflect names, and the rules that repeated corrections suggest.
#include "tests/support/user.h"

namespace om::test {
namespace {

Turn in_shop(int days, const std::string& conversation, const std::string& prompt) {
  return {.id = "t" + std::to_string(days),
          .source = "codex",
          .conversation = conversation,
          .time = days_ago(days),
          .user = prompt,
          .project = "/p/shop"};
}

const std::string kForgot = "you forgot to update the changelog";
const std::string kDidNot = "again, you didn't update the changelog for this";

}  // namespace

TEST_CASE("reflection names the steps and commands that are still open") {
  const User user;
  std::vector turns{in_shop(9, "a", "add coupons"), in_shop(8, "a", "go on"), in_shop(7, "a", "hm"),
                    in_shop(2, "b", "write the docs")};
  turns[0].todos = {{"Parse the code"}, {"Dropped idea"}};
  turns[1].todos = {{"Parse the code", true}, {"Write the docs"}, {"Expire coupons"}};
  turns[1].commands = {
      {"npm test", true, "TypeError: total is not a function"}, {"make build", true}, {"grep x y", true}};
  turns[3].todos = {{"Write the docs", true}};
  turns[3].commands = {{"make build"}};
  user.store_turns(turns);
  CHECK(user.quietly("om-dream --reflect | grep ^next_action") ==
        "next_action  Pick up: npm test (TypeError: total is not a function)  [t8]\n"
        "next_action  Pick up: Expire coupons  [t8]\n");
  CHECK(user.quietly("om-dream --reflect --json --project blog").empty());
}

TEST_CASE("reflection counts an error once whether it was pasted or met") {
  const User user;
  Turn met = in_shop(2, "b", "start it");
  met.commands = {{"npm start", true, "Error: listen EADDRINUSE: address already in use :::4000"},
                  {"npm start"}};
  user.store_turns({in_shop(9, "a", "Error: listen EADDRINUSE: address already in use :::3000"), met});
  CHECK(user.quietly("om-dream --reflect | grep ^error") ==
        "error        Error: listen EADDRINUSE: address already in use :::4000 came up in 2 turns of 2 "
        "conversations  [t2 t9]\n");
}

TEST_CASE("corrections are the same if their verb and object are") {
  const User user;
  user.learn({in_shop(9, "a", "no, don't add comments"), in_shop(8, "b", "stop adding comments to the code"),
              in_shop(7, "c", "don't do that"), in_shop(6, "d", "don't do that"),
              in_shop(5, "e", "you forgot to run the linter"),
              in_shop(4, "f", "you forgot to run the server")});
  CHECK(user.memory_texts("--all") == Texts{"In shop: “no, don't add comments”"});
}

TEST_CASE("a repeated correction is listed after a suggestion that states a habit") {
  const User user;
  user.learn({in_shop(9, "a", "we deploy everything through the staging cluster"),
              in_shop(8, "b", "no, don't add comments"), in_shop(7, "c", "stop adding comments to the code"),
              in_shop(6, "d", "no, don't add comments")});
  const std::string listed = user.grep("--suggested");
  REQUIRE_THAT(listed, has("staging") && has("comments"));
  CHECK(listed.find("staging") < listed.find("comments"));
}

TEST_CASE("a suggestion is no likelier for being repeated on one day") {
  const User user;
  Turn said = in_shop(9, "a", "we deploy everything through the staging cluster");
  said.time = std::chrono::floor<std::chrono::days>(*said.time);
  user.learn({said});
  const double once = user.memories("--suggested").at(0).confidence;
  Turn again = in_shop(8, "b", said.user);
  again.time = *said.time + std::chrono::hours(3);
  user.learn({again});
  const Memory twice = user.memories("--suggested").at(0);
  CHECK((twice.evidence.size() == 2 && twice.confidence == once));
}

TEST_CASE("a correction made in two conversations becomes one suggested rule") {
  const User user;
  user.learn({in_shop(9, "a", kForgot), in_shop(8, "a", kForgot),
              in_shop(7, "c", "don't update the changelog yet")});
  CHECK(user.memories("--all").empty());
  user.learn({in_shop(2, "b", kDidNot)});
  const std::vector<Memory> rules = user.memories("--all");
  REQUIRE(rules.size() == 1);
  CHECK(rules[0].status == Status::kSuggested);
  CHECK_THAT(rules[0].text, has(kForgot));
  CHECK(rules[0].evidence.back().quote == kDidNot);
  CHECK_THAT(user.quietly("om-dream --reflect --json"), has("standing rule") && has(rules[0].id));
  user.quietly("om-dream --rebuild");
  CHECK(user.memories("--all") == rules);

  SECTION("it goes with its turns") {
    user.quietly("om-grep --turns --json --conversation b | om-edit forget --yes -");
    CHECK(user.memories("--all").empty());
    for (const auto& [name, text] : user.files()) CHECK_THAT(text, !has(kDidNot));
  }
  SECTION("a dismissed one does not return") {
    user.quietly("om-edit archive " + rules[0].id);
    user.learn({in_shop(1, "d", "remember to update the changelog")});
    user.quietly("om-dream --rebuild");
    CHECK(user.memories("--suggested").empty());
    CHECK_THAT(user.quietly("om-dream --reflect --json"), !has("standing rule"));
  }
  SECTION("a kept one is given to assistants") {
    user.quietly("om-edit keep " + rules[0].id + " && om-dream --rebuild");
    CHECK_THAT(user.grep("--context"), has(kForgot));
    CHECK_THAT(user.quietly("om-dream --reflect --json"), !has("standing rule"));
  }
}

}  // namespace om::test
