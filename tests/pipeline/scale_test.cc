// What only shows with many turns.
#include <fmt/core.h>

#include "common/base/limits.h"
#include "tests/pipeline/user.h"

namespace om::test {
namespace {

TEST_CASE("a dream that is shared among threads and batches keeps each turn's context") {
  constexpr int kTurns = 2100;
  std::vector<Turn> turns;
  Texts expected;
  for (int n = 0; n < kTurns; ++n) {
    const std::string food = fmt::format("berry{}x", n);
    const std::array<std::string, 3> says{"I'm allergic to " + food, "I'm allergic to " + food,
                                          "forget that"};
    const bool speaks = n % 100 < 3;
    turns.push_back({.id = std::to_string(n),
                     .conversation = std::to_string(n / 700),
                     .time = days_ago(1) + std::chrono::seconds(n),
                     .user = speaks ? says.at(n % 100) : "ok"});
    if (n % 100 == 0) expected.push_back("Is allergic to " + food + ".");
  }
  // This one fills a batch, so that the turn which takes it back falls into the next.
  turns.at(1001).assistant = std::string(8 * kMiB, ' ');
  std::ranges::sort(expected);
  const User user;
  user.learn(turns);
  CHECK(user.memory_texts() == expected);
}

}  // namespace
}  // namespace om::test
