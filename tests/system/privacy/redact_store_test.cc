// Tests stores that contain secrets which the rules did not recognise when they were stored.
#include "tests/support/assistant.h"
#include "tests/support/owner.h"

namespace om::test {
namespace {

constexpr const char* kOwnPattern = R"({"redact":{"patterns":["ACME-\\w+"]}})";

// Stores `text` unchanged under a derived id, as the first release did when its rules missed a secret.
Turn stored_by_first_release(const Owner& owner, int days, const std::string& text,
                             const std::string& reply = "") {
  Turn turn{.source = "pipe",
            .time = days_ago(days),
            .user = text,
            .assistant = reply,
            .profile = std::string(kDefaultProfile)};
  turn.id = derive_id(turn);
  owner.append(owner.store() / "hippocampus" / format_date(*turn.time) / "0123456789ab.ndjson",
               to_json(turn) + '\n');
  return turn;
}

Turn without_id(Turn turn) {
  turn.id.clear();
  return turn;
}

}  // namespace

TEST_CASE("newer redaction rules neither duplicate resent records nor restore forgotten ones") {
  const Owner owner;
  const Turn kept = stored_by_first_release(owner, 3, "user bob, Zk3Qm9Xw2Lp7Rt5Vb8Nc1Hd4Jf6G, and it fails");
  const Turn forgotten =
      stored_by_first_release(owner, 2, "user eve, Lp7Rt5Vb8Nc1Hd4Jf6GZk3Qm9Xw2, and it works");
  const Turn false_alarm = without_id(stored_by_first_release(owner, 4, "password: [REDACTED]"));
  const Turn badge{.time = days_ago(1), .user = "My badge is ACME-123."};
  const std::string memory = R"({"kind":"memory","text":"Has the badge ACME-123."})";
  const std::string chat =
      R"({"messages":[{"role":"user","content":"Open ACME-123"},{"role":"user","content":"Now"}]})";
  owner.learn({badge, told(5, "It is ACME-123, thanks")});
  owner.quietly("om-score --quiet", memory);
  Assistant(owner).call("add_memory", chat);
  owner.edit("forget --yes " + forgotten.id);
  const Texts before = owner.turn_ids("--limit 0");
  const std::size_t memories = owner.memories().size();
  REQUIRE(before.size() == 6);

  owner.write(".onememory/config.json", kOwnPattern);
  const auto send_again = [&] {
    owner.store_turns({without_id(kept),
                       without_id(forgotten),
                       badge,
                       told(5, "It is ACME-123, thanks"),
                       {.time = false_alarm.time, .user = "password: required|min:8"}});
    owner.quietly("om-score --quiet", memory);
    Assistant(owner).call("add_memory", chat);
  };
  send_again();
  CHECK(owner.turn_ids("--limit 0") == before);
  CHECK(owner.memories().size() == memories);
  owner.edit("redact --yes");
  send_again();
  CHECK(owner.turn_ids("--limit 0") == before);

  // In a store that does not have the old id, the new id must not depend on the secret.
  const Owner other;
  other.store_turns({without_id(kept),
                     {.time = kept.time, .user = "user bob, Vb8Nc1Hd4Jf6GZk3Qm9Xw2Lp7Rt5, and it fails"}});
  CHECK(other.turn_ids("--limit 0").size() == 1);
  CHECK(other.files_containing(kept.id).empty());
}

TEST_CASE("the first dream redacts what an earlier version missed without causing duplicates") {
  const Owner owner;
  const std::vector<Turn> turns{
      stored_by_first_release(owner, 5, "I live in Lisbon."),
      stored_by_first_release(owner, 4, "I always use Summerq7zx9w24! for my passwords."),
      stored_by_first_release(owner, 3, "Deploy it.", "What is the password of the server?"),
      stored_by_first_release(owner, 2, "heronq7zx9w"),
      // That release redacted the first of these two secrets.
      stored_by_first_release(owner, 1, "password [REDACTED], and Zk3Qm9Xw2Lp7Rt5Vb8Nc1Hq7zx9w")};
  owner.append(
      owner.store() / "journal/0123456789ab.ndjson",
      R"({"v":1,"kind":"memory","id":"abcdef123456","text":"Logs in with Zk3Qm9Xw2Lp7Rt5Vb8Nc1Hq7zx9w.",)"
      R"("by":"user","created":"2026-01-01T00:00:00Z","updated":"2026-01-01T00:00:00Z"})"
      "\n");
  owner.quietly("om-dream");
  CHECK_THAT(owner.files_containing("q7zx9w"), !has("."));
  CHECK(owner.memory_texts() == Texts{"Lives in Lisbon.", "Logs in with [REDACTED]."});

  const Texts before = owner.turn_ids("--limit 0");
  REQUIRE(before.size() == turns.size());
  std::vector<Turn> again;
  std::ranges::transform(turns, std::back_inserter(again), without_id);
  again.back().user = "password Crane-42x, and Zk3Qm9Xw2Lp7Rt5Vb8Nc1Hq7zx9w";
  owner.store_turns(again);
  CHECK(owner.turn_ids("--limit 0") == before);
  CHECK_THAT(owner.files_containing("q7zx9w"), !has("."));
}

TEST_CASE("a dream that finds no secret writes no tombstone") {
  const Owner owner;
  owner.learn({told(1, "I live in Lisbon. My passphrase is amber falcon ridge tunnel.")});
  CHECK(owner.files_containing("tombstone").empty());
}

TEST_CASE("om-edit redact cleans every kind of file and keeps edits and pins") {
  const Owner owner;
  const Turn turn = stored_by_first_release(owner, 3, "I live in Lisbon. The router is ACME-q7zx9w now.");
  owner.learn({told(2, "I use ACME-q7zx9w for billing."), told(1, "I am vegetarian. See ACME-q7zx9w")});
  const std::string home = owner.memory("Lisbon").id;
  const std::string billing = owner.memory("billing").id;
  owner.edit("set " + home + " 'Lives in Lisbon, at ACME-q7zx9w street.'");
  owner.edit("pin " + billing);
  owner.edit("archive " + owner.memory("vegetarian").id);
  owner.quietly("om-dream && om-export >/dev/null && om-export --into notes.md >/dev/null");
  owner.shell("om-score ACME-q7zx9w");
  const Path day = owner.store() / "hippocampus" / format_date(*turn.time);
  owner.write(day / "0123456789ab.ndjson.torn",
              R"({"v":1,"id":"t","api_key":"q7zx9w","user":"a\nACME-q7zx9w \"b)");
  owner.write(".onememory/cortex/identity/copy.json~", read_file(owner.file_of(owner.memory("Lisbon"))));
  owner.write(".onememory/config.json", kOwnPattern);
  CHECK_THAT(owner.files_containing("q7zx9w"), has("journal/") && has("index/") && has("log/") &&
                                                   has("working-memory/") && has("export/") &&
                                                   has("notes.md"));

  const auto before = owner.files();
  CHECK_THAT(owner.edit("redact --dry-run"),
             has("The router is [REDACTED] now") && has("Would redact") && !has("q7zx9w"));
  CHECK(owner.run({"om-edit", "redact", "--dry-run", "--json"})
            .out.starts_with(R"({"action":"redact","file":"hippocampus/)"));
  CHECK(owner.files() == before);
  CHECK(owner.run({"om-edit", "redact"}, "n\n").status == 1);
  CHECK(owner.files_containing("tombstone").empty());

  CHECK_THAT(owner.edit("redact --yes"), has("Redacted"));
  CHECK_THAT(owner.files_containing("q7zx9w"), !has("."));
  CHECK(owner.memory("Lives in Lisbon, at [REDACTED] street.").id == home);
  CHECK((owner.memory("billing").id == billing && owner.memory("billing").pinned));
  CHECK(owner.memory("vegetarian").status == Status::kArchived);
  CHECK(owner.turn_ids("router") == Texts{turn.id});
  CHECK(owner.edit("redact") == "Found no secret.\n");
}

TEST_CASE("a secret restored by a sync is redacted by the next dream on both devices") {
  const Owner laptop;
  const Owner desktop;
  laptop.learn({told(2, "I use ACME-q7zx9w for billing.")});
  laptop.edit("add 'Has the badge ACME-q7zx9w.'");
  desktop.pull(laptop);
  desktop.quietly("om-dream && om-export >/dev/null");
  laptop.write(".onememory/config.json", kOwnPattern);
  laptop.edit("redact --yes");

  laptop.pull(desktop);
  laptop.edit("add 'Likes tea.'");
  laptop.quietly("om-export >/dev/null");
  CHECK_THAT(laptop.files_containing("q7zx9w"), has("sync-conflict"));
  laptop.quietly("om-dream");
  CHECK_THAT(laptop.files_containing("q7zx9w"), !has("."));

  // The config arrives last, and includes a pattern for which nobody has run `om-edit redact`.
  desktop.pull(laptop);
  desktop.quietly("om-dream");
  desktop.write(".onememory/config.json", R"({"redact":{"patterns":["ACME-\\w+","billing"]}})");
  desktop.quietly("om-dream");
  CHECK_THAT(desktop.files_containing("q7zx9w"), !has("."));
  CHECK(desktop.turn_ids("billing") == Texts{"turn-2"});
}

TEST_CASE("om-edit redact reports files that it cannot change and a dream finishes a failed run") {
  const Owner owner;
  const Turn turn =
      stored_by_first_release(owner, 1, "user bob, badge ACME-q7zx9w, and so" + std::string(9000, 'o'));
  owner.quietly("om-dream && om-export --backup >/dev/null && mkdir .onememory/.git");
  owner.write(".onememory/config.json", kOwnPattern);
  const std::string line = R"({"v":2,"user":"password Crane4q7zx9w"})";
  owner.write(".onememory/local/spool/1.ndjson", to_json(turn) + '\n');
  owner.write(".onememory/cortex/identity/earlier.json", R"({"content":"password Crane4q7zx9w"})");
  const Result found = owner.run({"om-edit", "redact", "--dry-run"});
  CHECK_THAT(found.err, has("spool/1.ndjson") && has("earlier.json") && has(".git keeps old versions"));

  // The limit lets the journal record be written, but not the file of turns.
  CHECK(owner.shell("trap '' XFSZ; ulimit -f 4; om-edit redact --yes").status == 2);
  CHECK_THAT(owner.files_containing("q7zx9w"), has("0123456789ab"));
  const Path day = owner.store() / "hippocampus" / format_date(*turn.time);
  const Path newer = owner.write(day / "newer.ndjson", line + '\n');
  owner.shell("om-dream");
  CHECK_THAT(owner.files_containing("q7zx9w"),
             !has("0123456789ab") && !has("index") && has("spool") && has("earlier.json"));
  CHECK(read_file(newer) == line + '\n');
}

}  // namespace om::test
