#include "common/store/records/edit.h"
#include "tests/support/owner.h"

namespace om::test {

TEST_CASE("an added memory belongs to the user and is immediately searchable and never duplicated") {
  const Owner owner;
  const Memory added =
      memories_in(owner.edit("add Prefers tabs to spaces. --category preference --json")).at(0);
  CHECK((added.by == Author::kUser && added.category == Category::kPreference));
  CHECK(owner.memory_texts("tabs") == Texts{"Prefers tabs to spaces."});
  const auto journal = owner.files("journal");
  CHECK_THAT(owner.edit("add 'Prefers tabs to spaces.'"), has(added.id) && has("preference"));
  CHECK(owner.files("journal") == journal);

  owner.edit("archive " + added.id);
  owner.edit("add 'Prefers tabs to spaces.'");
  CHECK(owner.memory("tabs").status == Status::kActive);
}

TEST_CASE("edits keep the id and survive lost caches and later facts") {
  const Owner owner;
  owner.learn({told(9, "I live in Oslo."), told(8, "I am vegan."), told(7, "I'm allergic to sesame.")});
  const std::string id = owner.memory("Oslo").id;
  owner.quietly("rm -r .onememory/local");
  owner.edit("set " + id.substr(0, 5) + " 'Lives in Oslo, by the fjord.'");
  owner.edit("pin " + owner.memory("vegan").id);
  owner.edit("archive " + owner.memory("sesame").id);
  owner.learn(
      {{.user = "I moved to Bergen."}, {.user = "I am pescatarian."}, {.user = "I'm allergic to sesame!"}});
  owner.quietly("rm -r .onememory/cortex; om-dream --rebuild");
  CHECK(owner.memory_texts() ==
        Texts{"Is pescatarian.", "Is vegan.", "Lives in Bergen.", "Lives in Oslo, by the fjord."});
  const Memory reworded = owner.memory("fjord");
  CHECK((reworded.id == id && reworded.by == Author::kUser && reworded.evidence.size() == 1));

  owner.edit("restore " + owner.memory("sesame").id);
  owner.edit("unpin " + owner.memory("vegan").id);
  CHECK(owner.memory("sesame").status == Status::kActive);
  CHECK_FALSE(owner.memory("vegan").pinned);
}

TEST_CASE("restore brings back what has faded or was superseded") {
  const Owner owner;
  owner.learn(
      {told(2000, "I prefer window seats."), told(9, "I live in Oslo."), told(8, "I moved to Bergen.")});
  CHECK(owner.memory_texts() == Texts{"Lives in Bergen."});
  owner.edit("restore " + owner.memory("window").id + " " + owner.memory("Oslo").id);
  CHECK(owner.memory_texts() == Texts{"Lives in Bergen.", "Lives in Oslo.", "Prefers window seats."});
}

TEST_CASE("a memory moves between a project and everywhere") {
  const Owner owner;
  owner.write("shop/.git/config", "[remote \"origin\"]\nurl = https://example.org/me/shop\n");
  owner.edit("add 'Deploys on Fridays.' --project shop");
  CHECK(owner.memory("Fridays").repo == "example.org/me/shop");
  owner.edit("set " + owner.memory("Fridays").id + " --global --category workflow");
  const Memory moved = owner.memory("Fridays");
  CHECK((moved.project.empty() && moved.repo.empty() && moved.category == Category::kWorkflow));
}

TEST_CASE("ids can be piped from a search and a bad one does not affect the others") {
  const Owner owner;
  owner.learn({told(9, "I live in Oslo."), told(8, "I am vegan.")});
  CHECK_THAT(owner.quietly("om-grep --json oslo | om-edit archive -"), has("[archived]"));
  CHECK(owner.memory_texts() == Texts{"Is vegan."});
  const Result result =
      owner.run({"om-edit", "restore", "-"}, "n0pe\r\n{\n" + owner.memory("Oslo").id + "\r\n");
  CHECK(result.status == 2);
  CHECK_THAT(result.err, has("no memory has the id \"n0pe\"") && has("stdin:2"));
  CHECK(owner.memory_texts().size() == 2);
  CHECK(owner.run({"om-edit", "pin", "-"}).status == 1);
}

TEST_CASE("an invalid command is explained and changes nothing") {
  const Owner owner;
  owner.quietly("om-score -q; om-dream",
                R"([{"kind":"memory","id":"ab1","text":"One."},{"kind":"memory","id":"ab2","text":"Two."}])");
  const auto before = owner.files("journal");
  const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
      {"archive ab", "more than one memory has the id \"ab\""},
      {"archive ''", "no memory has the id"},
      {"set ab1 ' '", "the text is empty"},
      {"add x --category taste", "use one of: identity"},
      {"archive ab1 --dry-run", "--dry-run does not go with archive"},
      {"delete ab1", "unknown command"},
      {"forget ab --yes", "more than one memory or turn"},
      {"forget '' --yes", "no memory or turn has the id"},
      {"forget ab1 n0pe --yes", "no memory or turn has the id \"n0pe\""},
      {"forget 'I live in Oslo'", "no memory or turn has such an id"},
      {"forget ab1", "add --yes"},
  }));
  const Result result = owner.shell("om-edit " + arguments);
  CHECK(result.status == 2);
  CHECK_THAT(result.err, has(cause));
  CHECK(owner.files("journal") == before);
}

