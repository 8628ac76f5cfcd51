// A wrong clock or a future date neither overrides other records nor loses any.
#include "common/store/records/tombstone.h"
#include "tests/support/owner.h"

namespace om::test {
namespace {

// Stores a turn as a device whose clock is ahead would.
void store_as_dated(const Owner& owner, const Turn& turn) {
  owner.append(owner.store() / "hippocampus" / format_date(*turn.time) / "other.ndjson",
               to_json(turn) + '\n');
}

void put_tombstones_a_year_ahead(const Owner& owner) {
  for (const auto& [name, text] : owner.files("journal")) {
    Tombstone tombstone = read_tombstone(json::Document(text).root());
    tombstone.time += std::chrono::days(365);
    owner.write(owner.store() / name, to_json(tombstone) + '\n');
  }
}

}  // namespace

TEST_CASE("a turn from the future is dated at its arrival and stored once") {
  const Owner owner;
  const Turn ahead = told(-3650, "I live in Lisbon.");
  owner.learn({ahead});
  owner.learn({{.user = "I moved to Oslo."}, ahead});
  CHECK(owner.memory_texts() == Texts{"Lives in Oslo."});
  const std::vector<Turn> turns = turns_in(owner.grep("--turns --json Lisbon"));
  REQUIRE(turns.size() == 1);
  CHECK(turns[0].time <= now());
}

TEST_CASE("a turn from the future does not override later turns with correct dates") {
  const Owner owner;
  owner.learn({told(-3650, "I live in Lisbon."), told(1, "I moved to Oslo."), told(2, "I am vegan.")});
  owner.edit("forget --yes " + owner.memory("vegan").id);
  owner.learn({told(-3651, "I am vegan.")});
  CHECK(owner.memory_texts() == Texts{"Lives in Oslo."});
  CHECK(owner.quietly("om-dream --rebuild --json").empty());
}

TEST_CASE("turns from the future keep their own order") {
  const Owner owner;
  owner.learn({told(-3651, "I moved to Oslo."), told(-3650, "I live in Lisbon.")});
  CHECK(owner.memory_texts() == Texts{"Lives in Oslo."});
}

TEST_CASE("a stored turn from the future is superseded by one with a correct date") {
  const Owner owner;
  store_as_dated(owner, told(-3650, "I live in Lisbon."));
  owner.quietly("om-dream");
  CHECK(owner.memory_texts() == Texts{"Lives in Lisbon."});
  owner.learn({{.user = "I moved to Oslo."}});
  CHECK(owner.memory_texts() == Texts{"Lives in Oslo."});
  owner.quietly("om-dream --rebuild");
  CHECK(owner.memory_texts() == Texts{"Lives in Oslo."});
}

TEST_CASE("a project that was forgotten under a clock that ran ahead is recorded again") {
  const Owner owner;
  const auto in_shop = [](Turn turn) {
    turn.project = "/work/shop";
    return turn;
  };
  const Turn forgotten = in_shop(told(9, "We use pnpm here, never npm."));
  owner.learn({forgotten});
  owner.edit("forget --yes --project shop");
  put_tombstones_a_year_ahead(owner);
  owner.learn({forgotten, in_shop(told(12, "an older chat")), in_shop(told(1, forgotten.user))});
  CHECK(owner.turn_ids("") == Texts{"turn-1"});
  CHECK(owner.memories().size() == 1);
  // Otherwise the tombstone would cover these turns once its date arrives.
  CHECK_THAT(owner.files_containing("\"corrects\""), has("journal"));
}

TEST_CASE("a memory from the future can be forgotten without blocking a new one") {
  const Owner owner;
  const std::string line =
      to_json(Memory{
          .text = "Is vegan.", .created = days_ago(-365), .updated = days_ago(-365), .by = Author::kUser}) +
      '\n';
  owner.write(".onememory/journal/other.ndjson", line);
  owner.quietly("om-dream");
  owner.edit("forget --yes " + owner.memory("vegan").id);
  owner.write(".onememory/journal/other.ndjson", line);
  owner.quietly("om-dream");
  CHECK(owner.files_containing("vegan").empty());
  owner.learn({{.user = "I am vegan."}});
  CHECK(owner.memory_texts() == Texts{"Is vegan."});
}

}  // namespace om::test
