// How a suggestion becomes a memory, and what it may do until then.
#include "tests/memory/judge/turns.h"

namespace om::test {
namespace {

const std::string kDoubtful = "we use grunt to bundle the assets";

}  // namespace

TEST_CASE("a suggestion becomes a memory when it is said again on another day") {
  const User user;
  Turn late = in_shop(3, kDoubtful);
  *late.time -= std::chrono::minutes(5);
  user.learn({late, in_shop(3, kDoubtful + "!")});
  CHECK(user.memories().empty());
  CHECK(user.memories("--suggested").at(0).evidence.size() == 2);

  user.learn({in_shop(2, kDoubtful)});
  CHECK(user.memory_texts() == Texts{"In shop: “" + kDoubtful + "”"});
  CHECK(user.memories("--suggested").empty());
}

TEST_CASE("a suggestion supersedes nothing until it is kept") {
  const User user;
  user.learn({chat(9, "I live in Oslo."), chat(5, "I'm in Bergen")});
  REQUIRE(user.memory_texts() == Texts{"Lives in Oslo."});

  if (GENERATE(false, true)) {
    user.quietly("om-edit keep " + user.memories("--suggested").at(0).id);
  } else {
    user.learn({chat(2, "I'm in Bergen")});
  }
  CHECK(user.memory_texts() == Texts{"“I'm in Bergen”"});
  CHECK(user.memories("--all -e Oslo").at(0).status == Status::kSuperseded);
  CHECK(user.quietly("om-dream --rebuild --json").empty());
}

TEST_CASE("a suggestion that a later fact contradicts is removed and not kept as superseded") {
  const User user;
  user.learn({chat(9, "I'm in Bergen")});
  REQUIRE(user.memories("--suggested").size() == 1);
  user.learn({chat(5, "I live in Oslo.")});
  CHECK(user.memory_texts("--all") == Texts{"Lives in Oslo."});
}

TEST_CASE("a dismissed suggestion stays dismissed when it is said again") {
  const User user;
  user.learn({in_shop(5, kDoubtful)});
  user.quietly("om-edit archive " + user.memories("--suggested").at(0).id);
  user.learn({in_shop(3, kDoubtful), in_shop(1, kDoubtful)});
  CHECK(user.memories().empty());
  CHECK(user.memories("--suggested").empty());
}

TEST_CASE("pinning a suggestion in its file keeps it") {
  const User user;
  user.learn({in_shop(5, kDoubtful)});
  const Path file = user.file_of(user.memories("--suggested").at(0));
  std::string text = read_file(file);
  const std::string unpinned = R"("pinned": false)";
  user.write(file, text.replace(text.find(unpinned), unpinned.size(), R"("pinned": true)"));
  user.quietly("om-dream");
  CHECK(user.memories().at(0).pinned);
}

TEST_CASE("forgetting a fact also deletes suggestions from its turn") {
  const User user;
  user.learn({in_shop(5, "I live in Qzxvik. " + kDoubtful)});
  REQUIRE(user.memories("--suggested").size() == 1);
  user.quietly("om-edit forget --yes " + user.memories().at(0).id);
  for (const auto& [name, text] : user.files()) CHECK_THAT(text, !has("Qzxvik") && !has("grunt"));
}

}  // namespace om::test
