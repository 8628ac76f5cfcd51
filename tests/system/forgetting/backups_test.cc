#include "tests/support/owner.h"

namespace om::test {
namespace {

std::string backup_of(int days) { return "onememory-" + format_date(days_ago(days)) + "T000000Z.tar.gz"; }

std::string text_of_backups(const Owner& owner, const std::string& folder = ".onememory/export/backups") {
  return owner.quietly("gzip -dc " + folder + "/*.tar.gz | tr -d '\\000'");
}

}  // namespace

TEST_CASE("forget and redact change the backups in every folder and keep their other contents") {
  const Owner owner;
  owner.learn({told(9, "I live in Qzxvik and I'm allergic to sesame."), told(8, "door ACME-123456"),
               told(7, "I am vegan.")});
  owner.write(owner.store() / "amygdala" / (std::string(150, 'n') + ".txt"), "a long name");
  owner.quietly("om-export; om-export --format json -q; om-export --backup; om-export --backup -o safe");
  owner.edit("forget --yes " + owner.memory("Qzxvik").id);
  CHECK_THAT(text_of_backups(owner) + text_of_backups(owner, "safe"), has("ACME-123456") && !has("Qzxvik"));
  owner.write(".onememory/config.json", R"({"redact":{"patterns":["ACME-[0-9]{6}"]}})");
  owner.edit("redact --yes");
  CHECK_THAT(text_of_backups(owner) + text_of_backups(owner, "safe"), !has("ACME-123456"));

  const Owner restored;
  restored.quietly("tar -xzf '" + (owner.home() / "safe").string() + "'/* && mv onememory-* .onememory");
  restored.learn({told(9, "I live in Qzxvik and I'm allergic to sesame.")});
  CHECK(restored.memory_texts() == Texts{"Is allergic to sesame.", "Is vegan."});
  CHECK(restored.turn_ids("") == Texts{"turn-7", "turn-8"});
  CHECK(restored.files("amygdala") == owner.files("amygdala"));
}

TEST_CASE("a forget that failed at its last step is finished when it is repeated") {
  const Owner owner;
  owner.learn({told(9, "I live in Qzxvik."), told(7, "I am vegan.")});
  owner.quietly("om-export --backup; cd .onememory/local/locks; rm backup; mkdir backup");
  const Texts names{owner.memory("Qzxvik").id, "turn-9", "--conversation turn-9"};
  const std::string& name = names[GENERATE(0U, 1U, 2U)];
  REQUIRE(owner.shell("om-edit forget --yes " + name).status == 2);
  REQUIRE_THAT(text_of_backups(owner), has("Qzxvik"));
  owner.shell("rmdir .onememory/local/locks/backup; om-edit forget --yes " + name);
  CHECK_THAT(text_of_backups(owner), !has("Qzxvik"));
}

TEST_CASE("a dream purges the backups after a tombstone from another device") {
  const Owner here;
  const Owner there;
  here.learn({told(9, "I live in Qzxvik."), told(7, "I am vegan.")});
  there.pull(here);
  there.quietly("om-dream; om-export --backup");
  here.edit("forget --yes " + here.memory("Qzxvik").id);
  there.pull(here);
  there.quietly("om-dream");
  CHECK_THAT(text_of_backups(there), has("I am vegan") && !has("Qzxvik"));
}

TEST_CASE("an unreadable backup is reported and kept") {
  const Owner owner;
  owner.learn({told(9, "I live in Qzxvik.")});
  const Path broken = owner.write(".onememory/export/backups/" + backup_of(3), "no archive");
  const Result result = owner.run({"om-edit", "forget", "--yes", owner.memory("Qzxvik").id});
  CHECK_THAT(result.err, has(backup_of(3)) && has("may still hold"));
  CHECK((result.status == 0 && read_file(broken) == "no archive"));
  owner.quietly("om-dream");
}

TEST_CASE("a backup in the pax format with long names in any script is purged") {
  const Owner owner;
  owner.learn({told(9, "I live in Qzxvik."), told(7, "I am vegan.")});
  owner.write(owner.store() / "amygdala" / ("café " + std::string(150, 'n') + ".txt"), "a long name");
  owner.quietly(
      "mkdir -p .onememory/export/backups top && cd .onememory && cp -R hippocampus amygdala ../top");
  owner.quietly("tar --format=pax -czf .onememory/export/backups/" + backup_of(3) + " top");
  owner.edit("forget --yes " + owner.memory("Qzxvik").id);
  CHECK_THAT(text_of_backups(owner), has("I am vegan") && !has("Qzxvik"));

  const Owner restored;
  restored.quietly("tar -xzf '" + (owner.store() / "export/backups").string() + "'/* && mv top .onememory");
  CHECK(restored.files("amygdala") == owner.files("amygdala"));
}

TEST_CASE("a backup that is cut short or fails its checksum is not rewritten") {
  const Owner owner;
  owner.learn({told(9, "I live in Qzxvik.")});
  owner.quietly("om-export --backup -o safe");
  const Path backup = owner.home() / "safe" / list_directory(owner.home() / "safe").at(0);
  std::string bytes = read_file(backup);
  if (GENERATE(false, true)) {
    bytes.resize(bytes.size() - 8);
  } else {
    bytes[bytes.size() - 8] ^= 1;
  }
  owner.write(backup, bytes);
  CHECK_THAT(owner.run({"om-edit", "forget", "--yes", owner.memory("Qzxvik").id}).err, has("is damaged"));
  CHECK(read_file(backup) == bytes);
}

TEST_CASE("pruning leaves the newest backups however old they are") {
  const Owner owner;
  owner.learn({told(9, "I am vegan.")});
  for (const int days : {-400, 41, 42, 43, 44}) owner.write("safe/" + backup_of(days), "");
  owner.quietly("om-export --backup -o safe");
  Texts names = list_directory(owner.home() / "safe");
  REQUIRE(names.size() == 5);
  names.erase(names.begin() + 3);
  CHECK(names == Texts{backup_of(43), backup_of(42), backup_of(41), backup_of(-400)});
}

TEST_CASE("a missed backup is made once") {
  const Owner owner;
  owner.learn({told(9, "I am vegan.")});
  for (const int days : {-400, 2}) owner.write("safe/" + backup_of(days), "");
  owner.quietly("om-export --backup --if-missed -o safe");
  const Texts names = list_directory(owner.home() / "safe");
  REQUIRE(names.size() == 3);
  owner.write("safe/" + names[1], "");
  owner.quietly("om-export --backup --if-missed -o safe");
  CHECK(list_directory(owner.home() / "safe") == names);
  CHECK(read_file(owner.home() / "safe" / names[1]).empty());
}

TEST_CASE("a read-only store can still be exported as JSON") {
  const Owner owner;
  owner.learn({told(9, "I am vegan.")});
  owner.quietly("chmod -R a-w .onememory");
  const Result result = owner.shell(Owner::with_permissions_enforced("om-export") + " --format json");
  owner.quietly("chmod -R u+w .onememory");
  CHECK((result.status == 0 && memories_in(result.out).size() == 1));
}

}  // namespace om::test
