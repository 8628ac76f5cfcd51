// released-store/ was written by commit fb315a7, whose rules made more wrong memories and worded them
// differently. Its user pinned one memory, reworded one, archived one, archived and restored one, kept one on
// the review page, and forgot one.
#include "tests/memory/judge/turns.h"

namespace om::test {

TEST_CASE("an upgrade removes wrong memories and keeps the user's edits without duplicates") {
  const User user;
  user.copy(source_directory() / "tests/memory/judge/released-store", ".onememory");
  REQUIRE_THAT(join(user.memory_texts(), "|"), has("made the following changes"));

  user.quietly("om-dream");
  const Texts after{"In shop: every time you add a route, tell the user which docs changed.",
                    "In shop: push only when asked.",
                    "In shop: “from now on run the linter before you show me a diff”",
                    "Is deaf in their left ear since birth.",
                    "Lives in Oslo.",
                    "Restores church organs for a living."};
  CHECK(user.memory_texts() == after);
  CHECK(user.memories("--all branch").at(0).text == "In shop: “always ask me before you delete a branch”");
  CHECK(user.memories("--all schema").empty());
  CHECK(user.memories("--suggested").empty());

  SECTION("after the same facts are said again") {
    user.learn(
        {in_shop(0, "never push unless I say so"), in_shop(0, "always ask me before you delete a branch")});
  }
  SECTION("when rebuilt from only the turns and the journal") {
    user.quietly("rm -r .onememory/cortex .onememory/local; om-dream");
  }
  CHECK(user.memory_texts() == after);
}

TEST_CASE("an archiving by the first release holds when newer rules give the memory another id") {
  const User user;
  user.copy(source_directory() / "tests/memory/judge/released-store", ".onememory");
  const Memory old = user.memories("--all branch").at(0);
  REQUIRE(old.status == Status::kArchived);

  // The edit's own anchor must be enough, so delete everything but the turns and the journal.
  user.quietly("rm -r .onememory/cortex .onememory/local; om-dream");
  const Memory reworded = user.memories("--all branch").at(0);
  CHECK(reworded.id != old.id);
  CHECK(reworded.status == Status::kArchived);
}

}  // namespace om::test