TEST_CASE("a secret that is typed into a memory reaches no file") {
  const Owner owner;
  owner.learn({told(9, "I live in Oslo."), told(8, "I am vegan.")});
  const Path file = owner.file_of(owner.memory("Oslo"));
  std::string text = read_file(file);
  owner.write(file, text.insert(text.find("Oslo."), "<private>qzxvik</private> "));
  owner.grep("oslo");
  owner.quietly("om-dream");
  owner.edit("add 'Has the code <private>qzxvik</private>.'");
  owner.edit("set " + owner.memory("vegan").id + " 'Eats <private>qzxvik</private>.'");
  CHECK(owner.memory("Oslo").text == "Lives in [REDACTED] Oslo.");
  CHECK(owner.files_containing("zxvik").empty());
}

TEST_CASE("an archiving holds when newer rules reword the memory") {
  const Owner owner;
  owner.learn({told(9, "I live in Oslo and I'm allergic to sesame."), told(8, "I live in Oslo.")});
  const Memory old = owner.memory("Oslo");
  const Texts ways{"om-edit archive " + old.id + "; rm -r .onememory/local .onememory/cortex",
                   "rm " + owner.file_of(old).string()};
  owner.quietly(ways.at(GENERATE(0U, 1U)));
  owner.write(".onememory/amygdala/own.rules", "fact identity: ^I live in (\\w+) => My home town is $1\n");
  owner.quietly("om-dream --rebuild");
  const Memory reworded = owner.memory("Oslo");
  CHECK((reworded.id != old.id && reworded.status == Status::kArchived));
  CHECK(owner.memory_texts() == Texts{"Is allergic to sesame."});
  owner.edit("restore " + reworded.id);
  CHECK(owner.memory("Oslo").status == Status::kActive);
}

TEST_CASE("adding never replaces a memory that says something else") {
  const Owner owner;
  owner.edit("add Likes kiwi.");
  owner.edit("set " + owner.memory("kiwi").id + " Drives a Volvo.");
  owner.quietly(
      "for text in 'Likes kiwi.' 'Keeps x > 5.' 'Keeps x < 5.' 'Has a cat.' 'Is a cat.'; do "
      "om-edit add \"$text\" && om-edit add \"$text\"; done; om-dream --rebuild");
  CHECK(owner.memory_texts("--all") ==
        Texts{"Drives a Volvo.", "Has a cat.", "Is a cat.", "Keeps x < 5.", "Keeps x > 5.", "Likes kiwi."});

  owner.edit("forget --yes " + owner.memory("kiwi").id + " " + owner.memory("x < 5").id + " " +
             owner.memory("Has a").id);
  owner.edit("add Is a cat.");
  CHECK(owner.memory_texts("--all") == Texts{"Drives a Volvo.", "Is a cat.", "Keeps x > 5."});
}

TEST_CASE("adding a known fact keeps its id and takes any category that is given") {
  const Owner owner;
  owner.learn({told(9, "I live in Oslo.")});
  const std::string id = owner.memory("Oslo").id;
  CHECK_THAT(owner.edit("add I live in Oslo"), has(id) && has("identity"));
  CHECK_THAT(owner.edit("add I live in Oslo. --category knowledge"), has(id) && has("knowledge"));
}

TEST_CASE("text that is invisible or contains a NUL is refused") {
  const Owner owner;
  CHECK_THAT(owner.run({"om-edit", "add", "-"}, "\x01\x1b \x7f\u200b").err, has("the text is empty"));
  CHECK_THAT(owner.run({"om-edit", "add", "-"}, std::string("a\0b", 3)).err, has("NUL"));
  CHECK(owner.memories("--all").empty());
}

}  // namespace om::test
