// Behaviour that appears only with many turns.
#include <fmt/core.h>

#include "common/base/util/limits.h"
#include "tests/support/user.h"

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
  // This turn fills a batch, so that the turn which retracts it is in the next batch.
  turns.at(1001).assistant = std::string(8 * kMiB, ' ');
  std::ranges::sort(expected);
  const User user;
  user.learn(turns);
  CHECK(user.memory_texts() == expected);
}

TEST_CASE("an import of many days is stored completely and one failing day does not affect the others") {
  constexpr int kDays = 30;
  std::string lines;
  Texts expected;
  for (int day = 1; day <= kDays; ++day) {
    expected.push_back(std::to_string(day));
    lines += to_json(Turn{.id = expected.back(), .time = days_ago(day), .user = "walked the dog"}) + '\n';
  }
  const User user;
  const Path obstacle = user.write(user.store() / "hippocampus" / format_date(days_ago(10)), "");
  const Result refused = user.shell("om-score", lines);
  CHECK(refused.status == 2);
  CHECK(refused.out.empty());

  std::filesystem::remove(obstacle);
  user.quietly("om-score --quiet", lines);
  CHECK(user.turn_ids("--limit 0") == expected);
  CHECK(user.quietly("cat .onememory/hippocampus/*/* | grep -c dog") == std::to_string(kDays) + '\n');
}

}  // namespace
}  // namespace om::test
