// After an upgrade, om-parse corrects the turns that an earlier parser stored.
#include <fmt/core.h>

#include "tests/support/owner.h"
#include "tests/tools/om-parse/support.h"

namespace om::test {
namespace {

constexpr const char* kSplitTurn = "00000000-0000-4000-8000-000000000001";
constexpr const char* kInterjection = "00000000-0000-4000-8000-000000000003";
constexpr const char* kPlanTurn = "00000000-0000-4000-8000-000000000005";

class EarlierStore : public Owner {
 public:
  EarlierStore() {
    quietly("om-score --quiet && om-dream", read_file(fixtures() / "upgrade/stored-turns.ndjson"));
  }

  void upgrade() const {
    copy(fixtures() / "upgrade/home");
    quietly("om-parse | om-score --quiet && om-dream");
  }

  Texts turns() const { return sorted_exchanges(stored_turns(*this)); }
};

Texts right_turns() {
  return {"claude_code:  => The cache is in.",
          "claude_code: Go on. => Going on.",
          "claude_code: Install the date library. => Trying npm.",
          "claude_code: Never answered. => ",
          "claude_code: Start. => Started.",
          "claude_code: We use pnpm in this repo, never npm. => Installed with zanzibar flags.",
          "claude_code: Why is it slow? => It rebuilds the images.",
          "codex: I am allergic to peanuts. => Noted."};
}

Texts right_turns_without(const Texts& parts) {
  Texts turns = right_turns();
  for (const std::string& part : parts)
    std::erase_if(turns, [&](const std::string& turn) { return contains(turn, part); });
  return turns;
}

}  // namespace

TEST_CASE("an upgraded store has the same turns and memories as a new one") {
  const Owner fresh;
  fresh.copy(fixtures() / "upgrade/home");
  CHECK(sorted_exchanges(import_new(fresh)) == right_turns());
  fresh.quietly("om-dream");

  const EarlierStore store;
  REQUIRE_THAT(join(store.memory_texts(), "\n"), has("Bergen"));
  store.upgrade();
  CHECK(store.turns() == right_turns());
  CHECK(store.memory_texts("--all") == fresh.memory_texts("--all"));
  CHECK_THAT(join(store.memory_texts("--all"), "\n"), has("pnpm") && has("peanuts") && !has("Bergen"));

  // Neither reading again, nor the earlier parser's output, nor a rebuild changes anything.
  const auto lines = store.files("hippocampus");
  store.quietly("om-parse --all | om-score --quiet");
  store.quietly("om-score --quiet && om-dream --rebuild",
                read_file(fixtures() / "upgrade/stored-turns.ndjson"));
  CHECK(store.files("hippocampus") == lines);
  CHECK(store.turns() == right_turns());
}

TEST_CASE("corrections reach a device that has no transcripts") {
  const EarlierStore laptop;
  const EarlierStore desktop;
  laptop.upgrade();
  desktop.pull(laptop);
  desktop.quietly("om-dream");
  CHECK(desktop.turns() == right_turns());
  CHECK(desktop.memory_texts("--all") == laptop.memory_texts("--all"));
}

TEST_CASE("a judge's memory goes when its quote is no longer in the turn") {
  const EarlierStore store;
  const auto proposal = [](std::string_view text, std::string_view turn, std::string_view quote) {
    return fmt::format(R"({{"kind":"memory","text":"{}","by":"model","proposal":{{"judge":"model"}},)"
                       R"("category":"identity","updated":"2026-06-01T08:05:00Z",)"
                       R"("evidence":[{{"turn":"{}","source":"claude_code","quote":"{}"}}]}})"
                       "\n",
                       text, turn, quote);
  };
  store.append(store.store() / "journal/judge.ndjson",
               proposal("Wants a cache.", kPlanTurn, "Add the cache.") +
                   proposal("Needs a date library.", kSplitTurn, "Install the date library."));
  store.quietly("om-dream");
  REQUIRE_THAT(join(store.memory_texts(), "\n"), has("Wants a cache."));
  store.upgrade();
  for (const char* step :
       {"true", "om-dream --rebuild", "om-edit forget --yes 00000000-0000-4000-8000-000000000008"}) {
    store.shell(step);
    CHECK_THAT(join(store.memory_texts("--all"), "\n"),
               has("Needs a date library.") && !has("Wants a cache."));
  }
}

TEST_CASE("a pinned memory stays when its turn is corrected") {
  const EarlierStore store;
  store.edit("pin " + store.memory("Bergen").id);
  store.upgrade();
  CHECK(store.memory("Bergen").pinned);
}

TEST_CASE("a forgotten turn stays forgotten when it is split or has other words") {
  const EarlierStore store;
  const bool is_synced_later = GENERATE(false, true);
  const EarlierStore other;
  const EarlierStore& forgetter = is_synced_later ? other : store;
  const std::string codex_turn = forgetter.turn_ids("peanuts").at(0);
  REQUIRE(forgetter.shell(fmt::format("om-edit forget --yes {} {}", kSplitTurn, codex_turn)).status == 0);
  store.upgrade();
  store.pull(other);
  store.quietly("om-dream");
  CHECK(store.turns() == right_turns_without({"npm", "peanuts"}));
  CHECK_THAT(store.files_containing("zanzibar"), !has(".onememory"));
}

TEST_CASE("the parts of a split turn are forgotten separately") {
  const EarlierStore store;
  store.upgrade();
  const bool forgets_first = GENERATE(false, true);
  REQUIRE(store.shell(fmt::format("om-edit forget --yes {}", forgets_first ? kSplitTurn : kInterjection))
              .status == 0);
  store.quietly("om-parse --all | om-score --quiet && om-dream");
  CHECK(store.turns() == right_turns_without({forgets_first ? "date library" : "zanzibar"}));
  CHECK_THAT(store.files_containing(forgets_first ? "trying npm" : "zanzibar"), !has(".onememory"));
}

}  // namespace om::test
